#pragma OPENCL FP_CONTRACT OFF
#pragma clang diagnostic ignored "-Weverything"
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct __attribute__((aligned(8))) { double f0; char2 f1; } Type0;
static __attribute__((always_inline, unused)) int parts(Type0 v0, char2* result1) {
    const double v1 = v0.f0;
    const char2 v2 = v0.f1;
    const int v3 = v1 != v1 ? 0 : v1 >= (double)2147483647 ? 2147483647 : v1 <= (double)((int)-2147483647l - 1) ? ((int)-2147483647l - 1) : (int)v1;
    const char2 v4 = (char2)((char)((uint)v2.s0 * (uint)v2.s0), (char)((uint)v2.s1 * (uint)v2.s1));
    *result1 = v4;
    return v3;
}
