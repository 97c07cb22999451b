// Scans a tile. On NVIDIA `carries` is the status of the look-back; elsewhere it is the inclusive
// scan of the tiles' totals. With one tile it is not read.

// Prefixes restart this often, which keeps each chain of roundings short.
#define STRETCH 64

#if NVIDIA
#define CARRY_PARAMS global ulong* carries, uint epoch
#else
#define CARRY_PARAMS global const acc_t* carries
#endif

#if GROUP == 1 && defined(lane_t)

// No compiler vectorises a running sum, so sums take 8 lanes at a time by hand.
#define WIDE(type) PASTE(type, 8)
#define LANE(k) make_value(start + first + k, inputs.s##k)

// One instruction each, where PoCL takes `vload8` and `vstore8` apart. A sum has a single input.
typedef WIDE(in0_t) __attribute__((aligned(sizeof(in0_t)))) loose_inputs_t;
typedef WIDE(lane_t) __attribute__((aligned(sizeof(lane_t)))) loose_lanes_t;

// A function, as the shuffles that a vector literal compiles to crash Oclgrind's checks.
INLINE WIDE(lane_t) lanes(lane_t a, lane_t b, lane_t c, lane_t d, lane_t e, lane_t f, lane_t g,
                          lane_t h) {
    return (WIDE(lane_t))(a, b, c, d, e, f, g, h);
}

// Scans STRETCH elements on from `base`, and returns their sum.
INLINE acc_t sum_stretch(PARAMS, ulong start, acc_t base, bool exclusive, global out_t* out) {
    global const in0_t* in = in0 + offset0 + start;
    WIDE(lane_t) running = 0;
    for (int first = 0; first < STRETCH; first += 8) {
        const WIDE(in0_t) inputs = *(global const loose_inputs_t*)(in + first);
        WIDE(lane_t) sums =
            lanes(LANE(0), LANE(1), LANE(2), LANE(3), LANE(4), LANE(5), LANE(6), LANE(7));
        sums += lanes(0, sums.s0, sums.s1, sums.s2, 0, sums.s4, sums.s5, sums.s6);
        sums += lanes(0, 0, sums.s0, sums.s1, 0, 0, sums.s4, sums.s5);
        sums += lanes(0, 0, 0, 0, sums.s3, sums.s3, sums.s3, sums.s3);
        const WIDE(lane_t) before =
            lanes(0, sums.s0, sums.s1, sums.s2, sums.s3, sums.s4, sums.s5, sums.s6);
        *(global loose_lanes_t*)(out + first) = running + (exclusive ? before : sums) + (lane_t)base;
        running += sums.s7;
    }
    return running.s0;
}

#endif

KERNEL scan(PARAMS, CARRY_PARAMS, uint exclusive, global out_t* out, ulong out_offset) {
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
#define STORE(k, prefix) out[k] = prefix
    const int mine = count;
    acc_t done = identity();
#else
#define ELEMENT(k) staged[item() * ITEMS + (k)]
#define STORE(k, prefix) ELEMENT(k) = prefix
    STAGED(acc_t, staged);
    local acc_t scratch[GROUP_SCRATCH];
    const int mine = ITEMS;
    acc_t total;
    acc_t done = group_scan(ARGS, stage_and_fold(ARGS, start, count, staged), &total, scratch);
#endif

#if NVIDIA
    publish_total(ARGS, carries, epoch, tile, total);
    const acc_t carry = look_back(ARGS, carries, epoch, tile, levels);
#else
    const acc_t carry = tile ? carries[tile - 1] : identity();
#endif

    for (int first = 0; first < mine; first += STRETCH) {
        const acc_t base = combine(carry, done);
#if GROUP == 1 && defined(lane_t)
        if (first + STRETCH <= mine) {
            done = combine(done, sum_stretch(ARGS, start + first, base, exclusive, out + first));
            continue;
        }
#endif
        acc_t running = identity(), before = base;
        const int end = min(first + STRETCH, mine);
        UNROLL for (int k = first; k < end; k++) {
            running = combine(running, ELEMENT(k));
            const acc_t after = combine(base, running);
            STORE(k, exclusive ? before : after);
            before = after;
        }
        done = combine(done, running);
    }

#if GROUP > 1
    // In place, one work-item overwrites elements of the quad that another has loaded.
    barrier(CLK_LOCAL_MEM_FENCE | (QUAD_LOADS ? CLK_GLOBAL_MEM_FENCE : 0));
#if QUAD_STORES
    if (count == TILE && ITEMS % 4 == 0) {
        UNROLL for (int k = 0; k < TILE / 4; k += GROUP)
            ((global QUAD(acc_t)*)out)[k + item()] = ((local const QUAD(acc_t)*)staged)[k + item()];
        return;
    }
    for (int i = item(); i < count; i += GROUP) out[i] = staged[i];
#else
    out += item();
    UNROLL for (int k = 0; k < TILE; k += GROUP)
        if (k < count - item()) out[k] = staged[k + item()];
#endif
#endif
}
