// Moves the elements for which `keep(index, value, previous)` holds to `kept`, in order, and with
// PARTITION the others to `rest`. With MASKED it is those whose entry in `entries` is not 0. Each
// group looks back for the count of the tiles before its own.
//
// `keep` runs once for each element and leaves a bit, so counts and writes agree whatever it does.

#if NVIDIA

// Narrow elements are moved and held PACKED to a word, which leaves registers for a longer tile.
#if PACKED > 1
#define word_t uint
#else
#define word_t value_t
#endif

typedef union {
    word_t word;
    value_t values[PACKED];
} pack_t;

#define PACKS (ITEMS / PACKED)
#define MASKS ((ITEMS + 31) / 32)

INLINE void stage_tile(PARAMS, ulong start, int count, local word_t* words) {
#if PACKED > 1
    global const value_t* in = in0 + offset0 + start;
    if (count == TILE && (size_t)in % sizeof(word_t) == 0) {
        word_t mine[PACKS];
        UNROLL for (int k = 0; k < PACKS; k++) mine[k] = ((global const word_t*)in + item())[k * GROUP];
        UNROLL for (int k = 0; k < PACKS; k++) words[item() + k * GROUP] = mine[k];
        return;
    }
#endif
    FOR_EACH_VALUE(start, count, ((local value_t*)words)[i] = value);
}

// Copies `count` staged elements from `first` on. Each warp writes an aligned stretch, so that memory
// sees whole lines.
INLINE void copy_out(local const word_t* words, int first, int count, global value_t* out,
                     ulong position) {
    local const value_t* from = (local const value_t*)words + first;
    out += position;
#if PACKED > 1
    const int head = min((int)(-position % (WARP * PACKED)), count);
    const int whole = (count - head) / PACKED, tail = head + whole * PACKED + item();
    for (int i = item(); i < head; i += GROUP) out[i] = from[i];
    if (tail < count) out[tail] = from[tail];
    words += (first + head) / PACKED;
    const int shift = (first + head) % PACKED * (32 / PACKED);
    for (int i = item(); i < whole; i += GROUP)
        ((global word_t*)(out + head))[i] = upsample(words[i + 1], words[i]) >> shift;
#else
    int i = item() - (int)(position % WARP);
    if (i >= 0 && i < count) out[i] = from[i];
    for (i += GROUP; i < count; i += GROUP) out[i] = from[i];
#endif
}

KERNEL compact(PARAMS, global ulong* status, uint epoch, global value_t* kept, global value_t* rest,
               global ulong* kept_count, global const entry_t* restrict entries, ulong entries_offset) {
    // A barrier lies between its uses as words and as values. `copy_out` reads one word too many.
    local word_t words[PACKS * GROUP + (PACKED > 1)] __attribute__((aligned(128)));
    local value_t* staged = (local value_t*)words;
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
    stage_tile(ARGS, start, count, words);
#if MASKED
    UNROLL for (int k = 0; k < ITEMS; k++) flags[item() + k * GROUP] = my_entries[k] != 0;
#endif
    group_barrier();

    // Elements past the end hold anything, and are masked off.
#define MINE(k) mine[(k) / PACKED].values[(k) % PACKED]
    pack_t mine[PACKS];
    UNROLL for (int k = 0; k < PACKS; k++) mine[k].word = words[item() * PACKS + k];
    value_t previous = first ? staged[first - 1] : load(start - (start != 0));
    uint masks[MASKS] = {0}, my_count = 0;
    UNROLL for (int k = 0; k < ITEMS; k++) {
#if MASKED
        masks[k / 32] |= (uint)flags[first + k] << k % 32;
#else
        if (keep(start + first + k, MINE(k), previous)) masks[k / 32] |= 1u << k % 32;
#endif
        previous = MINE(k);
    }
    UNROLL for (int k = 0; k < MASKS; k++) {
        masks[k] &= (uint)((1ul << clamp(count - first - 32 * k, 0, 32)) - 1);
        my_count += popcount(masks[k]);
    }

    acc_t total;
    const int kept_before_me = group_scan(ARGS, my_count, &total, scratch), kept_here = total;
    publish_total(ARGS, status, epoch, tile, total);

    // The tile becomes its kept elements, then the others.
    local value_t* next_kept = staged + kept_before_me;
    local value_t* next_other = staged + (kept_here + first - kept_before_me);
    UNROLL for (int k = 0; k < ITEMS; k++) {
        if (masks[k / 32] & 1u << k % 32) *next_kept++ = MINE(k);
        else if (PARTITION) *next_other++ = MINE(k);
    }

    const ulong kept_before = look_back(ARGS, status, epoch, tile, levels);
    copy_out(words, 0, kept_here, kept, kept_before);
    if (PARTITION) copy_out(words, kept_here, count - kept_here, rest, start - kept_before);
    if (item() == 0 && start + count == len) *kept_count = kept_before + total;
}

#endif
