// Sub-groups of one work-item, for a compiler that has none.
#define cl_khr_subgroups 1
#define __opencl_c_subgroups 1
#define get_sub_group_size() 1u
#define get_max_sub_group_size() 1u
#define get_sub_group_local_id() 0u
#define get_num_sub_groups() (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2))
#define get_enqueued_num_sub_groups() get_num_sub_groups()
#define get_sub_group_id() \
    (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0))
#define sub_group_barrier(...) (void)0
#define sub_group_all(x) ((x) != 0)
#define sub_group_any(x) ((x) != 0)
#define sub_group_broadcast(x, lane) (x)
#define sub_group_reduce_add(x) (x)
#define sub_group_reduce_min(x) (x)
#define sub_group_reduce_max(x) (x)
#define sub_group_scan_inclusive_add(x) (x)
#define sub_group_scan_inclusive_min(x) (x)
#define sub_group_scan_inclusive_max(x) (x)
#define sub_group_scan_exclusive_add(x) ((__typeof__(x))0)
