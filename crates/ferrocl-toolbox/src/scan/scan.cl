// Scans a tile. `choose(before, after, element)` picks the inclusive or exclusive prefix, and
// `finish` makes it an `out_t`. On NVIDIA `carries` is the status of the look-back; elsewhere it is
// the inclusive scan of the tiles' totals. With one tile it is not read.

// Prefixes restart this often, which keeps each chain of roundings short.
#define STRETCH 64

#if NVIDIA
#define carry_t ulong
#else
#define carry_t acc_t
#endif

KERNEL scan(PARAMS, global carry_t* carries, global out_t* out, ulong out_offset) {
#if NVIDIA
    local uint claimed;
    local acc_t levels[MAX_LEVELS];
    prefetch_ahead(ARGS);
    const uint tile = claim_tile(carries, &claimed);
#else
    const uint tile = get_group_id(0);
#endif
    const ulong start = tile * (ulong)TILE;
    const int count = count_before(len, start, TILE);
    out += out_offset + start;

#if GROUP == 1
#define ELEMENT(k) load(start + (k))
#define STORE(k, prefix) out[k] = finish(prefix)
    const int mine = count;
    acc_t done = identity();
#else
#define ELEMENT(k) get_staged(&staged, item() * ITEMS + (k))
#define STORE(k, prefix) set_staged(&staged, item() * ITEMS + (k), prefix)
    local tile_t staged;
    local acc_t scratch[GROUP_SCRATCH];
    const int mine = ITEMS;
    acc_t total;
    acc_t done = group_scan(ARGS, stage_and_fold(ARGS, start, count, &staged), &total, scratch);
#endif

#if NVIDIA
    publish_total(ARGS, carries, tile, total);
    const acc_t carry = look_back(ARGS, carries, tile, levels);
#else
    const acc_t carry = tile ? carries[tile - 1] : identity();
#endif

    for (int first = 0; first < mine; first += STRETCH) {
        const acc_t base = combine(carry, done);
        acc_t running = identity(), before = base;
        const int end = min(first + STRETCH, mine);
        for (int k = first; k < end; k++) {
            const acc_t element = ELEMENT(k);
            running = combine(running, element);
            const acc_t after = combine(base, running);
            STORE(k, choose(before, after, element));
            before = after;
        }
        done = combine(done, running);
    }

#if GROUP > 1
    group_barrier();
    out += item();
    UNROLL for (int k = 0; k < TILE; k += GROUP)
        if (k < count - item()) out[k] = finish(get_staged(&staged, k + item()));
#endif
}
