float remainder_with_no_loop(float x, float y) {
    // `fmod` loops, and so uses up the turns that some devices allow a kernel.
    const uint a = as_uint(x) & 0x7fffffff, b = as_uint(y) & 0x7fffffff;
    if (b == 0 || a >= 0x7f800000 || b > 0x7f800000) return NAN;
    if (a < b) return x;
    const uint a_exponent = max(a >> 23, 1u), b_exponent = max(b >> 23, 1u);
    const ulong divisor = b - ((b_exponent - 1) << 23);
    ulong rest = a - ((a_exponent - 1) << 23);
    uint left = a_exponent - b_exponent;
#define DIVIDE_40_BITS rest = (rest << min(left, 40u)) % divisor; left -= min(left, 40u);
    DIVIDE_40_BITS DIVIDE_40_BITS DIVIDE_40_BITS DIVIDE_40_BITS
    DIVIDE_40_BITS DIVIDE_40_BITS DIVIDE_40_BITS
    const uint shift = min(clz((uint)rest) - 8, b_exponent - 1);
    const uint bits = rest == 0 ? 0 : ((uint)rest << shift) + ((b_exponent - 1 - shift) << 23);
    return as_float(bits | (as_uint(x) & 0x80000000));
}
