// The kernels of `rust.rs`, with no checks. The host defines TILE, FIRST_STATE and ROUND_WORDS.
#pragma OPENCL FP_CONTRACT OFF

#define IN(type) global const type* restrict
#define OUT(type) global type* restrict
#define ITEM(n) const int i = get_global_id(0); if (i >= n) return
#define CELL(n) const int column = get_global_id(0), row = get_global_id(1); if (row >= n || column >= n) return

kernel void saxpy(int n, float a, IN(float) x, OUT(float) y) {
    ITEM(n);
    y[i] += a * x[i];
}

kernel void stencil(int n, IN(float) plate, OUT(float) next) {
    CELL(n);
    const float around = plate[max(row - 1, 0) * n + column] + plate[min(row + 1, n - 1) * n + column]
                       + plate[row * n + max(column - 1, 0)] + plate[row * n + min(column + 1, n - 1)];
    next[row * n + column] = 0.2f * (plate[row * n + column] + around);
}

kernel void sparse_product(int n, IN(uint) starts, IN(uint) columns, IN(float) values, IN(float) x, OUT(float) y) {
    ITEM(n);
    float sum = 0;
    for (int k = starts[i], end = starts[i + 1]; k < end; k++) sum += values[k] * x[columns[k]];
    y[i] = sum;
}

kernel void naive_product(int n, IN(float) a, IN(float) b, OUT(float) c) {
    CELL(n);
    float sum = 0;
    for (int k = 0; k < n; k++) sum = fma(a[row * n + k], b[k * n + column], sum);
    c[row * n + column] = sum;
}

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void tiled_product(int n, IN(float) a, IN(float) b, OUT(float) c) {
    local float left[TILE][TILE], right[TILE][TILE];
    const int column = get_global_id(0), row = get_global_id(1), x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        right[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) sum = fma(left[y][k], right[k][x], sum);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && column < n) c[row * n + column] = sum;
}

typedef struct __attribute__((aligned(16))) { float x, y, z, mass; } Body;

kernel void n_body(int n, IN(Body) bodies, OUT(float) pull) {
    ITEM(n);
    const Body own = bodies[i];
    float sum_x = 0, sum_y = 0, sum_z = 0;
    for (int k = 0; k < n; k++) {
        const Body other = bodies[k];
        const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
        const float square = x * x + y * y + z * z + 0.01f, scale = other.mass / (square * sqrt(square));
        sum_x += x * scale, sum_y += y * scale, sum_z += z * scale;
    }
    pull[3 * i] = sum_x, pull[3 * i + 1] = sum_y, pull[3 * i + 2] = sum_z;
}

kernel void transpose(int n, IN(float) matrix, OUT(float) out) {
    CELL(n);
    out[row * n + column] = matrix[column * n + row];
}

kernel void mandelbrot(int n, float step, uint most, OUT(uint) turns) {
    CELL(n);
    const float re = column * step - 2.0f, im = row * step - 1.25f;
    float x = 0, y = 0;
    uint turn = 0;
    for (; turn < most && x * x + y * y <= 4.0f; turn++) {
        const float next = x * x - y * y + re;
        y = 2.0f * x * y + im, x = next;
    }
    turns[row * n + column] = turn;
}

kernel void histogram(int n, IN(uint) keys, OUT(uint) counts) {
    ITEM(n);
    atomic_inc(&counts[keys[i]]);
}

kernel void life(int n, IN(uchar) cells, OUT(uchar) next) {
    CELL(n);
    const int rows[] = {row > 0 ? row - 1 : n - 1, row, row + 1 < n ? row + 1 : 0};
    const int columns[] = {column > 0 ? column - 1 : n - 1, column, column + 1 < n ? column + 1 : 0};
    uchar alive = 0;
    for (int down = 0; down < 3; down++)
        for (int right = 0; right < 3; right++) alive += cells[rows[down] * n + columns[right]];
    next[row * n + column] = alive == 3 || (alive == 4 && cells[row * n + column] == 1);
}

kernel void search(int n, IN(uchar) text, IN(uchar) pattern, int len, OUT(uchar) found) {
    ITEM(n);
    int same = 0;
    if (i + len <= n)
        while (same < len && text[i + same] == pattern[same]) same++;
    found[i] = same == len;
}

constant uint first_state[] = {FIRST_STATE}, round_words[] = {ROUND_WORDS};
#define RIGHT(x, by) rotate(x, 32u - by)

kernel void sha256(int n, IN(uint) blocks, OUT(uint) digests) {
    ITEM(n);
    uint w[16];
    for (int k = 0; k < 16; k++) w[k] = blocks[16 * i + k];
    uint a = first_state[0], b = first_state[1], c = first_state[2], d = first_state[3];
    uint e = first_state[4], f = first_state[5], g = first_state[6], h = first_state[7];
#pragma unroll
    for (int round = 0; round < 64; round++) {
        if (round >= 16) {
            const uint x = w[(round + 1) % 16], y = w[(round + 14) % 16];
            w[round % 16] += (RIGHT(x, 7) ^ RIGHT(x, 18) ^ x >> 3) + w[(round + 9) % 16] + (RIGHT(y, 17) ^ RIGHT(y, 19) ^ y >> 10);
        }
        const uint first = h + (RIGHT(e, 6) ^ RIGHT(e, 11) ^ RIGHT(e, 25)) + ((e & f) ^ (~e & g)) + round_words[round] + w[round % 16];
        const uint second = (RIGHT(a, 2) ^ RIGHT(a, 13) ^ RIGHT(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
    }
    const uint state[] = {a, b, c, d, e, f, g, h};
    for (int k = 0; k < 8; k++) digests[8 * i + k] = state[k] + first_state[k];
}
