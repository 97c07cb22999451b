#if GROUP > 1
// Copies a tile to local memory, padded to full size, and combines the ITEMS consecutive elements
// that are this work-item's. ITEMS is odd, which spreads those reads over the memory banks.
INLINE acc_t stage_and_fold(PARAMS, ulong start, int count, local acc_t* staged) {
    FOR_EACH_VALUE(start, count, staged[i] = value);
    for (int i = count + item(); i < TILE; i += GROUP) staged[i] = identity();
    group_barrier();
    acc_t folded = identity();
    UNROLL for (int k = 0; k < ITEMS; k++) folded = combine(folded, staged[item() * ITEMS + k]);
    return folded;
}
#endif

// A scan that looks back needs no totals.
#if !(NVIDIA && defined(out_t))
// Reduces each tile to one total. The input is rows of `row_len` elements, in `row_tiles` tiles each.
// A tile has `run` elements, which is at most TILE.
KERNEL reduce_tiles(PARAMS, ulong row_len, uint row_tiles, uint run, global acc_t* totals) {
    local acc_t scratch[GROUP_SCRATCH];
    const uint tile = get_group_id(0);
    const ulong start_in_row = tile % row_tiles * (ulong)run;
    const ulong start = tile / row_tiles * row_len + start_in_row;
    const int count = count_before(row_len, start_in_row, run);

#if COMMUTES
    // Independent accumulators vectorise, and keep each chain of roundings short.
    acc_t parts[BATCH];
    UNROLL for (int k = 0; k < BATCH; k++) parts[k] = identity();
    FOR_EACH_VALUE(start, count, parts[slot] = combine(parts[slot], value));
    UNROLL for (int k = BATCH - 1; k > 0; k--) parts[k / 2] = combine(parts[k / 2], parts[k]);
    const acc_t mine = parts[0];
#elif GROUP == 1
    acc_t mine = identity();
    for (int first = 0; first < count; first += BATCH) {
        acc_t part = identity();
        for (int i = first; i < min(first + BATCH, count); i++) part = combine(part, load(start + i));
        mine = combine(mine, part);
    }
#else
    STAGED(acc_t, staged);
    const acc_t mine = stage_and_fold(ARGS, start, count, staged);
#endif

    acc_t total;
    group_scan(ARGS, mine, &total, scratch);
    if (item() == 0) totals[tile] = total;
}
#endif
