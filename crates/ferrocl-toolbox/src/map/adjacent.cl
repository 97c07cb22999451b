// Writes the first value, and then `difference(value, previous)` of each later one.
KERNEL adjacent(PARAMS, global value_t* restrict out) {
    const ulong start = get_group_id(0) * (ulong)TILE;
    const int count = count_before(len, start, TILE);
    for (int first = item(); first < count; first += BATCH * GROUP) {
        value_t batch[BATCH];
        UNROLL for (int k = 0; k < BATCH; k++) {
            const ulong index = start + min(first + k * GROUP, count - 1);
            const value_t value = load(index), previous = load(index - (index != 0));
            batch[k] = index ? difference(value, previous) : value;
        }
        UNROLL for (int k = 0; k < BATCH; k++)
            if (first + k * GROUP < count) out[start + first + k * GROUP] = batch[k];
    }
}
