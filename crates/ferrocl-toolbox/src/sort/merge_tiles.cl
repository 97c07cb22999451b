// The first step of a merge sort: each group sorts one tile. `keys_out` may be `keys`.
//
// Tiles start every `step` elements. If that is less than TILE, each start moves back to that of its
// segment, so that no segment is split and the sort is complete.

INLINE long tile_start(PARAMS, uint step, OFFSET_PARAMS, ulong tile) {
    const long place = min(tile * step, len);
    if (!SEGMENTS || step == TILE) return place;
    const ulong through = offsets_through(OFFSET_ARGS, place);
    return SEGMENT_START(through, place);
}

KERNEL sort_tiles(PARAMS, uint step, global const element_t* keys, ulong keys_offset,
                  global element_t* keys_out, ulong keys_out_offset,
                  global const payload_t* restrict payload, ulong payload_offset,
                  global payload_t* restrict payload_out, ulong payload_out_offset, OFFSET_PARAMS) {
    local tile_t tiles[2];
    // For the first of each BATCH elements, the ends of its segment within the tile.
    local ushort segment_starts[SEGMENTS ? TILE / BATCH : 1];
    local ushort segment_ends[SEGMENTS ? TILE / BATCH : 1];
    const long start = tile_start(ARGS, step, OFFSET_ARGS, get_group_id(0));
    const int count = tile_start(ARGS, step, OFFSET_ARGS, get_group_id(0) + 1) - start;
    const int mine = item() * ITEMS, my_end = min(mine + ITEMS, count);
    UNROLL for (int k = 0; k < ITEMS; k++)
        tiles[1].keys[item() + k * GROUP] = keys[keys_offset + start + min(item() + k * GROUP, count - 1)];
    if (GROUP > 1) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    // Runs of BATCH are sorted in private memory, by exchanges of neighbours.
    ulong through = SEGMENTS && mine < count ? offsets_through(OFFSET_ARGS, start + mine) : 0;
    for (int first = mine; first < my_end; first += BATCH) {
        // A bit for each element that may change places with the one before it.
        uint movable = (1u << min(my_end - first, BATCH)) - 1;
        for (int k = 0; k < (SEGMENTS ? min(my_end - first, BATCH) : 0); k++) {
            const long place = start + first + k;
            while (through < offset_count && OFFSET(through) <= place) through++;
            if (SEGMENT_START(through, place) == place) movable &= ~(1u << k);
            if (k > 0) continue;
            segment_starts[first / BATCH] = max(SEGMENT_START(through, place) - start, 0l);
            segment_ends[first / BATCH] = min(SEGMENT_END(through, place) - start, (long)count);
        }
        element_t run[BATCH];
        int origins[BATCH];
        UNROLL for (int k = 0; k < BATCH; k++) run[k] = tiles[1].keys[origins[k] = first + k];
        UNROLL for (int round = 0; round < BATCH; round++) {
            UNROLL for (int k = 1 + round % 2; k < BATCH; k += 2) {
                const element_t earlier = run[k - 1], later = run[k];
                const int earlier_origin = origins[k - 1], later_origin = origins[k];
                const bool swaps = (movable >> k & 1) & less(later, earlier);
                run[k - 1] = swaps ? later : earlier;
                run[k] = swaps ? earlier : later;
                origins[k - 1] = swaps ? later_origin : earlier_origin;
                origins[k] = swaps ? earlier_origin : later_origin;
            }
        }
        UNROLL for (int k = 0; k < BATCH; k++) {
            tiles[0].keys[first + k] = run[k];
            if (PAYLOAD) tiles[0].origins[first + k] = origins[k];
        }
    }

    int sorted = 0;
    for (int width = BATCH; width < count; width *= 2, sorted ^= 1) {
        group_barrier();
        for (int place = mine, end; place < my_end; place = end) {
            int low = place / (2 * width) * (2 * width), high = min(low + 2 * width, count);
            const int middle = min(low + width, high);
            end = min(high, my_end);
            if (SEGMENTS && middle < high) {
                low = clamp((int)segment_starts[middle / BATCH], low, middle);
                high = clamp((int)segment_ends[middle / BATCH], middle, high);
            }
            merge_part(ARGS, tiles + sorted, tiles + 1 - sorted, count, low, middle, high, place, end);
        }
    }
    group_barrier();

    for (int i = item(); i < count; i += GROUP) {
        keys_out[keys_out_offset + start + i] = tiles[sorted].keys[i];
        if (PAYLOAD) {
            const int origin = min((int)tiles[sorted].origins[i], count - 1);
            payload_out[payload_out_offset + start + i] = payload[payload_offset + start + origin];
        }
    }
}
