__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void sample(read_only image2d_t image, sampler_t sampler, global float* out) {
    *out = read_imagef(image, sampler, (float2)(1.25f, 0.5f)).x;
}
