// Scans the segments of one tile under `join`. OUTPUT says what marks the segments, and what is written:
#define PREFIXES 0 // heads are where `starts(index, key, previous)`; each element's prefix
#define RUNS 1     // heads likewise; each segment's total and first key, and their number
#define OFFSETS 2  // the keys are the segments' offsets; `finish` of each segment's total and start
#define BINS 3     // heads as for RUNS; each segment's total, joined to the bin that its key gives

#define KEY_PARAMS global const keys_t* restrict keys, ulong keys_offset, ulong key_count
#define KEY_ARGS keys, keys_offset, key_count
#define KEY(index) keys[keys_offset + (index)]

// Prefixes restart this often, which keeps each chain of roundings short.
#define STRETCH 64

typedef struct {
    value_t values[TILE];
    ushort head_places[OUTPUT == RUNS ? TILE : 1];
    uchar is_head[TILE];
    ulong key_ends[2]; // with OFFSETS, the range of those that lie in the tile
} tile_t;

// In a group, the tile is padded to full size with elements that are no heads.
INLINE void load_tile(PARAMS, KEY_PARAMS, ulong start, int count, local tile_t* tile) {
#if OUTPUT == OFFSETS
    // The tiles share all offsets between them, be those sorted or not.
    for (int side = item() / SEARCHERS; side < 2; side += GROUP / SEARCHERS) {
        const ulong place = start + side * count;
        ulong low = place == len ? key_count : 0, high = place ? key_count : 0;
        BISECT(ulong, SEARCHERS, low, high, (ulong)KEY(probe) < place);
        if (item() % SEARCHERS == 0) tile->key_ends[side] = low;
    }
    FOR_EACH_VALUE(start, count, {
        tile->values[i] = value;
        tile->is_head[i] = 0;
    });
    group_barrier();
    for (ulong k = tile->key_ends[0] + item(); k < tile->key_ends[1]; k += GROUP) {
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
