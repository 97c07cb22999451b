// The includer defines SALT. A new value makes a program that no cache has seen.

kernel void affine(uint a, uint b, global const uint* x, global uint* y) {
    size_t i = get_global_id(0);
    y[i] = a * x[i] + b;
}

// Keeps the device busy without using its memory bus.
kernel void churn(uint rounds, global uint* y) {
    size_t i = get_global_id(0);
    uint state = i;
    for (uint round = 0; round < rounds; round++) {
        state = (state ^ (state >> 15)) * 0x2c1b3c6du + 1;
    }
    y[i] = state;
}

// Gives the compiler as much to do as a small real program does.
kernel void diffuse(int width, int height, global const float* from, global float* to) {
    int x = get_global_id(0), y = get_global_id(1);
    float total = 0, weights = 0;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            float weight = exp(-hypot((float)dx, (float)dy));
            total += weight * from[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
            weights += weight;
        }
    }
    to[y * width + x] = as_float(as_uint(total / weights) ^ SALT);
}
