// Built with REAL, a scalar type, and VECTOR, the device's own width of it.
//
// The chains do not depend on each other, so they keep the pipelines full. Their seeds and `one`
// come from the host, so the compiler can neither merge nor skip them.
kernel void arithmetic(global const REAL* seeds, REAL one, global REAL* sums) {
    VECTOR chains[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        chains[i] = ((global const VECTOR*)seeds)[i] + (REAL)(get_global_id(0) % 16);
#pragma unroll 8
    for (int step = 0; step < STEPS; step++)
#pragma unroll
        for (int i = 0; i < CHAINS; i++)
            chains[i] = chains[i] * one + one;

    union { VECTOR whole; REAL lanes[sizeof(VECTOR) / sizeof(REAL)]; } total = { chains[0] };
    for (int i = 1; i < CHAINS; i++)
        total.whole += chains[i];
    REAL sum = 0;
    for (uint lane = 0; lane < sizeof(VECTOR) / sizeof(REAL); lane++)
        sum += total.lanes[lane];
    sums[get_global_id(0)] = sum;
}
