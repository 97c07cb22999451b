// The delay keeps a launch running long enough for a command that overtakes it to show.
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void mix_in(global const uint* x, uint x_at, global uint* y, uint y_at,
                   uint len, uint salt, uint delay) {
    // Xorshift never reaches 0, which no compiler knows. NVIDIA's drops a loop that is only volatile.
    uint idle = 1;
    for (uint turn = 0; turn < delay; turn++) {
        idle ^= idle << 13;
        idle ^= idle >> 17;
        idle ^= idle << 5;
    }
    for (uint i = 0; i < len; i++) {
        y[y_at + i] = y[y_at + i] * 31 + x[x_at + i] + salt + (idle == 0);
    }
}
