// Appended to a program's source, to ask the compiler about its types. An answer comes back as the
// required work-group sizes of three empty kernels, a byte in each: compilers keep only 16 bits of
// such a size, or refuse one that no device could run.
#define FERROCL_BYTE(name, value) \
    __kernel __attribute__((reqd_work_group_size(((value) & 255) + 1, 1, 1))) void name(void) {}
#define FERROCL_ANSWER(n, value)                             \
    enum { ferrocl_value_##n = (int)((value) & 0xffffff) };  \
    FERROCL_BYTE(ferrocl_probe_##n##_0, ferrocl_value_##n)      \
    FERROCL_BYTE(ferrocl_probe_##n##_1, ferrocl_value_##n >> 8) \
    FERROCL_BYTE(ferrocl_probe_##n##_2, ferrocl_value_##n >> 16)

// Programs redefine these to switch precision.
#undef half
#undef float
#undef double
#undef int

#define FERROCL_SAME(T, U) __builtin_types_compatible_p(T, U)

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define FERROCL_HALF(T) FERROCL_FAMILY(T, half, 49)
#else
#define FERROCL_HALF(T) (49 * FERROCL_SAME(T, half))
#endif

#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define FERROCL_DOUBLE(T) FERROCL_FAMILY(T, double, 61)
#else
#define FERROCL_DOUBLE(T) 0
#endif

#if __OPENCL_C_VERSION__ >= 200
#define FERROCL_ATOMIC(T)                                                   \
    (25 * FERROCL_SAME(T, atomic_int) + 31 * FERROCL_SAME(T, atomic_uint) + \
     55 * FERROCL_SAME(T, atomic_float))
#else
#define FERROCL_ATOMIC(T) 0
#endif

#define FERROCL_FAMILY(T, S, n)                                                                    \
    ((n) * FERROCL_SAME(T, S) + (n + 1) * FERROCL_SAME(T, S##2) + (n + 2) * FERROCL_SAME(T, S##3) + \
     (n + 3) * FERROCL_SAME(T, S##4) + (n + 4) * FERROCL_SAME(T, S##8) +                           \
     (n + 5) * FERROCL_SAME(T, S##16))

// T's place in the host's table of built-in types, counted from 1; or 0 if it is none of them.
#define FERROCL_BUILTIN(T)                                                                 \
    (FERROCL_FAMILY(T, char, 1) + FERROCL_SAME(T, signed char) +                           \
     FERROCL_FAMILY(T, uchar, 7) + 7 * FERROCL_SAME(T, bool) +                             \
     FERROCL_FAMILY(T, short, 13) + FERROCL_FAMILY(T, ushort, 19) +                        \
     FERROCL_FAMILY(T, int, 25) + FERROCL_FAMILY(T, uint, 31) +                            \
     FERROCL_FAMILY(T, long, 37) + FERROCL_FAMILY(T, ulong, 43) + FERROCL_HALF(T) +        \
     FERROCL_FAMILY(T, float, 55) + FERROCL_DOUBLE(T) + FERROCL_ATOMIC(T))
