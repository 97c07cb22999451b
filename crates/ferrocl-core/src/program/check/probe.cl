// Appended to a program's source, to ask the compiler about its types.
//
// Some drivers print a line to standard error when a compilation fails. So nothing here is applied to a
// type that it might not suit: FERROCL_PICK first swaps such a type for a harmless one.

// An answer comes back as the required work-group sizes of empty kernels, a byte in each: compilers
// keep only 16 bits of such a size, or refuse one that no device could run.
#define FERROCL_BYTE(name, value) \
    __kernel __attribute__((reqd_work_group_size(((value) & 255) + 1, 1, 1))) void name(void) {}

// Programs redefine these to switch precision.
#undef half
#undef float
#undef double
#undef int

#define FERROCL_SAME(T, U) __builtin_types_compatible_p(T, U)
#define FERROCL_PICK(condition, T, U) __typeof__(*__builtin_choose_expr(condition, (T*)0, (U*)0))
// T without qualifiers, or a pointer if it is an array.
#define FERROCL_DECAY(T) __typeof__((0, *(T*)0))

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

#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_device_enqueue)
#define FERROCL_IS_QUEUE(T) FERROCL_SAME(T, queue_t)
#else
#define FERROCL_IS_QUEUE(T) 0
#endif

typedef char ferrocl_chars[1];

// For the typedef t, defines t_is_struct, t_is_array, t_has_elements (an array or a vector), t_element
// and t_number. The last is as FERROCL_BUILTIN, with a pointer as the unsigned integer of its size.
// The classes are GCC's: 5 is a pointer, 12 a struct, 13 a union and 14 an array.
#define FERROCL_DESCRIBE(t)                                                                           \
    enum { t##_builtin = FERROCL_BUILTIN(t) };                                                        \
    typedef FERROCL_PICK(t##_builtin, char, t) t##_other;                                             \
    enum {                                                                                            \
        t##_class = __builtin_classify_type(*(t##_other*)0),                                          \
        t##_is_struct = t##_class == 12 || t##_class == 13,                                           \
        t##_is_array =                                                                                \
            t##_class == 14 || (t##_class == 5 && !FERROCL_SAME(t##_other, FERROCL_DECAY(t##_other))), \
        t##_has_elements = t##_is_array || (t##_builtin != 0 && t##_builtin % 6 != 1),                \
        t##_number = t##_class == 5 && !t##_is_array ? (sizeof(t) == 8 ? 43 : 31) : t##_builtin       \
    };                                                                                                \
    typedef FERROCL_PICK(t##_has_elements, t, ferrocl_chars) t##_indexed;                             \
    typedef __typeof__((*(t##_indexed*)0)[0]) t##_element;

#define FERROCL_ELEMENT(t, of) \
    typedef FERROCL_PICK(of##_is_array, of##_element, of) t; FERROCL_DESCRIBE(t)

// Describes T as t_all, and as t what is left of it without up to three array dimensions.
#define FERROCL_POINTEE(t, T)                                         \
    typedef FERROCL_PICK(FERROCL_SAME(T, void), char, T) t##_all;     \
    FERROCL_DESCRIBE(t##_all) FERROCL_ELEMENT(t##_less_one, t##_all)  \
    FERROCL_ELEMENT(t##_less_two, t##_less_one) FERROCL_ELEMENT(t, t##_less_two)

// A chain of facts. f_failed is the number of the first that is not as expected, and f_found its value.
#define FERROCL_FACT(f, before, number, value, expected)                                     \
    enum {                                                                                   \
        f##_value = (int)(value),                                                            \
        f##_failed = before##_failed ? before##_failed : f##_value != expected ? number : 0, \
        f##_found = before##_failed ? before##_found : f##_value                             \
    };
enum { ferrocl_start_failed = 0, ferrocl_start_found = 0 };
