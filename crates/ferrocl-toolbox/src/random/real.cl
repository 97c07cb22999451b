// From random bits to floats. Only addition, multiplication and `fma` round alike on every device,
// so the logarithm, root, sine and cosine are series and Newton steps made of those.

#if PRECISION

#if PRECISION > 24
#define real double
#define real2 double2
#define word_t ulong
#define as_real as_double
#define as_word as_ulong
#define REAL(literal) literal
#define FRACTION_BITS 52
#define LOG_TERMS 11
#define TRIG_TERMS 8
#define NEWTON_STEPS 4
#else
#define real float
#define real2 float2
#define word_t uint
#define as_real as_float
#define as_word as_uint
#define REAL(literal) literal##f
#define FRACTION_BITS 23
#define LOG_TERMS 5
#define TRIG_TERMS 4
#define NEWTON_STEPS 3
#endif

#define WORD_BITS (8 * (int)sizeof(word_t))
#define ONE_BITS as_word(REAL(1.0))

// The top `digits` bits as a fraction in [0, 1).
INLINE real unit_interval(word_t bits, int digits) {
    const real step = as_real(ONE_BITS - ((word_t)digits << FRACTION_BITS));
    return (real)(bits >> (WORD_BITS - digits)) * step;
}

#if NORMAL

INLINE real inverse_root(real x) {
    // Negating and halving the exponent field, less a bias that centres the error, is within 4%.
    real y = as_real(ONE_BITS / 2 * 3 - ((word_t)17 << (FRACTION_BITS - 8)) - as_word(x) / 2);
    const real half_x = REAL(0.5) * x;
    _Pragma("unroll") for (int step = 0; step < NEWTON_STEPS; step++)
        y *= fma(-half_x * y, y, REAL(1.5));
    return y;
}

constant real inverse_odds[] = {
    REAL(1.0),
    REAL(0.33333333333333333), REAL(0.2), REAL(0.14285714285714286), REAL(0.11111111111111111),
    REAL(0.090909090909090909), REAL(0.076923076923076923), REAL(0.066666666666666667),
    REAL(0.058823529411764706), REAL(0.052631578947368421), REAL(0.047619047619047619),
};

// -ln x for x in (0, 1], as x = m / 2^e with m near 1, and ln m = 2 atanh((m - 1) / (m + 1)).
INLINE real negated_log(real x) {
    const word_t halvings = (as_word(REAL(1.4142135623730950)) - as_word(x)) >> FRACTION_BITS;
    const real m = as_real(as_word(x) + (halvings << FRACTION_BITS)), sum = m + 1;
    real inverse = fma(REAL(-0.23902), sum, REAL(0.98508));
    _Pragma("unroll") for (int step = 0; step < NEWTON_STEPS - (PRECISION <= 24); step++)
        inverse *= fma(-sum, inverse, REAL(2.0));
    const real s = (m - 1) * inverse, square = s * s;
    real series = inverse_odds[LOG_TERMS - 1];
    _Pragma("unroll") for (int k = LOG_TERMS - 2; k >= 0; k--)
        series = fma(series, square, inverse_odds[k]);
    return fma((real)(int)halvings, REAL(0.69314718055994531), -2 * s * series);
}

// The Taylor coefficients of (cosine, sine) after their first terms: 1/2!, 1/3!, 1/4!, ... with signs.
constant real taylor[][2] = {
    {REAL(-0.5), REAL(-1.6666666666666667e-1)},
    {REAL(4.1666666666666667e-2), REAL(8.3333333333333333e-3)},
    {REAL(-1.3888888888888889e-3), REAL(-1.9841269841269841e-4)},
    {REAL(2.4801587301587302e-5), REAL(2.7557319223985891e-6)},
    {REAL(-2.7557319223985891e-7), REAL(-2.5052108385441719e-8)},
    {REAL(2.0876756987868099e-9), REAL(1.6059043836821615e-10)},
    {REAL(-1.1470745597729725e-11), REAL(-7.6471637318198165e-13)},
    {REAL(4.7794773323873853e-14), REAL(2.8114572543455208e-15)},
};

// A point on the unit circle: the top two bits count quarter turns, and the rest is an angle within
// an eighth of a turn either way.
INLINE real2 direction(word_t bits) {
    const real fraction = unit_interval(bits << 2, FRACTION_BITS + 1);
    const real angle = (fraction - REAL(0.5)) * REAL(1.5707963267948966), square = angle * angle;
    real cosine = taylor[TRIG_TERMS - 1][0], sine = taylor[TRIG_TERMS - 1][1];
    _Pragma("unroll") for (int k = TRIG_TERMS - 2; k >= 0; k--) {
        cosine = fma(cosine, square, taylor[k][0]);
        sine = fma(sine, square, taylor[k][1]);
    }
    cosine = fma(cosine, square, REAL(1.0));
    sine = fma(sine * square, angle, angle);
    const real2 point = bits >> (WORD_BITS - 2) & 1 ? (real2)(-sine, cosine) : (real2)(cosine, sine);
    return bits >> (WORD_BITS - 1) ? -point : point;
}

// The Box-Muller transform.
INLINE real2 normal_pair(word_t radius_bits, word_t angle_bits) {
    const real square = 2 * negated_log(1 - unit_interval(radius_bits, FRACTION_BITS + 1));
    return square * inverse_root(square) * direction(angle_bits);
}

#endif
#endif
