#pragma OPENCL FP_CONTRACT OFF
#pragma clang diagnostic ignored "-Weverything"
kernel __attribute__((reqd_work_group_size(8, 1, 1)))
void sums(ulong v0, ulong v1, global const void* restrict buffer0, global void* restrict buffer1, global uint* reports, uint report) {
    global const float* m0 = (global const float*)buffer0;
    global float* m1 = (global float*)buffer1;
    uint failed = 0;
    ulong seen0 = 0, seen1 = 0, seen2 = 0;
    local uint group_failed;
    uint leaving = 0, waiting_exit = 0;
    if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0) group_failed = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (leaving) goto phase1;
    const ulong v2 = get_global_id(0);
    float m2 = 0.0f;
    const ulong v13 = 0ul + 1ul;
    const ulong v14 = v1 - 1ul;
    const ulong v15 = (ulong)0ul;
    const ulong v17 = (ulong)v14;
    const ulong v18 = v17 - v15;
    const int v22 = v18 < 2147483648ul;
    const ulong v23 = v2 + 0ul;
    const ulong v24 = v2 + v13;
    const ulong v25 = v2 + v14;
    const ulong v26 = v24 - v23;
    const ulong v27 = v26 + 2147483648ul;
    const ulong v28 = v26 * v18;
    const ulong v29 = v23 + v28;
    const int v30 = v27 < 4294967296ul;
    const int v31 = v22 & v30;
    const int v32 = v29 == v25;
    const int v33 = v31 & v32;
    const int v34 = v23 < v0;
    const int v35 = v33 & v34;
    const int v36 = v25 < v0;
    const int v37 = v35 & v36;
    const int v38 = v0 < 4611686018427387904ul;
    const int v39 = v37 & v38;
    if (v39) {
        for (ulong v5 = 0ul; v5 < v1; v5++) {
            const ulong v6 = v2 + v5;
            const int v7 = v6 < v0;
            const float v8 = m2;
            const float v9 = m0[v6];
            const float v10 = v8 + v9;
            m2 = v10;
        }
    } else {
        for (ulong v5 = 0ul; v5 < v1; v5++) {
            const ulong v6 = v2 + v5;
            const int v7 = v6 < v0;
            if (!v7) { failed = 1; seen0 = as_ulong(v6); goto phase1; }
            const float v8 = m2;
            const float v9 = m0[v6];
            const float v10 = v8 + v9;
            m2 = v10;
        }
    }
    phase1:;
    if (failed) atomic_xchg(&group_failed, 1u);
    barrier(CLK_LOCAL_MEM_FENCE);
    leaving = group_failed;
    barrier(CLK_LOCAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (leaving) goto done;
    const float v11 = m2;
    m1[v2] = v11;
    done:
    if (failed && atomic_cmpxchg(reports + report, 0u, failed) == 0) {
        reports[report + 1] = seen0, reports[report + 2] = seen0 >> 32;
        reports[report + 3] = seen1, reports[report + 4] = seen1 >> 32;
        reports[report + 5] = seen2, reports[report + 6] = seen2 >> 32;
    }
}
