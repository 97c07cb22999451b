kernel void add(global uint* numbers, uint amount) {
    numbers[get_global_id(0)] += amount;
}

kernel void saxpy(float a, global const float* x, global float* y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}

kernel void move(global const uint* from, global uint* to) {
    to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void add_from(global uint* numbers, ulong start, uint amount) {
    numbers[start + get_global_id(0)] += amount;
}

// Each work-item of a 4 x 3 x 2 box stores its global id as decimal digits.
kernel void ids(global uint* out) {
    size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    size_t place = x - get_global_offset(0) + 4 * (y - get_global_offset(1))
        + 12 * (z - get_global_offset(2));
    out[place] = 100 * x + 10 * y + z;
}

kernel void reverse_groups(global uint* numbers, local uint* scratch) {
    scratch[get_local_id(0)] = numbers[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    numbers[get_global_id(0)] = scratch[get_local_size(0) - 1 - get_local_id(0)];
}

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void in_fours(global uint* out) {
    out[get_global_id(0)] = get_local_size(0);
}

kernel void or_default(global const uint* maybe, global uint* out) {
    *out = maybe ? *maybe : 42;
}

kernel void look_up(constant uint* table, global uint* out) {
    *out = table[1];
}

kernel void follow(global const ulong* address, uint value) {
    *(global uint*)*address = value;
}
