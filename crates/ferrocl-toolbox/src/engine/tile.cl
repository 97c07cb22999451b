// Walking the input, a tile to a group. `load(index)` is the generated element function; PARAMS and
// ARGS carry its buffers, the input's `len` and the constants of every generated function.

#define TILE (GROUP * ITEMS)

// `load_quad(index)` gives the values from `4 * index` as a vector, if the inputs are aligned for it.
#define PASTE(first, second) first##second
#define QUAD(type) PASTE(type, 4)
#define load_quad(index) \
    (QUAD(value_t))(load_lane(index, 0), load_lane(index, 1), \
                    load_lane(index, 2), load_lane(index, 3))

// A tile in local memory. Its alignment lets the compiler move neighbouring narrow elements together.
#define STAGED(type, name) local type name[TILE] __attribute__((aligned(128)))

// How many of the `size` elements from `start` lie before `end`.
INLINE int count_before(ulong end, ulong start, int size) { return min(end - start, (ulong)size); }

// Runs `body` on the `count` elements from `start`, neighbouring work-items on neighbouring
// elements. It sees `value`, its position `i` from `start`, and its `slot` in the batch. A whole
// batch is loaded before `body` runs, so the loads overlap even where `body` writes to the input.
#define FOR_EACH_VALUE(start, count, body)                                     \
    do {                                                                       \
        int cursor = item();                                                   \
        WHOLE_BATCHES(start, count, body)                                      \
        for (int i = cursor; i < (count); i += GROUP) {                        \
            const int slot = 0;                                                \
            const value_t value = load((start) + i);                           \
            body;                                                              \
        }                                                                      \
    } while (0)

#if QUAD_LOADS
// As many whole quads as there are, and then `cursor` is at what is left. The loop of `body` is always
// unrolled: Intel's CPU compiler would vectorise it, and lose the first of two updates to a slot.
#define QUAD_BATCH (ITEMS < 64 ? (ITEMS + 3) / 4 : 16)
#define WHOLE_BATCHES(start, count, body)                                      \
    const int quads = (start) % 4 ? 0 : (count) / 4;                           \
    for (; cursor < quads; cursor += QUAD_BATCH * GROUP) {                     \
        value_t batch[QUAD_BATCH][4];                                          \
        UNROLL for (int k = 0; k < QUAD_BATCH; k++) {                          \
            const int wanted = cursor + k * GROUP;                             \
            const ulong quad = (start) / 4 + (wanted < quads ? wanted : cursor); \
            batch[k][0] = load_lane(quad, 0);                                  \
            batch[k][1] = load_lane(quad, 1);                                  \
            batch[k][2] = load_lane(quad, 2);                                  \
            batch[k][3] = load_lane(quad, 3);                                  \
        }                                                                      \
        _Pragma("unroll") for (int k = 0; k < QUAD_BATCH; k++) {               \
            if (cursor + k * GROUP >= quads) continue;                         \
            UNROLL for (int part = 0; part < 4; part++) {                      \
                const int i = 4 * (cursor + k * GROUP) + part, slot = k % BATCH; \
                const value_t value = batch[k][part];                          \
                body;                                                          \
            }                                                                  \
        }                                                                      \
    }                                                                          \
    cursor = 4 * quads + item();
#else
#define WHOLE_BATCHES(start, count, body)                                      \
    for (; cursor + (BATCH - 1) * GROUP < (count); cursor += BATCH * GROUP) {  \
        value_t batch[BATCH];                                                  \
        UNROLL for (int slot = 0; slot < BATCH; slot++)                        \
            batch[slot] = load((start) + cursor + slot * GROUP);               \
        UNROLL for (int slot = 0; slot < BATCH; slot++) {                      \
            const long i = (long)cursor + slot * GROUP;                        \
            const value_t value = batch[slot];                                 \
            body;                                                              \
        }                                                                      \
    }
#endif
