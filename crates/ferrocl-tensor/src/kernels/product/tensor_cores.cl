
// For NVIDIA's tensor cores, on halves (summed in floats) and doubles. Each operand streams through a
// ring of stages in local memory, in aligned chunks of 16 bytes. Each warp has WARP_ROWS x WARP_COLUMNS
// sums, and loads the fragments of its next step while it multiplies those of this one.

#define CHUNK (16 / ELEMENT_BYTES)
#define A_LINES TILE_ROWS
#define B_LINES TILE_COLUMNS
// `X` is A or B.
#define STAGE_BYTES(X) (X##_LINES * X##_DEPTH * ELEMENT_BYTES)
#define RING_BYTES(X) (X##_STAGES * STAGE_BYTES(X))
// A stage keeps its operand's order, in rows of this many chunks.
#define WIDTH(X) ((X##_ALONG_K ? X##_DEPTH : X##_LINES) / CHUNK)

// The byte at which a chunk is staged. Rows are shuffled so that a warp's reads of a column use all
// the banks. The shuffle repeats after 8 rows, so the compiler can fold most of a place into constants.
INLINE uint place_of(uint row, uint column, uint width) {
    const uint turn = row * width / max(width, 8u) * (ELEMENT_BYTES == 8 ? 2 : 1);
    return 16 * (row * width + (column ^ (turn & (min(width, 8u) - 1))));
}

// A fragment is a lane's part of STEP terms of 16 lines, in four quarters. Their order is the one in
// which the instruction wants its registers, which differs between A and B.
#define later_lines(quarter, is_b) (is_b ? quarter / 2 : quarter % 2)
#define later_terms(quarter, is_b) (is_b ? quarter % 2 : quarter / 2)

#if ELEMENT_BYTES == 2
#define STEP 16
typedef uint4 fragment_t;

INLINE uint row_of_lane(uint line, uint term, uint width, bool along_k, bool is_b) {
    const uint row = get_local_id(0) % 8, quarter = get_local_id(0) / 8 % 4;
    const uint lines = later_lines(quarter, is_b), terms = later_terms(quarter, is_b);
    return along_k ? 16 * line * width + place_of(8 * lines + row, term / 8 + terms, width)
                   : 16 * term * width + place_of(8 * terms + row, line / 8 + lines, width);
}

#define fragment(staged, line, term, width, along_k, is_b) \
    load_matrices(staged + row_of_lane(line, term, width, along_k, is_b), !along_k)
#else
#define STEP 8
typedef double4 fragment_t;

INLINE double own_double(local const uchar* staged, uint line, uint term, uint width, bool along_k) {
    const uint down = get_local_id(0) % 32 / 4, deeper = term % 8 + get_local_id(0) % 4;
    const uint column = along_k ? term / 8 * 8 + deeper : line + down;
    const uint place = 16 * (along_k ? line : term / 8 * 8) * width + place_of(along_k ? down : deeper, column / 2, width);
    return ((local const double*)(staged + place))[column % 2];
}

INLINE fragment_t fragment(local const uchar* staged, uint line, uint term, uint width, bool along_k, bool is_b) {
#define QUARTER(q) own_double(staged, line + 8 * later_lines(q, is_b), term + 4 * later_terms(q, is_b), width, along_k)
    return (double4)(QUARTER(0), QUARTER(1), QUARTER(2), QUARTER(3));
}
#endif

// Starts to fill a stage. Terms past the last become zeros. Lines past the last repeat one that
// exists, and their sums are dropped.
INLINE void copy(local uchar* staged, global const stored_t* data, Operand x, index_t first_term,
                 uint bytes, uint width, bool along_k) {
    const uint first_row = get_local_id(0) / width, column = get_local_id(0) % width;
    const index_t last_line = along_k ? x.outer - 1 : (x.outer - 1) / CHUNK * CHUNK;
    const index_t terms = x.terms - min(first_term, x.terms);
    EACH(turn, bytes / 16 / GROUP) {
        const uint row = first_row + turn * (GROUP / width);
        const index_t line = along_k ? row : column * CHUNK, term = along_k ? column * CHUNK : row;
        const index_t position = position_in(x, min(line, last_line), term) + first_term * x.depth_stride;
        start_copy(staged + place_of(first_row, column, width) + 16 * GROUP * turn, data + position, term < terms);
    }
}

#define LESSER(a, b) (a < b ? a : b)
#define GREATER(a, b) (a > b ? a : b)
// A batch of copies starts after every BEAT terms, and is needed AHEAD batches later.
#define BEAT LESSER(A_DEPTH, B_DEPTH)
#define AHEAD (LESSER((A_STAGES - 1) * A_DEPTH, (B_STAGES - 1) * B_DEPTH) / BEAT)
// A turn of the main loop ends with a stage of each operand, and with the first set of fragments.
#define STEPS GREATER(DEPTH / STEP, 2)

// The sums leave through local memory, 32 rows of each warp at a time, so that neighbours store together.
#define PITCH (WARP_COLUMNS + 8)
#define SUM_BYTES (GROUP * PITCH * sizeof(total_t))

