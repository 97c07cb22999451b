
// What the instructions of ptx.cl do, by NVIDIA's PTX manual, for a CPU. The lanes of a warp exchange
// their registers through local memory. Copies end at once, so a wait that is missing goes unseen.

// Unrolled, so many barriers would take minutes to compile.
#undef EACH
#define EACH(i, count) _Pragma("unroll 1") for (uint i = 0; i < count; i++)

#if ELEMENT_BYTES == 2
typedef uint8 registers_t;
#else
typedef double8 registers_t;
#endif
#define WARP_LOCALS local registers_t lanes[GROUP]

INLINE void start_copy(local void* to, global const stored_t* from, bool is_inside) {
    *(local uint4*)to = is_inside ? *(global const uint4*)from : (uint4)0;
}

#define end_batch() (void)0
#define wait_for_all_batches_but(count) (void)0

// Publishes a lane's registers, and gives those of its warp.
INLINE local const registers_t* exchange(local registers_t* lanes, registers_t own) {
    barrier(CLK_LOCAL_MEM_FENCE);
    lanes[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    return lanes + get_local_id(0) / 32 * 32;
}

#if ELEMENT_BYTES == 2
INLINE uint4 matrices_of(local const registers_t* rows, bool transposes) {
    const uint quad = get_local_id(0) % 32 / 4, pair = get_local_id(0) % 4 * 2;
    ushort halves[8];
    EACH(matrix, 4) EACH(s, 2)
        halves[2 * matrix + s] =
            ((local const ushort*)(rows + 8 * matrix + (transposes ? pair + s : quad)))[transposes ? quad : pair + s];
    return as_uint4(vload8(0, halves));
}

#define load_matrices(row, transposes) \
    matrices_of(exchange(lanes, (uint8)(*(local const uint4*)(row), (uint4)0)), transposes)
#endif

// A register has one double, or two halves.
#define PACKED (ELEMENT_BYTES == 2 ? 2 : 1)

INLINE total_t term_of(local const registers_t* warp, uint line, uint first_register, uint apart, uint term) {
    local const stored_t* const own = (local const stored_t*)(warp + 4 * line + term / PACKED % 4);
    return load(own, (first_register + term / PACKED / 4 * apart) * PACKED + term % PACKED);
}

INLINE void add_product(total_t* sums, local const registers_t* warp) {
    const uint row = get_local_id(0) % 32 / 4, column = get_local_id(0) % 4 * 2;
    EACH(s, 4) EACH(term, 8 * PACKED)
        sums[s] += term_of(warp, row, s / 2, 2, term) * term_of(warp, column + s % 2, 4, 1, term);
}

#define multiply(sums, a, b0, b1) add_product(sums, exchange(lanes, (registers_t)(a, b0, b1, 0, 0)))
