
// For NVIDIA's tensor cores, on halves (summed in floats) and doubles. The operands stream through
// STAGES tiles in local memory, in chunks of 16 bytes. Each warp has WARP_ROWS x WARP_COLUMNS sums.

#define EACH(i, count) _Pragma("unroll") for (uint i = 0; i < count; i++)
#define CHUNK (16 / ELEMENT_BYTES)
#define A_CHUNKS (TILE_ROWS * DEPTH / CHUNK)
#define B_CHUNKS (TILE_COLUMNS * DEPTH / CHUNK)
// A staged tile keeps its operand's order, in rows of this many chunks.
#define width_of(extent, along_k) ((along_k ? DEPTH : extent) / CHUNK)
#define address_of(pointer) ((uint)(size_t)(pointer))

// Where a chunk is staged. Rows are shuffled so that a warp's reads of a column use all the banks.
INLINE uint place_of(uint row, uint column, uint width) {
    const uint chunk = row * width + column, turn = chunk / max(width, 8u) * (ELEMENT_BYTES == 8 ? 2 : 1);
    return chunk ^ (turn & (min(width, 8u) - 1));
}

#if ELEMENT_BYTES == 2
typedef ushort bits_t;
typedef ushort8 chunk_t;
// The terms of one instruction, and a lane's part of 16 lines of them.
#define STEP 16
typedef uint4 fragment_t;

INLINE fragment_t fragment(local const chunk_t* staged, uint line, uint term, uint width, bool along_k) {
    const uint lane = get_local_id(0) % 32;
    uint x, y, z, w;
    if (along_k) {
        const uint at = address_of(staged + place_of(line + lane % 16, term / 8 + lane / 16, width));
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(at) : "memory");
    } else {
        const uint at = address_of(staged + place_of(term + lane / 16 * 8 + lane % 8, line / 8 + lane / 8 % 2, width));
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(at) : "memory");
    }
    return (uint4)(x, y, z, w);
}

#define multiply(sums, a, b0, b1) \
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]) \
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1))
#else
typedef ulong bits_t;
typedef ulong2 chunk_t;
#define STEP 8
typedef double4 fragment_t;

INLINE double staged_at(local const chunk_t* staged, uint line, uint term, uint width, bool along_k) {
    const uint row = along_k ? line : term, column = along_k ? term : line;
    return ((local const double*)(staged + place_of(row, column / 2, width)))[column % 2];
}

INLINE fragment_t fragment(local const chunk_t* staged, uint line, uint term, uint width, bool along_k) {
    const uint lane = get_local_id(0) % 32;
#define AT(down, deeper) staged_at(staged, line + lane / 4 + down, term + lane % 4 + deeper, width, along_k)
    return (double4)(AT(0, 0), AT(8, 0), AT(0, 4), AT(8, 4));
}

#define multiply(sums, a, b0, b1) \
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3]) \
        : "d"(a.x), "d"(a.y), "d"(a.z), "d"(a.w), "d"(b0), "d"(b1))
#endif

// Starts to copy one chunk of a tile. What lies outside the operand becomes zeros.
INLINE void copy(local chunk_t* staged, global const stored_t* data, Operand x, uint chunk,
                 index_t first_term, uint width, bool along_k, bool vectors) {
    const uint row = chunk / width, column = chunk % width;
    const index_t line = along_k ? row : column * CHUNK, term = first_term + (along_k ? column * CHUNK : row);
    global const bits_t* const bits = (global const bits_t*)data;
    local chunk_t* const to = staged + place_of(row, column, width);
    if (vectors) {
        const bool is_inside = contains(x, line, term);
        const ulong from = (ulong)(bits + (is_inside ? position_in(x, line, term) : 0));
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                     :: "r"(address_of(to)), "l"(from), "r"(is_inside ? 16 : 0) : "memory");
        return;
    }