KERNEL tensor_product(PRODUCT_PARAMS) {
    START_PRODUCT;
    WARP_LOCALS;
    local uchar memory[GREATER(RING_BYTES(A) + RING_BYTES(B), SUM_BYTES)] __attribute__((aligned(128)));
    local uchar *const a_ring = memory, *const b_ring = memory + RING_BYTES(A);
    const uint warp = get_local_id(0) / 32, lane = get_local_id(0) % 32;
    const uint a_line = warp / (TILE_COLUMNS / WARP_COLUMNS) * WARP_ROWS;
    const uint b_line = warp % (TILE_COLUMNS / WARP_COLUMNS) * WARP_COLUMNS;

    total_t sums[WARP_ROWS / 16][WARP_COLUMNS / 8][4];
    EACH(i, WARP_ROWS / 16) EACH(j, WARP_COLUMNS / 8) EACH(s, 4) sums[i][j][s] = 0;
    fragment_t a_parts[2][WARP_ROWS / 16], b_parts[2][WARP_COLUMNS / 16];
    uint a_stage = 0, b_stage = 0;

#define COPY(x, X, stage, first_term) \
    copy(x##_ring + stage, x##_data, x, first_term, STAGE_BYTES(X), WIDTH(X), X##_ALONG_K)
#define FILL(x, X, batch) \
    EACH(k, X##_STAGES) if (LESSER(k * X##_DEPTH / BEAT, AHEAD) == batch) COPY(x, X, k * STAGE_BYTES(X), k * X##_DEPTH)
#define LOAD(x, X, lines, is_b, side, term) \
    EACH(i, lines / 16) x##_parts[side][i] = \
        fragment(x##_ring + x##_stage, x##_line + 16 * i, term % X##_DEPTH, WIDTH(X), X##_ALONG_K, is_b)
#define ADVANCE(x, X, term) \
    const uint x##_vacant = x##_stage; \
    if (term % X##_DEPTH == 0) x##_stage = x##_stage == RING_BYTES(X) - STAGE_BYTES(X) ? 0 : x##_stage + STAGE_BYTES(X)
#define REFILL(x, X, term) \
    if (term % X##_DEPTH == 0) COPY(x, X, x##_vacant, done + term + (X##_STAGES - 1) * X##_DEPTH)

    EACH(early, AHEAD + 1) {
        FILL(a, A, early);
        FILL(b, B, early);
        end_batch();
    }
    wait_for_all_batches_but(AHEAD);
    barrier(CLK_LOCAL_MEM_FENCE);
    LOAD(a, A, WARP_ROWS, false, 0, 0);
    LOAD(b, B, WARP_COLUMNS, true, 0, 0);
    #pragma unroll 1
    for (index_t done = 0; done < tile.terms; done += STEPS * STEP) {
        EACH(step, STEPS) {
            const uint now = step % 2, next_term = (step + 1) * STEP;
            // After this the next terms have arrived, and a stage whose last are in registers is vacant.
            if (next_term % BEAT == 0) {
                wait_for_all_batches_but(AHEAD - 1);
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            ADVANCE(a, A, next_term);
            ADVANCE(b, B, next_term);
            LOAD(a, A, WARP_ROWS, false, 1 - now, next_term);
            LOAD(b, B, WARP_COLUMNS, true, 1 - now, next_term);
            REFILL(a, A, next_term);
            REFILL(b, B, next_term);
            if (next_term % BEAT == 0) end_batch();
            EACH(i, WARP_ROWS / 16) EACH(j, WARP_COLUMNS / 16) {
                multiply(sums[i][2 * j], a_parts[now][i], b_parts[now][j].x, b_parts[now][j].y);
                multiply(sums[i][2 * j + 1], a_parts[now][i], b_parts[now][j].z, b_parts[now][j].w);
            }
        }
    }

    wait_for_all_batches_but(0);
    local total_t* const own = (local total_t*)memory + warp * 32 * PITCH;
    EACH(pass, WARP_ROWS / 32) {
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH(i, 2) EACH(j, WARP_COLUMNS / 8) EACH(s, 4)
            own[(16 * i + s / 2 * 8 + lane / 4) * PITCH + 8 * j + lane % 4 * 2 + s % 2] = sums[2 * pass + i][j][s];
        barrier(CLK_LOCAL_MEM_FENCE);
        #pragma unroll 1
        for (uint block = 0; block < WARP_COLUMNS / 16; block++) {
            const uint row = block % 2 * 16, column = block / 2 * 32 + lane;
            const uint down = a_line + 32 * pass + row, right = b_line + column;
#define FINISH(r) finish(tile.first_row + down + r, tile.left + right, own[(row + r) * PITCH + column])
            if (right >= b.outer) continue;
            // With no branch between them, the loads of the work after the product are under way together.
            if (down + 15 < a.outer) {
                EACH(r, 16) FINISH(r);
            } else {
                #pragma unroll 1
                for (uint r = 0; down + r < a.outer; r++) FINISH(r);
            }
        }
    }
    end_kernel();
}
