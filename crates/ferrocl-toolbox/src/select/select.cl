// Moves the elements for which `keep(index, value, previous)` holds to `kept`, in order, and with
// PARTITION the others to `rest`.
//
// `keep` runs once for each element and leaves a bit, so counts and writes agree whatever it does.
// On NVIDIA `compact` does it all, and `ends` is the status of the look-back. Elsewhere `mark` saves
// the bits and each tile's count, and `ends` is the inclusive scan of the counts.

#if GROUP == 1

#define MASKS (ITEMS / 32)

KERNEL mark(PARAMS, global uint* masks, global ulong* counts) {
    const ulong tile = get_group_id(0), start = tile * TILE;
    const int count = count_before(len, start, TILE);
    uint total = 0;
    for (int first = 0; first < count; first += 32) {
        const int bits = min(count - first, 32);
        uint mask = 0;
        for (int bit = 0; bit < bits; bit++) {
            const ulong index = start + first + bit;
            mask |= (uint)keep(index, load(index), load(index - (index != 0))) << bit;
        }
        masks[tile * MASKS + first / 32] = mask;
        total += popcount(mask);
    }
    counts[tile] = total;
}

INLINE global value_t* append_marked(PARAMS, ulong start, uint mask, global value_t* out) {
    for (; mask; mask &= mask - 1) *out++ = load(start + (31 - clz(mask & -mask)));
    return out;
}

KERNEL compact(PARAMS, global const uint* masks, global ulong* ends, global value_t* kept,
               global value_t* rest, global ulong* kept_count) {
    const ulong tile = get_group_id(0), start = tile * TILE;
    const int count = count_before(len, start, TILE);
    const ulong kept_before = tile ? ends[tile - 1] : 0;
    kept += kept_before;
    if (PARTITION) rest += start - kept_before;
    for (int first = 0; first < count; first += 32) {
        const uint mask = masks[tile * MASKS + first / 32];
        const uint present = ~0u >> (32 - min(count - first, 32));
        kept = append_marked(ARGS, start + first, mask, kept);
        if (PARTITION) rest = append_marked(ARGS, start + first, ~mask & present, rest);
    }
    if (start + count == len) *kept_count = ends[tile];
}

#else

// Stages a tile and takes this work-item's ITEMS elements, which are at most 32.
INLINE void take_elements(PARAMS, ulong start, int count, local tile_t* staged, value_t* mine) {
    stage(ARGS, start, count, 0, staged);
    UNROLL for (int k = 0; k < ITEMS; k++)
        mine[k] = FERROCL_READ(value_t, staged->values[item() * ITEMS + k]);
}

INLINE uint mark_elements(PARAMS, ulong start, int count, local const tile_t* staged,
                          const value_t* mine) {
    const int first = item() * ITEMS;
    value_t previous =
        first ? FERROCL_READ(value_t, staged->values[first - 1]) : load(start - (start != 0));
    uint mask = 0;
    UNROLL for (int k = 0; k < ITEMS; k++) {
        mask |= (uint)keep(start + first + k, mine[k], previous) << k;
        previous = mine[k];
    }
    return mask & (uint)((1ul << clamp(count - first, 0, ITEMS)) - 1);
}

// Each warp writes an aligned stretch, so that memory sees whole lines.
INLINE void copy_out(local const value_t* from, int count, global value_t* out, ulong position) {
    out += position;
    int i = item() - (int)(position % WARP);
    if (i >= 0 && i < count) out[i] = from[i];
    for (i += GROUP; i < count; i += GROUP) out[i] = from[i];
}

#if !NVIDIA
KERNEL mark(PARAMS, global uint* masks, global ulong* counts) {
    local tile_t staged;
    local ulong scratch[GROUP_SCRATCH];
    const ulong tile = get_group_id(0), start = tile * TILE;
    const int count = count_before(len, start, TILE);
    value_t mine[ITEMS];
    take_elements(ARGS, start, count, &staged, mine);
    const uint mask = mark_elements(ARGS, start, count, &staged, mine);
    masks[tile * GROUP + item()] = mask;
    ulong total;
    group_scan(ARGS, popcount(mask), &total, scratch);
    if (item() == 0) counts[tile] = total;
}
#endif

KERNEL compact(PARAMS, global const uint* masks, global ulong* ends, global value_t* kept,
               global value_t* rest, global ulong* kept_count) {
    local tile_t staged;
    local ulong scratch[GROUP_SCRATCH];
#if NVIDIA
    local uint claimed;
    local ulong levels[MAX_LEVELS];
    prefetch_ahead(ARGS);
    const ulong tile = claim_tile(ends, &claimed);
#else
    const ulong tile = get_group_id(0);
#endif
    const ulong start = tile * TILE;
    const int count = count_before(len, start, TILE);
    value_t mine[ITEMS];
    take_elements(ARGS, start, count, &staged, mine);
#if NVIDIA
    const uint mask = mark_elements(ARGS, start, count, &staged, mine);
#else
    const uint mask = masks[tile * GROUP + item()];
#endif

    ulong total;
    int next_kept = group_scan(ARGS, popcount(mask), &total, scratch);
#if NVIDIA
    publish_total(ARGS, ends, tile, total);
#endif

    // The tile becomes its kept elements, then the others.
    const int kept_here = total;
    int next_other = kept_here + item() * ITEMS - next_kept;
    UNROLL for (int k = 0; k < ITEMS; k++) {
        if (mask & 1u << k) staged.values[next_kept++] = mine[k];
        else if (PARTITION) staged.values[next_other++] = mine[k];
    }

#if NVIDIA
    const ulong kept_before = look_back(ARGS, ends, tile, levels);
#else
    const ulong kept_before = tile ? ends[tile - 1] : 0;
    group_barrier();
#endif
    copy_out(staged.values, kept_here, kept, kept_before);
    if (PARTITION) copy_out(staged.values + kept_here, count - kept_here, rest, start - kept_before);
    if (item() == 0 && start + count == len) *kept_count = kept_before + total;
}

#endif
