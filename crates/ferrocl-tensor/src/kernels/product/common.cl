// What all matrix products share. Each group has one tile of one matrix of the result, and `run`
// terms of its sums. An operand's `outer` axis is m for A and n for B, and its `depth` axis is k.

#define EACH(i, count) _Pragma("unroll") for (uint i = 0; i < count; i++)
#define INLINE static __attribute__((always_inline, unused))
#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

#if ELEMENT_BYTES == 2
typedef half stored_t;
#define REAL float
#define load(at, position) vload_half(position, at)
#else
typedef total_t stored_t;
#define load(at, position) (at)[position]
#if ELEMENT_BYTES == 4
#define REAL float
#else
#define REAL double
#endif
#endif

#define OPERAND_PARAMS(x) global const void* restrict x##_memory, ulong x##_offset, \
    ulong x##_batch_stride, ulong x##_outer_stride, ulong x##_depth_stride
#define PRODUCT_PARAMS PARAMS, OPERAND_PARAMS(a), OPERAND_PARAMS(b), \
    ulong batch, ulong m, ulong n, ulong k, ulong run LAST_PARAMS

typedef struct {
    index_t matrix;
    index_t top, left;
    // The tile's first row as `finish` counts them: through the batch, then through the parts.
    index_t first_row;
    // Its part of the sums.
    index_t start, terms;
} Tile;

// Groups that run together take a few rows of tiles, column by column, to share the cache.
#define BAND 8

INLINE Tile own_tile(index_t batch, index_t m, index_t n, index_t k, index_t run) {
    const index_t down = (m + TILE_ROWS - 1) / TILE_ROWS, across = (n + TILE_COLUMNS - 1) / TILE_COLUMNS;
    const index_t id = get_group_id(0), layer = id / (down * across), place = id - layer * down * across;
    const index_t band = place / (BAND * across), within = place - band * BAND * across;
    const index_t height = min((index_t)BAND, down - band * BAND), part = layer / batch;
    Tile tile;
    tile.matrix = layer - part * batch;
    tile.left = within / height * TILE_COLUMNS;
    tile.top = (band * BAND + within - within / height * height) * TILE_ROWS;
    tile.first_row = layer * m + tile.top;
    tile.start = part * run;
    tile.terms = min(run, k - tile.start);
    return tile;
}

// A tile's part of an operand: `outer` lines of `terms` elements, from the position `first`.
typedef struct {
    index_t first, outer_stride, depth_stride, outer, terms;
} Operand;

#define OPERAND(x, tile, corner, extent) { \
    x##_offset + tile.matrix * x##_batch_stride + corner * x##_outer_stride + tile.start * x##_depth_stride, \
    x##_outer_stride, x##_depth_stride, extent - corner, tile.terms }

#define START_PRODUCT \
    start_kernel(); \
    const Tile tile = own_tile(batch, m, n, k, run); \
    const Operand a = OPERAND(a, tile, tile.top, m), b = OPERAND(b, tile, tile.left, n); \
    global const stored_t* const a_data = (global const stored_t*)a_memory; \
    global const stored_t* const b_data = (global const stored_t*)b_memory

#define position_in(x, line, term) (x.first + (line) * x.outer_stride + (term) * x.depth_stride)
#define contains(x, line, term) ((line) < x.outer && (term) < x.terms)
#define load_or_zero(data, x, line, term) \
    (contains(x, line, term) ? load(data, position_in(x, line, term)) : 0)

// The sums of a product may fuse their multiplications and additions.
#pragma OPENCL FP_CONTRACT ON
