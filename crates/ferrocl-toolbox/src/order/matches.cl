// Marks, as mark.cl does, the values that have a partner in `other`. Both are sorted by `less`. The
// k-th of several equal values is the partner of the k-th equal element there.

// The first place from `low` to `high` whose ELEMENT is not less than `value`.
#define BISECT(ELEMENT, low, high, value)                          \
    while (low < high) {                                           \
        const ulong middle = low + (high - low) / 2;               \
        if (less(ELEMENT(middle), value)) low = middle + 1;        \
        else high = middle;                                        \
    }
#define OTHER(index) other[index]

// Steps double from `low`, since the place is usually near.
INLINE ulong seek(PARAMS, global const value_t* other, ulong low, ulong end, value_t value) {
    ulong high = low;
    for (ulong step = 1; high < end && less(other[high], value); step *= 2) {
        low = high + 1;
        high = min(high + step, end);
    }
    BISECT(OTHER, low, high, value);
    return low;
}

KERNEL mark(PARAMS, uint run, global uint* masks, global ulong* counts,
            global const value_t* restrict other, ulong other_offset, ulong other_len) {
    local ulong scratch[GROUP_SCRATCH];
    const ulong run_start = get_group_id(0) * (ulong)run;
    const int count = count_before(len, run_start, run);
    other += other_offset;
    uint marked = 0;
    for (int first = 32 * item(); first < count; first += 32 * GROUP) {
        const ulong start = run_start + first;
        value_t previous = load(start);
        ulong first_equal = start && !less(load(start - 1), previous) ? 0 : start, high = start;
        BISECT(load, first_equal, high, previous);
        ulong bound = 0;
        high = other_len;
        BISECT(OTHER, bound, high, previous);

        ulong partner = bound + (start - first_equal);
        uint mask = 0;
        for (int bit = 0; bit < min(count - first, 32); bit++, partner++) {
            const value_t value = load(start + bit);
            if (less(previous, value)) partner = bound = seek(ARGS, other, bound, other_len, value);
            mask |= (uint)(partner < other_len && !less(value, other[partner])) << bit;
            previous = value;
        }
        masks[start / 32] = mask;
        marked += popcount(mask);
    }
    ulong total;
    group_scan(ARGS, marked, &total, scratch);
    if (item() == 0) counts[get_group_id(0)] = total;
}