#define BITS_AT(line, term) (contains(x, line, term) ? bits[position_in(x, line, term)] : (bits_t)0)
#define NEIGHBOUR(j) BITS_AT(line + (along_k ? 0 : j), term + (along_k ? j : 0))
#if CHUNK == 8
    *to = (chunk_t)(NEIGHBOUR(0), NEIGHBOUR(1), NEIGHBOUR(2), NEIGHBOUR(3),
                    NEIGHBOUR(4), NEIGHBOUR(5), NEIGHBOUR(6), NEIGHBOUR(7));
#else
    *to = (chunk_t)(NEIGHBOUR(0), NEIGHBOUR(1));
#endif
}

KERNEL tensor_product(PRODUCT_PARAMS) {
    START_PRODUCT;
    local chunk_t staged[STAGES][A_CHUNKS + B_CHUNKS];
    const uint id = get_local_id(0), warp = id / 32, lane = id % 32;
    const uint warp_top = warp / (TILE_COLUMNS / WARP_COLUMNS) * WARP_ROWS;
    const uint warp_left = warp % (TILE_COLUMNS / WARP_COLUMNS) * WARP_COLUMNS;
    const uint a_width = width_of(TILE_ROWS, A_ALONG_K), b_width = width_of(TILE_COLUMNS, B_ALONG_K);

    total_t sums[WARP_ROWS / 16][WARP_COLUMNS / 8][4];
    EACH(i, WARP_ROWS / 16) EACH(j, WARP_COLUMNS / 8) EACH(s, 4) sums[i][j][s] = 0;

#define COPY(stage, first_term) { \
        if (first_term < tile.terms) { \
            EACH(c, A_CHUNKS / GROUP) \
                copy(staged[stage], a_data, a, id + c * GROUP, first_term, a_width, A_ALONG_K, A_VECTORS); \
            EACH(c, B_CHUNKS / GROUP) \
                copy(staged[stage] + A_CHUNKS, b_data, b, id + c * GROUP, first_term, b_width, B_ALONG_K, B_VECTORS); \
        } \
        asm volatile("cp.async.commit_group;" ::: "memory"); \
    }
    EACH(early, STAGES - 1) COPY(early, early * DEPTH);
    uint ready = 0, vacant = STAGES - 1;
    for (index_t done = 0; done < tile.terms; done += DEPTH) {
        asm volatile("cp.async.wait_group %0;" :: "n"(STAGES - 2) : "memory");
        barrier(CLK_LOCAL_MEM_FENCE);
        COPY(vacant, done + (STAGES - 1) * DEPTH);
        EACH(step, DEPTH / STEP) {
            fragment_t a_parts[WARP_ROWS / 16], b_parts[WARP_COLUMNS / 16];
            EACH(i, WARP_ROWS / 16)
                a_parts[i] = fragment(staged[ready], warp_top + 16 * i, step * STEP, a_width, A_ALONG_K);
            EACH(j, WARP_COLUMNS / 16)
                b_parts[j] = fragment(staged[ready] + A_CHUNKS, warp_left + 16 * j, step * STEP, b_width, B_ALONG_K);
            EACH(i, WARP_ROWS / 16) EACH(j, WARP_COLUMNS / 16) {
                multiply(sums[i][2 * j], a_parts[i], b_parts[j].x, b_parts[j].z);
                multiply(sums[i][2 * j + 1], a_parts[i], b_parts[j].y, b_parts[j].w);
            }
        }
        vacant = ready;
        ready = ready + 1 == STAGES ? 0 : ready + 1;
    }

    EACH(i, WARP_ROWS / 16) EACH(j, WARP_COLUMNS / 8) EACH(s, 4) {
        const uint down = warp_top + 16 * i + lane / 4 + s / 2 * 8;
        const uint right = warp_left + 8 * j + lane % 4 * 2 + s % 2;
        if (down < a.outer && right < b.outer) finish(tile.first_row + down, tile.left + right, sums[i][j][s]);
    }
}
