// Merges neighbouring runs of `width` elements, of which the very first lacks `phase`. No tile of
// the output straddles two merges. The first run of each is read from `first`, and the second from
// `second`, where its places are lower by `second_shift`.

#define RUN_PARAMS                                                              \
    ulong width, ulong phase, global const element_t* first, ulong first_offset, \
    global const element_t* second, ulong second_offset, ulong second_shift
#define FIRST(place) first[first_offset + (place)]
#define SECOND(place) second[second_offset - second_shift + (place)]

#define FIND_RUNS(place)                                                                 \
    const long pair_start = ((place) + phase) / (2 * width) * (2 * width) - phase;       \
    const long middle = min(pair_start + width, len), pair_end = min(pair_start + 2 * width, len)

// Gives each tile three numbers: its split, and the `low` and `high` of its merge. A group takes only
// `share` tiles, which spreads the scattered loads over all compute units.
KERNEL find_splits(PARAMS, RUN_PARAMS, OFFSET_PARAMS, uint share, global long* splits) {
    const ulong tile = get_group_id(0) * (ulong)share + item();
    const long place = tile * TILE;
    if (item() >= share || place >= len) return;
    FIND_RUNS(place);
    long low = max(pair_start, 0l), high = pair_end;
    if (SEGMENTS && middle < high) {
        const ulong through = offsets_through(OFFSET_ARGS, middle);
        low = clamp(SEGMENT_START(through, middle), low, middle);
        high = clamp(SEGMENT_END(through, middle), middle, high);
    }
    FIND_SPLIT(long, 1, split, FIRST, SECOND, low, middle, high, place);
    splits[3 * tile] = split;
    splits[3 * tile + 1] = low;
    splits[3 * tile + 2] = high;
}

// With no segments `splits` may be null, and then each group finds its own.
KERNEL merge_runs(PARAMS, RUN_PARAMS, global const long* splits, global element_t* restrict keys_out,
                  ulong keys_out_offset, global const payload_t* first_payload,
                  ulong first_payload_offset, global const payload_t* second_payload,
                  ulong second_payload_offset, global payload_t* restrict payload_out,
                  ulong payload_out_offset) {
    local tile_t in, out;
    local long ends[2];
    const ulong tile = get_group_id(0);
    const long start = tile * TILE;
    const int count = count_before(len, start, TILE);
    FIND_RUNS(start);
    for (int k = item() / SEARCHERS; k < 2; k += GROUP / SEARCHERS) {
        const long place = start + k * count;
        if (splits) {
            ends[k] = place < pair_end ? splits[3 * (tile + k)] : middle;
        } else {
            FIND_SPLIT(long, SEARCHERS, split, FIRST, SECOND, max(pair_start, 0l), middle, pair_end, place);
            ends[k] = split;
        }
    }
    group_barrier();

    // The tile takes `firsts` elements of the first run, and the rest from the second. The splits of
    // unsorted input may not rise, so the share is held to what both runs can give.
    const long first_start = ends[0], first_end = ends[1];
    const long second_start = middle + start - first_start;
    const int firsts = clamp(first_end - first_start, max(second_start + count - pair_end, 0l),
                             min(middle - first_start, (long)count));
    global const element_t* from_first = &FIRST(first_start);
    global const element_t* from_second = &SECOND(second_start - firsts);
    UNROLL for (int k = 0; k < ITEMS; k++) {
        const int i = min(item() + k * GROUP, count - 1);
        in.keys[item() + k * GROUP] = (i < firsts ? from_first : from_second)[i];
        if (PAYLOAD) in.origins[item() + k * GROUP] = i;
    }
    group_barrier();

    int low = 0, high = count;
    if (SEGMENTS) {
        low = clamp(splits[3 * tile + 1] - first_start, 0l, (long)firsts);
        high = firsts + clamp(splits[3 * tile + 2] - second_start, 0l, (long)(count - firsts));
    }
    const int mine = item() * ITEMS;
    if (mine < count)
        merge_part(ARGS, &in, &out, count, low, firsts, high, mine, min(mine + ITEMS, count));
    group_barrier();

    UNROLL for (int k = 0; k < ITEMS; k++) {
        const int i = item() + k * GROUP;
        if (i >= count) break;
        keys_out[keys_out_offset + start + i] = out.keys[i];
        if (PAYLOAD) {
            const int origin = min((int)out.origins[i], count - 1);
            const long in_second = second_payload_offset - second_shift + second_start - firsts;
            global const payload_t* from = origin < firsts
                                               ? first_payload + first_payload_offset + first_start
                                               : second_payload + in_second;
            payload_out[payload_out_offset + start + i] = from[origin];
        }
    }
}
