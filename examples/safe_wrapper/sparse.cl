// A row's entries are those from starts[row] up to starts[row + 1].
kernel void multiply(global const ulong* starts, global const ulong* columns,
                     global const float* values, global const float* x, global float* y) {
    size_t row = get_global_id(0);
    float sum = 0;
    for (ulong i = starts[row]; i < starts[row + 1]; i++)
        sum += values[i] * x[columns[i]];
    y[row] = sum;
}
