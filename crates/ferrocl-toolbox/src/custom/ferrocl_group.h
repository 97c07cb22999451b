// Work-group reduce and scan in OpenCL C 1.2, for groups of any size and shape.
//
//     FERROCL_GROUP_FUNCTIONS(sum, float, FERROCL_ADD)
//
// defines these, where `scratch` holds one element for each work-item of the group:
//
//     float sum_reduce(float value, local float* scratch);
//     float sum_scan_inclusive(float value, local float* scratch);
//     float sum_scan_exclusive(float value, float identity, local float* scratch);
//
// Every work-item of the group must reach the call, and each gets its result. `scratch` is free
// again on return. The operator is a function or macro of two values; it must be associative and
// need not commute. Values are combined in the order of the linear local id.

#ifndef FERROCL_GROUP_H
#define FERROCL_GROUP_H

#define FERROCL_ADD(a, b) ((a) + (b))

#define FERROCL_GROUP_SIZE (get_local_size(0) * get_local_size(1) * get_local_size(2))
#define FERROCL_LOCAL_ID \
    ((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0))

// Reads local memory that is overwritten after the next barrier. Without `volatile`, PoCL 7 may
// read it again there instead of keeping the value.
#define FERROCL_READ(type, place) (*(volatile local const type*)&(place))

// Leaves the inclusive scan of the group's values in `scratch`, visible to the whole group.
#define FERROCL_SCAN_INTO(type, combine, value, id, size, scratch)                               \
    do {                                                                                         \
        type ferrocl_through = (value);                                                          \
        (scratch)[id] = ferrocl_through;                                                         \
        barrier(CLK_LOCAL_MEM_FENCE);                                                            \
        for (uint ferrocl_step = 1; ferrocl_step < (size); ferrocl_step *= 2) {                  \
            if ((id) >= ferrocl_step) {                                                          \
                const type ferrocl_earlier = FERROCL_READ(type, (scratch)[(id) - ferrocl_step]); \
                ferrocl_through = combine(ferrocl_earlier, ferrocl_through);                     \
            }                                                                                    \
            barrier(CLK_LOCAL_MEM_FENCE);                                                        \
            (scratch)[id] = ferrocl_through;                                                     \
            barrier(CLK_LOCAL_MEM_FENCE);                                                        \
        }                                                                                        \
    } while (0)

#define FERROCL_GROUP_FUNCTIONS(name, type, combine)                                         \
    type name##_scan_at(type value, uint position, local type* scratch) {                    \
        const uint id = FERROCL_LOCAL_ID, size = FERROCL_GROUP_SIZE;                         \
        FERROCL_SCAN_INTO(type, combine, value, id, size, scratch);                          \
        const type result = FERROCL_READ(type, scratch[position]);                           \
        barrier(CLK_LOCAL_MEM_FENCE);                                                        \
        return result;                                                                       \
    }                                                                                        \
    type name##_reduce(type value, local type* scratch) {                                    \
        return name##_scan_at(value, FERROCL_GROUP_SIZE - 1, scratch);                       \
    }                                                                                        \
    type name##_scan_inclusive(type value, local type* scratch) {                            \
        return name##_scan_at(value, FERROCL_LOCAL_ID, scratch);                             \
    }                                                                                        \
    type name##_scan_exclusive(type value, type identity, local type* scratch) {             \
        const uint id = FERROCL_LOCAL_ID;                                                    \
        const type before = name##_scan_at(value, id ? id - 1 : 0, scratch);                 \
        return id ? before : identity;                                                       \
    }

#endif
