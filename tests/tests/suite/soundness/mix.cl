// The delay keeps a launch running long enough for a command that overtakes it to show.
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void mix_in(global const uint* x, uint x_at, global uint* y, uint y_at,
                   uint len, uint salt, uint delay) {
    for (volatile uint idle = 0; idle < delay; idle++) {}
    for (uint i = 0; i < len; i++) {
        y[y_at + i] = y[y_at + i] * 31 + x[x_at + i] + salt;
    }
}
