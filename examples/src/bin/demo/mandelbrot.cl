// Fused multiply-adds would round differently from the host's check.
#pragma OPENCL FP_CONTRACT OFF

kernel void escape_times(float left, float top, float step, uint limit, global uint* times) {
    size_t column = get_global_id(0), row = get_global_id(1);
    float cx = left + step * column, cy = top + step * row;
    float x = 0, y = 0;
    uint time = 0;
    for (; time < limit && x * x + y * y <= 4; time++) {
        float next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
    }
    times[row * get_global_size(0) + column] = time;
}
