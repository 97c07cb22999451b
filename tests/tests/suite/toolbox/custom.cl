#include "ferrocl_group.h"

uint compose(uint first, uint then) {
    return (first >> 16) * (then >> 16) << 16 | ((first & 0xffff) * (then >> 16) + then) & 0xffff;
}

FERROCL_GROUP_FUNCTIONS(maps, uint, compose)
FERROCL_GROUP_FUNCTIONS(sum, ulong, FERROCL_ADD)

kernel void prefixes(global const uint* maps, global uint* out, local uint* scratch) {
    const size_t i = FERROCL_LOCAL_ID;
    out[3 * i] = maps_scan_exclusive(maps[i], 1 << 16, scratch);
    out[3 * i + 1] = maps_scan_inclusive(maps[i], scratch);
    out[3 * i + 2] = maps_reduce(maps[i], scratch);
}

kernel void sum_scaled(global const uint* x, ulong factor, ulong n, global ulong* partial) {
    local ulong scratch[8];
    const ulong sum = sum_reduce(get_global_id(0) < n ? factor * x[get_global_id(0)] : 0, scratch);
    if (get_local_id(0) == 0) partial[get_group_id(0)] = sum;
}

kernel void sum_partial(global const ulong* values, ulong n, global ulong* partial) {
    local ulong scratch[8];
    const ulong sum = sum_reduce(get_global_id(0) < n ? values[get_global_id(0)] : 0, scratch);
    if (get_local_id(0) == 0) partial[get_group_id(0)] = sum;
}

kernel void sum_along(global const ulong* values, ulong m, ulong n, global ulong* partial) {
    const size_t i = get_global_id(0), first = get_global_id(1);
    if (i >= m || get_local_id(1) != 0) return;
    ulong sum = 0;
    for (size_t j = first; j < first + get_local_size(1) && j < n; j++) sum += values[j * m + i];
    partial[get_group_id(1) * m + i] = sum;
}

// These have no length, and fold in place. They reduce along the last of one or two dimensions.
void fold_group(global ulong* acc, ulong value, local ulong* values) {
    const uint along = get_work_dim() - 1, m = along ? get_global_size(0) : 1;
    values[FERROCL_LOCAL_ID] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(along) != 0) return;
    const uint stride = along ? get_local_size(0) : 1;
    for (uint k = 1; k < get_local_size(along); k++) value += values[get_local_id(0) + k * stride];
    acc[get_group_id(along) * m + (along ? get_global_id(0) : 0)] = value;
}

#define PLACE (get_global_id(1) * get_global_size(0) + get_global_id(0))

kernel void start_in_place(global ulong* acc, global const uint* x) {
    local ulong values[16];
    fold_group(acc, x[PLACE], values);
}

kernel void fold_in_place(global ulong* acc) {
    local ulong values[16];
    fold_group(acc, acc[PLACE], values);
}
