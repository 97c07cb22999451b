#pragma OPENCL FP_CONTRACT OFF
#pragma clang diagnostic ignored "-Weverything"
kernel __attribute__((reqd_work_group_size(8, 1, 1)))
void sums(int v1, global const void* restrict buffer0, global void* restrict buffer1) {
    global const float* m0 = (global const float*)buffer0;
    global float* m1 = (global float*)buffer1;
    const int v2 = get_global_id(0);
    float m2 = 0.0f;
    for (int v5 = 0; v5 < v1; v5++) {
        const int v6 = v2 + v5;
        const float v8 = m2;
        const float v9 = m0[v6];
        const float v10 = v8 + v9;
        m2 = v10;
    }
    const float v11 = m2;
    m1[v2] = v11;
}
