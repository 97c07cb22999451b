// Each group takes `run` elements. On NVIDIA that is one tile, and it looks back for its carry.
// Elsewhere `total_runs` goes first, and a group combines the totals of the groups before it.

#if !NVIDIA
KERNEL total_runs(PARAMS, KEY_PARAMS, uint run, global ulong* run_marks,
                  global value_t* run_values) {
    local tile_t tile;
    local acc_t scratch[GROUP_SCRATCH];
    const ulong run_start = get_group_id(0) * (ulong)run;
    acc_t all = identity();
    for (int done = 0; done < run; done += TILE) {
        acc_t total;
        load_tile(ARGS, KEY_ARGS, run_start + done, TILE, &tile);
        const acc_t mine = scan_mine(ARGS, &tile, TILE, false, identity(), identity());
        group_scan(ARGS, mine, &total, scratch);
        all = combine(all, total);
        group_barrier();
    }
    if (item() == 0) {
        run_marks[get_group_id(0)] = all.marks;
        run_values[get_group_id(0)] = all.value;
    }
}
#endif

#if OUTPUT == PREFIXES
#define OUTPUT_PARAMS uint exclusive, global value_t* out
#elif OUTPUT == RUNS
// The runs go to two pairs of buffers, as far as each has room. The host keeps the pair that fits best.
#define OUTPUT_PARAMS                                                                  \
    global ulong* run_count, ulong room, global keys_t* keys_out, global value_t* out, \
    ulong small_room, global keys_t* small_keys_out, global value_t* small_out
#define PUT(buffer, index, element)                                \
    do {                                                           \
        if ((index) < room) buffer[index] = element;               \
        if ((index) < small_room) small_##buffer[index] = element; \
    } while (0)
#elif OUTPUT == OFFSETS
#define OUTPUT_PARAMS global result_t* out
#else
#define OUTPUT_PARAMS ulong bins, global value_t* out
#define ADD_TO_BIN(bin, total) do { if ((bin) < bins) out[bin] = join(out[bin], total); } while (0)
#endif

// The prefix of the element before `place` in the tile.
#define PREFIX_BEFORE(place) ((place) ? tile.values[(place) - 1] : carry.value)

KERNEL scan_segments(PARAMS, KEY_PARAMS, uint run,
#if NVIDIA
                     global ulong* status, uint epoch,
#else
                     global const ulong* run_marks, global const value_t* run_values,
#endif
                     OUTPUT_PARAMS) {
    local tile_t tile;
    local acc_t scratch[GROUP_SCRATCH];
#if NVIDIA
    local uint claimed;
    local acc_t levels[MAX_LEVELS];
    prefetch_ahead(ARGS);
    if (OUTPUT != OFFSETS && place_ahead() < len) prefetch_to_cache(&KEY(place_ahead()));
    const uint group = claim_tile(status, &claimed);
    acc_t carry;
#else
    const uint group = get_group_id(0), share = (group + GROUP - 1) / GROUP;
    acc_t earlier = identity(), carry;
    const uint end = min(item() * share + share, group);
    // In parts, which keeps the chain of roundings short.
    for (uint first = item() * share; first < end; first += 64) {
        acc_t part = identity();
        for (uint k = first; k < min(first + 64, end); k++) {
            acc_t other;
            other.marks = run_marks[k];
            other.value = run_values[k];
            part = combine(part, other);
        }
        earlier = combine(earlier, part);
    }
    group_scan(ARGS, earlier, &carry, scratch);
#endif

    const ulong run_start = group * (ulong)run;
    const int in_run = NVIDIA ? 1 : count_before(len, run_start, run);
    for (int done = 0; done < in_run; done += TILE) {
        const ulong start = run_start + done;
        const int count = count_before(len, start, TILE);
        load_tile(ARGS, KEY_ARGS, start, count, &tile);
#if GROUP > 1
        acc_t total;
        const acc_t mine = scan_mine(ARGS, &tile, count, false, identity(), identity());
        const acc_t before = group_scan(ARGS, mine, &total, scratch);
#if NVIDIA
        publish_total(ARGS, status, epoch, group, total);
        carry = look_back(ARGS, status, epoch, group, levels);
#endif
        scan_mine(ARGS, &tile, count, true, carry, before);
        group_barrier();
#else
        const acc_t total = scan_mine(ARGS, &tile, count, true, carry, identity());
#endif

#if OUTPUT == PREFIXES
        for (int i = item(); i < count; i += GROUP) {
            if (!exclusive) out[start + i] = tile.values[i];
            else out[start + i] = tile.is_head[i] ? neutral() : PREFIX_BEFORE(i);
        }
#elif OUTPUT == RUNS
        // Each head ends the run before it, and the last element ends the last.
        const int heads = min(HEADS(total), (index_t)count);
        const ulong heads_before = min((ulong)HEADS(carry), start);
        for (int k = item(); k < heads; k += GROUP) {
            const int place = min((int)tile.head_places[k], count - 1);
            const keys_t key = KEY(start + place);
            PUT(keys_out, heads_before + k, key);
            if (heads_before + k > 0) PUT(out, heads_before + k - 1, PREFIX_BEFORE(place));
        }
        if (item() == 0 && start + count == len && heads_before + heads > 0) {
            PUT(out, heads_before + heads - 1, tile.values[count - 1]);
            *run_count = heads_before + heads;
        }
#elif OUTPUT == OFFSETS
        for (ulong k = max(tile.key_ends[0], 1ul) + item(); k < tile.key_ends[1]; k += GROUP) {
            // As `ulong`, a negative offset is past the end of anything.
            const ulong from = KEY(k - 1), to = KEY(k);
            if (from > to || to > len) report_bad_input(reports + report, k - 1, from, to);
            const int place = min(to - start, (ulong)count);
            const value_t segment_total = from == to ? neutral() : PREFIX_BEFORE(place);
            out[k - 1] = finish(segment_total, from);
        }
#else
        for (int i = item(); i < count; i += GROUP) {
            const ulong index = start + i;
            if (tile.is_head[i] && index) ADD_TO_BIN(KEY(index - 1), PREFIX_BEFORE(i));
            if (index == len - 1) ADD_TO_BIN(KEY(index), tile.values[i]);
        }
#endif
        carry = combine(carry, total);
        group_barrier();
    }
}
