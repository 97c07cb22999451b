constant sampler_t EDGE = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// One direction of a separable blur. `weights` has 2 * radius + 1 elements.
kernel void blur(read_only image2d_t in, write_only image2d_t out,
                 global const float* weights, int radius, int2 direction) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    for (int i = -radius; i <= radius; i++)
        sum += weights[i + radius] * read_imagef(in, EDGE, at + i * direction);
    write_imagef(out, at, sum);
}
