// Moves the elements for which `keep(index, value, previous)` holds to `kept`, in order, and with
// PARTITION the others to `rest`. With MASKED it is those whose entry in `entries` is not 0. Each
// group looks back for the count of the tiles before its own.
//
// `keep` runs once for each element and leaves a bit, so counts and writes agree whatever it does.

#if NVIDIA

// One bit for each of a work-item's elements.
#if ITEMS > 32
#define mask_t ulong
#else
#define mask_t uint
#endif

// Each warp writes an aligned stretch, so that memory sees whole lines.
INLINE void copy_out(local const value_t* from, int count, global value_t* out, ulong position) {
    out += position;
    int i = item() - (int)(position % WARP);
    if (i >= 0 && i < count) out[i] = from[i];
    for (i += GROUP; i < count; i += GROUP) out[i] = from[i];
}

KERNEL compact(PARAMS, global ulong* status, uint epoch, global value_t* kept, global value_t* rest,
               global ulong* kept_count, global const entry_t* restrict entries, ulong entries_offset) {
    STAGED(value_t, staged);
    local uchar flags[MASKED ? TILE : 1];
    local acc_t scratch[GROUP_SCRATCH], levels[MAX_LEVELS];
    local uint claimed;
    prefetch_ahead(ARGS);
    const ulong tile = claim_tile(status, &claimed), start = tile * TILE;
    const int count = count_before(len, start, TILE), first = item() * ITEMS;
#if MASKED
    entries += entries_offset + start + item();
    entry_t my_entries[ITEMS];
    UNROLL for (int k = 0; k < ITEMS; k++)
        my_entries[k] = k * GROUP < count - item() ? entries[k * GROUP] : 0;
#endif
    FOR_EACH_VALUE(start, count, staged[i] = value);
#if MASKED
    UNROLL for (int k = 0; k < ITEMS; k++) flags[item() + k * GROUP] = my_entries[k] != 0;
#endif
    group_barrier();

    // Elements past the end hold anything, and are masked off.
    value_t mine[ITEMS], previous = first ? staged[first - 1] : load(start - (start != 0));
    mask_t mask = 0;
    UNROLL for (int k = 0; k < ITEMS; k++) {
        mine[k] = staged[first + k];
#if MASKED
        mask |= (mask_t)flags[first + k] << k;
#else
        mask |= (mask_t)keep(start + first + k, mine[k], previous) << k;
#endif
        previous = mine[k];
    }
    mask &= (mask_t)((1ul << clamp(count - first, 0, ITEMS)) - 1);

    acc_t total;
    int next_kept = group_scan(ARGS, popcount(mask), &total, scratch);
    publish_total(ARGS, status, epoch, tile, total);

    // The tile becomes its kept elements, then the others.
    const int kept_here = total;
    int next_other = kept_here + first - next_kept;
    UNROLL for (int k = 0; k < ITEMS; k++) {
        if (mask & (mask_t)1 << k) staged[next_kept++] = mine[k];
        else if (PARTITION) staged[next_other++] = mine[k];
    }

    const ulong kept_before = look_back(ARGS, status, epoch, tile, levels);
    copy_out(staged, kept_here, kept, kept_before);
    if (PARTITION) copy_out(staged + kept_here, count - kept_here, rest, start - kept_before);
    if (item() == 0 && start + count == len) *kept_count = kept_before + total;
}

#endif
