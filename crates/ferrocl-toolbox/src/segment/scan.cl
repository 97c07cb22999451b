// Scans each segment under `join`. OUTPUT says what marks the segments, and what is written:
#define PREFIXES 0 // heads are where `starts(index, key, previous)`; each element's prefix
#define RUNS 1     // heads likewise; each segment's total and first key, and their number
#define OFFSETS 2  // the keys are the segments' offsets; each segment's total

// Each group takes `run` elements. On NVIDIA that is one tile, and it looks back for its carry.
// Elsewhere `total_runs` goes first, and a group combines the totals of the groups before it.

// With OFFSETS, `bounds` has for each tile the first key that is not before it, and then the number
// of keys. It may be null if there is one tile.
#define KEY_PARAMS \
    global const keys_t* restrict keys, ulong keys_offset, ulong key_count, global const ulong* bounds
#define KEY_ARGS keys, keys_offset, key_count, bounds
#define KEY(index) keys[keys_offset + (index)]
#define FIRST_KEY(start) ((start) ? bounds[(start) / TILE] : 0)
#define END_KEY(start) (len > TILE ? bounds[(start) / TILE + 1] : key_count)

// Prefixes restart this often, which keeps each chain of roundings short.
#define STRETCH 64

typedef struct {
    value_t values[TILE];
    ushort head_places[OUTPUT == RUNS ? TILE : 1];
    uchar is_head[TILE];
} tile_t;

// In a group, the tile is padded to full size with elements that are no heads.
INLINE void load_tile(PARAMS, KEY_PARAMS, ulong start, int count, local tile_t* tile) {
#if OUTPUT == OFFSETS
    const ulong first_key = FIRST_KEY(start), end_key = END_KEY(start);
    FOR_EACH_VALUE(start, count, {
        tile->values[i] = value;
        tile->is_head[i] = 0;
    });
    group_barrier();
    for (ulong k = first_key + item(); k < end_key; k += GROUP) {
        const ulong place = (ulong)KEY(k) - start;
        if (place < count && (k == 0 || KEY(k - 1) != KEY(k))) tile->is_head[place] = 1;
    }
    if (item() == 0 && start == 0 && KEY(0) != 0) tile->is_head[0] = 1;
#else
    // Only the very first key has none before it, so the other loads are a fixed distance apart.
    global const keys_t* my_keys = &KEY(start + item());
    FOR_EACH_VALUE(start, count, tile->values[i] = value);
    if (UNROLLED && count == TILE) {
        UNROLL for (int k = 0; k < TILE; k += GROUP) {
            const ulong index = start + item() + k;
            tile->is_head[item() + k] = starts(index, my_keys[k], my_keys[k - (k || index)]);
        }
    } else {
        for (int i = item(); i < count; i += GROUP)
            tile->is_head[i] = starts(start + i, KEY(start + i), KEY(start + i - (start + i != 0)));
    }
#endif
    for (int i = count + item(); GROUP > 1 && i < TILE; i += GROUP) {
        tile->values[i] = load(start);
        tile->is_head[i] = 0;
    }
    group_barrier();
}

// The total of this work-item's elements. With `writes` they become their prefixes, given the
// `carry` of earlier tiles and the total of the elements `before` them in this one.
INLINE acc_t scan_mine(PARAMS, local tile_t* tile, int count, bool writes, acc_t carry, acc_t before) {
    const int my_count = GROUP > 1 ? ITEMS : count;
    local value_t* values = tile->values + item() * ITEMS;
    local const uchar* are_heads = tile->is_head + item() * ITEMS;
    acc_t mine = identity();
    for (int first = 0; first < my_count; first += STRETCH) {
        const acc_t in_tile = combine(before, mine), base = combine(carry, in_tile);
        const int last = min(first + STRETCH, my_count);
        value_t running = values[first];
        int heads = 0;
        UNROLL for (int k = first; k < last; k++) {
            const bool is_head = are_heads[k];
            const value_t value = values[k];
            running = is_head || k == first ? value : join(running, value);
            if (writes && OUTPUT == RUNS && is_head)
                tile->head_places[(int)HEADS(in_tile) + heads] = item() * ITEMS + k;
            heads += is_head;
            if (writes) values[k] = heads ? running : join(base.value, running);
        }
        acc_t stretch;
        stretch.marks = 2 * heads + 1;
        stretch.value = running;
        mine = combine(mine, stretch);
    }
    return mine;
}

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

// The prefix of the element before `place` in the tile.
#define PREFIX_BEFORE(place) ((place) ? tile.values[(place) - 1] : carry.value)

KERNEL scan_segments(PARAMS, KEY_PARAMS, uint run,
#if NVIDIA
                     global ulong* status, uint epoch,
#else
                     global const ulong* run_marks, global const value_t* run_values,
#endif
                     uint exclusive, global value_t* out, global keys_t* keys_out,
                     global ulong* run_count) {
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
    for (uint k = item() * share; k < min(item() * share + share, group); k++) {
        acc_t other;
        other.marks = run_marks[k];
        other.value = run_values[k];
        earlier = combine(earlier, other);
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
            keys_out[heads_before + k] = KEY(start + place);
            if (heads_before + k > 0) out[heads_before + k - 1] = PREFIX_BEFORE(place);
        }
        if (item() == 0 && start + count == len && heads_before + heads > 0) {
            out[heads_before + heads - 1] = tile.values[count - 1];
            *run_count = heads_before + heads;
        }
#else
        const ulong end_key = END_KEY(start);
        for (ulong k = max(FIRST_KEY(start), 1ul) + item(); k < end_key; k += GROUP) {
            const int place = min((ulong)KEY(k) - start, (ulong)count);
            out[k - 1] = KEY(k - 1) == KEY(k) ? neutral() : PREFIX_BEFORE(place);
        }
#endif
        carry = combine(carry, total);
        group_barrier();
    }
}
