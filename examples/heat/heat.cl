// One explicit step of the heat equation, for a cell that has all four neighbours.
kernel void diffuse(global const float* before, global float* after) {
    size_t i = get_global_id(1) * SIDE + get_global_id(0);
    float around = before[i - 1] + before[i + 1] + before[i - SIDE] + before[i + SIDE];
    after[i] = before[i] + RATE * (around - 4 * before[i]);
}
