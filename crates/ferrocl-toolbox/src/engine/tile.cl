// Walking the input, a tile to a group. `load(index)` is the generated element function; PARAMS and
// ARGS carry its buffers, the input's `len` and the constants of every generated function.

#define TILE (GROUP * ITEMS)

// `load_quad(index)` gives the values from `4 * index` as a vector, if the inputs are aligned for it.
#define PASTE(first, second) first##second
#define QUAD(type) PASTE(type, 4)
#define load_quad(index) \
    (QUAD(value_t))(load_lane(index, 0), load_lane(index, 1), \
                    load_lane(index, 2), load_lane(index, 3))

// How many of the `size` elements from `start` lie before `end`.
INLINE int count_before(ulong end, ulong start, int size) { return min(end - start, (ulong)size); }

// Runs `body` on the `count` elements from `start`, neighbouring work-items on neighbouring
// elements. It sees `value`, its position `i` from `start`, and its `slot` in the batch. A whole
// batch is loaded before `body` runs, so the loads overlap even where `body` writes to the input.
#define FOR_EACH_VALUE(start, count, body)                                     \
    do {                                                                       \
        int next = item();                                                     \
        for (; next + (BATCH - 1) * GROUP < (count); next += BATCH * GROUP) {  \
            value_t batch[BATCH];                                              \
            UNROLL for (int slot = 0; slot < BATCH; slot++)                    \
                batch[slot] = load((start) + next + slot * GROUP);             \
            UNROLL for (int slot = 0; slot < BATCH; slot++) {                  \
                const long i = (long)next + slot * GROUP;                      \
                const value_t value = batch[slot];                             \
                body;                                                          \
            }                                                                  \
        }                                                                      \
        for (int i = next; i < (count); i += GROUP) {                          \
            const int slot = 0;                                                \
            const value_t value = load((start) + i);                           \
            body;                                                              \
        }                                                                      \
    } while (0)

#if GROUP > 1

// A tile in local memory. A segmented scan's pairs are a `flagged_t` and a flag of one byte.
#ifdef flagged_t
typedef struct {
    flagged_t values[TILE];
    uchar flags[TILE];
} tile_t;

INLINE value_t get_staged(local const tile_t* tile, int i) {
    return (value_t)(tile->values[i], tile->flags[i]);
}

INLINE void set_staged(local tile_t* tile, int i, value_t value) {
    tile->values[i] = value.x;
    tile->flags[i] = value.y;
}
#else
typedef struct {
    value_t values[TILE];
} tile_t;

INLINE value_t get_staged(local const tile_t* tile, int i) { return tile->values[i]; }
INLINE void set_staged(local tile_t* tile, int i, value_t value) { tile->values[i] = value; }
#endif

// Copies a tile to local memory, padded to full size, so that each work-item can then take ITEMS
// consecutive elements. ITEMS is odd there, which spreads those reads over the memory banks.
INLINE void stage(PARAMS, ulong start, int count, value_t padding, local tile_t* staged) {
    FOR_EACH_VALUE(start, count, set_staged(staged, i, value));
    for (int i = count + item(); i < TILE; i += GROUP) set_staged(staged, i, padding);
    group_barrier();
}

#endif
