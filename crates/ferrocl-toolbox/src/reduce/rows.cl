// Reduces rows of `row_len` elements, which is at most a tile. A group stages as many whole rows as
// fit in one, and a few work-items share each.

// A gap after every 32 elements, so that rows of a round length start in different memory banks.
#define SPREAD(i) ((i) + (i) / 32)

KERNEL reduce_rows(PARAMS, uint row_len, global acc_t* totals) {
    local acc_t staged[SPREAD(TILE)], parts[GROUP];
    const uint most_rows = TILE / row_len;
    const ulong first_row = get_group_id(0) * (ulong)most_rows, start = first_row * row_len;
    const int count = count_before(len, start, most_rows * row_len);
    FOR_EACH_VALUE(start, count, staged[SPREAD((uint)i)] = value);
    group_barrier();

    const uint rows = count / row_len, sharers = 1u << (31 - clz(max(GROUP / most_rows, 1u)));
    const uint share = (row_len + sharers - 1) / sharers, sharer = item() % sharers;
    const uint first = min(sharer * share, row_len), end = min(first + share, row_len);
    acc_t total = identity();
    for (uint row = item() / sharers; row < rows; row += GROUP / sharers) {
        total = identity();
        for (uint i = row * row_len + first; i < row * row_len + end; i++)
            total = combine(total, staged[SPREAD(i)]);
        if (sharers == 1) totals[first_row + row] = total;
    }

    // Where rows are shared, each work-item had one at most.
    parts[item()] = total;
    for (uint step = 1; step < sharers; step *= 2) {
        group_barrier();
        if ((sharer & (2 * step - 1)) == 0)
            parts[item()] = combine(parts[item()], parts[item() + step]);
    }
    if (sharers > 1 && sharer == 0 && item() / sharers < rows)
        totals[first_row + item() / sharers] = parts[item()];
}
