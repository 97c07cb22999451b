
// For GPUs. A square of SIDE x SIDE work-items stages DEPTH terms of both operands in local memory,
// while it multiplies the ones before. Each work-item has BLOCKS x BLOCKS blocks of 4 x 4 sums.

typedef PASTE(REAL, 4) quad_t;

#define TILE TILE_ROWS
#define BLOCKS (TILE / SIDE / 4)
// The quads of one term in local memory. The spare one spreads a column over the banks.
#define PITCH (TILE / 4 + 1)
#define STAGED_QUADS (TILE * DEPTH / 4)
#define OWN_QUADS ((STAGED_QUADS + GROUP - 1) / GROUP)

// A quad is four neighbours in global memory.
#define line_of(quad, along_k) (along_k ? quad / (DEPTH / 4) : quad % (TILE / 4) * 4)
#define term_of(quad, along_k) (along_k ? quad % (DEPTH / 4) * 4 : quad / (TILE / 4))

INLINE quad_t fetch(global const stored_t* data, Operand x, uint quad, index_t first_term,
                    bool along_k, bool vectors) {
    const index_t line = line_of(quad, along_k), term = first_term + term_of(quad, along_k);
    if (vectors) {
        if (!contains(x, line, term)) return 0;
#if ELEMENT_BYTES == 2
        return vloada_half4(0, data + position_in(x, line, term));
#else
        return *(global const quad_t*)(data + position_in(x, line, term));
#endif
    }
#define NEIGHBOUR(j) load_or_zero(data, x, line + (along_k ? 0 : j), term + (along_k ? j : 0))
    return (quad_t)(NEIGHBOUR(0), NEIGHBOUR(1), NEIGHBOUR(2), NEIGHBOUR(3));
}

INLINE void stage(local quad_t* staged, uint quad, quad_t value, bool along_k) {
    if (STAGED_QUADS % GROUP != 0 && quad >= STAGED_QUADS) return;
    const uint line = line_of(quad, along_k), term = term_of(quad, along_k);
    if (along_k) {
        local REAL* at = (local REAL*)(staged + term * PITCH) + line;
        at[0] = value.x, at[4 * PITCH] = value.y, at[8 * PITCH] = value.z, at[12 * PITCH] = value.w;
    } else {
        staged[term * PITCH + line / 4] = value;
    }
}

KERNEL tensor_product(PRODUCT_PARAMS) {
    START_PRODUCT;
    local quad_t a_staged[2][DEPTH * PITCH], b_staged[2][DEPTH * PITCH];
    const uint id = get_local_id(0);
#if SIDE == 16
    // 32 neighbours take 4 x 8 places, and so read the fewest different quads.
    const uint x = id % 8 + id / 32 % 2 * 8, y = id / 8 % 4 + id / 64 * 4;
#else
    const uint x = id % SIDE, y = id / SIDE;
#endif

    quad_t sums[4 * BLOCKS][BLOCKS], a_next[OWN_QUADS], b_next[OWN_QUADS];
    EACH(i, 4 * BLOCKS) EACH(j, BLOCKS) sums[i][j] = 0;

#define FETCH(first_term) EACH(q, OWN_QUADS) { \
        a_next[q] = fetch(a_data, a, id + q * GROUP, first_term, A_ALONG_K, A_VECTORS); \
        b_next[q] = fetch(b_data, b, id + q * GROUP, first_term, B_ALONG_K, B_VECTORS); \
    }
    FETCH(0);
    uint side = 0;
    for (index_t done = 0; done < tile.terms; done += DEPTH, side ^= 1) {
        EACH(q, OWN_QUADS) {
            stage(a_staged[side], id + q * GROUP, a_next[q], A_ALONG_K);
            stage(b_staged[side], id + q * GROUP, b_next[q], B_ALONG_K);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        FETCH(done + DEPTH);
        EACH(term, DEPTH) EACH(i, BLOCKS) EACH(j, BLOCKS) {
            const quad_t column = a_staged[side][term * PITCH + i * SIDE + y];
            const quad_t row = b_staged[side][term * PITCH + j * SIDE + x];
            sums[4 * i + 0][j] = column.x * row + sums[4 * i + 0][j];
            sums[4 * i + 1][j] = column.y * row + sums[4 * i + 1][j];
            sums[4 * i + 2][j] = column.z * row + sums[4 * i + 2][j];
            sums[4 * i + 3][j] = column.w * row + sums[4 * i + 3][j];
        }
    }

    EACH(i, 4 * BLOCKS) EACH(j, BLOCKS) {
        const uint down = (i / 4 * SIDE + y) * 4 + i % 4, right = (j * SIDE + x) * 4;
        const REAL four[4] = {sums[i][j].x, sums[i][j].y, sums[i][j].z, sums[i][j].w};
        EACH(lane, 4) if (down < a.outer && right + lane < b.outer)
            finish(tile.first_row + down, tile.left + right + lane, four[lane]);
    }
    end_kernel();
}
