
// The instructions of NVIDIA's that tensor_cores.cl uses.

// Their form for tests needs local memory.
#define WARP_LOCALS
#define address_of(pointer) ((uint)(size_t)(pointer))

// Starts to copy 16 aligned bytes, or zeros if `is_inside` does not hold.
INLINE void start_copy(local void* to, global const stored_t* from, bool is_inside) {
    asm volatile("{ .reg .pred zeros; setp.eq.u32 zeros, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, zeros; }"
                 :: "r"(address_of(to)), "l"((ulong)from), "r"((uint)is_inside) : "memory");
}

#define end_batch() asm volatile("cp.async.commit_group;" ::: "memory")
#define wait_for_all_batches_but(count) asm volatile("cp.async.wait_group %0;" :: "n"(count) : "memory")

// Four matrices of 8 x 8 halves. Each lane names one row, and gets two neighbours of each matrix.
INLINE uint4 load_matrices(local const void* row, bool transposes) {
    uint x, y, z, w;
    if (transposes)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(address_of(row)) : "memory");
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(address_of(row)) : "memory");
    return (uint4)(x, y, z, w);
}

// Adds a warp's product of 16 lines of A and 8 of B.
#if ELEMENT_BYTES == 2
#define multiply(sums, a, b0, b1) \
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]) \
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1))
#else
#define multiply(sums, a, b0, b1) \
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3]) \
        : "d"(a.x), "d"(a.y), "d"(a.z), "d"(a.w), "d"(b0), "d"(b1))
#endif
