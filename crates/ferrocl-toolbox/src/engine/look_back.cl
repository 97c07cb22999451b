// Single-pass prefixes over tiles, where running groups may wait for one another.
//
// Totals are published in a tree of fan-out 32: each tile its own, and the last tile under a node
// that node's. A tile's prefix combines, on each level, the siblings before its ancestor. The shape
// is fixed, so floats round the same way on every run, and no chain of waits is longer than the
// tree is deep.
//
// `status` is a ticket counter, which is zero between launches, and then the levels. Each 32 bits of
// a total travel in one 64-bit word with the launch's `epoch`, which shows that they are ready. So no
// fence is needed, and the next launch can use the same memory with another epoch.

#if NVIDIA

#define MAX_LEVELS 7
#define TILES_AHEAD 64

// Tiles are handed out in the order in which groups start, so a group waits only for running ones.
INLINE uint claim_tile(global ulong* status, local uint* claimed) {
    if (get_num_groups(0) == 1) return 0;
    if (item() == 0) {
        const uint ticket = atomic_inc((global uint*)status);
        if (ticket == get_num_groups(0) - 1) *(volatile global uint*)status = 0;
        *claimed = ticket;
    }
    group_barrier();
    return *claimed;
}

INLINE ulong place_ahead(void) {
    return (get_group_id(0) + (ulong)TILES_AHEAD) * TILE + item() * ITEMS;
}

// Asks for the input of a later tile, so that memory stays busy while groups wait for one another.
INLINE void prefetch_ahead(PARAMS) {
    if (place_ahead() < len) prefetch_inputs(place_ahead());
}

// The siblings before `node`, combined in the sub-group's last lane.
INLINE acc_t await_siblings(PARAMS, volatile global ulong* level, uint epoch, uint node) {
    words_t sibling;
    sibling.value = identity();
    if (lane() < (node & 31)) {
        volatile global ulong* entry = level + (ulong)((node & ~31u) + lane()) * WORDS;
        uint ready;
        do {
            ready = 1;
            UNROLL for (int word = 0; word < WORDS; word++) {
                const ulong flagged = entry[word];
                sibling.words[word] = flagged;
                ready &= (uint)(flagged >> 32) == epoch;
            }
        } while (!ready);
    }
    warp_barrier();
    return scan_sub_group(ARGS, sibling.value);
}

INLINE void publish_total(PARAMS, global ulong* status, uint epoch, uint tile, acc_t total) {
    if (sub_group() != MAX_SUB_GROUPS - 1 || tile == get_num_groups(0) - 1) return;
    volatile global ulong* level = status + 1;
    for (uint node = tile, nodes = get_num_groups(0);; node >>= 5, nodes >>= 5) {
        if (lane() == 31) {
            words_t entry;
            entry.words[0] = 0;
            entry.value = total;
            UNROLL for (int word = 0; word < WORDS; word++)
                level[(ulong)node * WORDS + word] = (ulong)epoch << 32 | entry.words[word];
        }
        if ((node & 31) != 31) return;
        total = combine(await_siblings(ARGS, level, epoch, node), total);
        level += (ulong)nodes * WORDS;
    }
}

// Combines the totals of the tiles before `tile`, one sub-group to a level. It holds a barrier.
INLINE acc_t look_back(PARAMS, global ulong* status, uint epoch, uint tile, local acc_t* levels) {
    volatile global ulong* level = status + 1;
    int depth = 0;
    for (uint node = tile, nodes = get_num_groups(0); node; node >>= 5, nodes >>= 5, depth++) {
        if (depth % MAX_SUB_GROUPS == sub_group()) {
            const acc_t siblings = await_siblings(ARGS, level, epoch, node);
            if (lane() == 31) levels[depth] = siblings;
        }
        level += (ulong)nodes * WORDS;
    }
    group_barrier();
    acc_t prefix = identity();
    for (int k = 0; k < depth; k++) prefix = combine(levels[k], prefix);
    return prefix;
}

#endif
