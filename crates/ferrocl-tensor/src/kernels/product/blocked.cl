
// For CPUs. One work-item packs DEPTH terms of B into panels of two vectors' width, and passes each
// six rows of A over them. Twelve vectors of sums, two of B and one of A fill sixteen registers.

typedef PASTE(REAL, LANES) vector_t;

#define PANEL (2 * LANES)
#define PANELS (TILE_COLUMNS / PANEL)
// A keeps its order when it is packed.
#define a_packed_at(line, term) a_packed[A_ALONG_K ? (line) * DEPTH + (term) : 6 * (term) + (line)]

// Copies `terms` terms of `width` lines to rows of `width`. Lines past the last become zeros.
INLINE void pack(local REAL* packed, global const stored_t* data, Operand x, index_t first_line,
                 index_t width, index_t first_term, index_t terms) {
    const index_t first = position_in(x, first_line, first_term);
    if (first_line + width > x.outer) {
        for (index_t term = 0; term < terms; term++)
            for (index_t line = 0; line < width; line++)
                packed[term * width + line] = load_or_zero(data, x, first_line + line, first_term + term);
    } else if (width == 1 && x.depth_stride == 1) {
        for (index_t term = 0; term < terms; term++) packed[term] = load(data, first + term);
    } else if (x.outer_stride == 1) {
        for (index_t term = 0; term < terms; term++)
            #pragma unroll
            for (index_t line = 0; line < width; line++)
                packed[term * width + line] = load(data, first + term * x.depth_stride + line);
    } else {
        for (index_t term = 0; term < terms; term++)
            #pragma unroll
            for (index_t line = 0; line < width; line++)
                packed[term * width + line] = load(data, first + term * x.depth_stride + line * x.outer_stride);
    }
}

KERNEL tensor_product(PRODUCT_PARAMS) {
    START_PRODUCT;
    local vector_t sums[TILE_ROWS][2 * PANELS], b_packed[PANELS][2 * DEPTH];
    local REAL a_packed[6 * DEPTH];
    const index_t rows = min(a.outer, (index_t)TILE_ROWS), columns = min(b.outer, (index_t)TILE_COLUMNS);
    const index_t panels = (columns + PANEL - 1) / PANEL;

    for (index_t done = 0; done < tile.terms; done += DEPTH) {
        const index_t terms = min(tile.terms - done, (index_t)DEPTH);
        for (index_t panel = 0; panel < panels; panel++)
            pack((local REAL*)b_packed[panel], b_data, b, panel * PANEL, PANEL, done, terms);
        for (index_t row = 0; row < rows; row += 6) {
            if (A_ALONG_K)
                for (index_t i = 0; i < 6; i++) pack(&a_packed_at(i, 0), a_data, a, row + i, 1, done, terms);
            else
                pack(a_packed, a_data, a, row, 6, done, terms);
            for (index_t panel = 0; panel < panels; panel++) {
                vector_t left[6], right[6];
                EACH(i, 6) left[i] = right[i] = 0;
                #pragma unroll 4
                for (index_t term = 0; term < terms; term++) {
                    const vector_t b_left = b_packed[panel][2 * term], b_right = b_packed[panel][2 * term + 1];
                    EACH(i, 6) {
                        const vector_t factor = a_packed_at(i, term);
                        left[i] = factor * b_left + left[i];
                        right[i] = factor * b_right + right[i];
                    }
                }
                EACH(i, 6) {
                    local vector_t* at = &sums[row + i][2 * panel];
                    at[0] = done ? at[0] + left[i] : left[i];
                    at[1] = done ? at[1] + right[i] : right[i];
                }
            }
        }
    }

    for (index_t row = 0; row < rows; row++)
        for (index_t column = 0; column < columns; column++)
            finish(tile.first_row + row, tile.left + column, ((local REAL*)sums[row])[column]);
    end_kernel();
}
