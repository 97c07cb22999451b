// For each value, the number of elements of `sorted` that go `before(element, value)`. There is at
// least one element. Every search takes the same steps, so several run side by side, and none leaves
// the buffer whatever order it is in.
KERNEL search(PARAMS, global const sorted_t* restrict sorted, ulong sorted_offset, ulong sorted_len,
              global out_t* restrict out) {
    const ulong start = get_group_id(0) * (ulong)TILE;
    const int count = count_before(len, start, TILE);
    sorted += sorted_offset;
    for (int first = item(); first < count; first += BATCH * GROUP) {
        value_t values[BATCH];
        index_t lows[BATCH];
        UNROLL for (int k = 0; k < BATCH; k++) {
            values[k] = load(start + min(first + k * GROUP, count - 1));
            lows[k] = 0;
        }
        for (index_t left = sorted_len; left > 1; left -= left / 2) {
            UNROLL for (int k = 0; k < BATCH; k++)
                lows[k] += before(sorted[lows[k] + left / 2], values[k]) ? left / 2 : 0;
        }
        UNROLL for (int k = 0; k < BATCH; k++) {
            const index_t found = lows[k] + (before(sorted[lows[k]], values[k]) ? 1 : 0);
            if (first + k * GROUP < count) out[start + first + k * GROUP] = found;
        }
    }
}
