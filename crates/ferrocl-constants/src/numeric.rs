//! The constants that are plain numbers, named as in C without `CL_`.

macro_rules! numbers {
    ($($name:ident: $type:ty = $value:expr, $doc:literal;)*) => {
        $(#[doc = $doc] pub const $name: $type = $value;)*

        /// The C name of each, with its value as near as an `f64` comes.
        pub const ALL: &[(&str, f64)] = &[$((concat!("CL_", stringify!($name)), $name as f64)),*];
    };
}

numbers! {
    CHAR_BIT: u32 = i8::BITS, "The bits in a `char`.";
    CHAR_MAX: i8 = i8::MAX, "The largest `char`.";
    CHAR_MIN: i8 = i8::MIN, "The smallest `char`.";
    SCHAR_MAX: i8 = i8::MAX, "The largest `signed char`.";
    SCHAR_MIN: i8 = i8::MIN, "The smallest `signed char`.";
    UCHAR_MAX: u8 = u8::MAX, "The largest `uchar`.";
    SHRT_MAX: i16 = i16::MAX, "The largest `short`.";
    SHRT_MIN: i16 = i16::MIN, "The smallest `short`.";
    USHRT_MAX: u16 = u16::MAX, "The largest `ushort`.";
    INT_MAX: i32 = i32::MAX, "The largest `int`.";
    INT_MIN: i32 = i32::MIN, "The smallest `int`.";
    UINT_MAX: u32 = u32::MAX, "The largest `uint`.";
    LONG_MAX: i64 = i64::MAX, "The largest `long`.";
    LONG_MIN: i64 = i64::MIN, "The smallest `long`.";
    ULONG_MAX: u64 = u64::MAX, "The largest `ulong`.";
    FLT_DIG: u32 = f32::DIGITS, "The decimal digits that a `float` keeps.";
    FLT_MANT_DIG: u32 = f32::MANTISSA_DIGITS, "The bits in the significand of a `float`.";
    FLT_MAX_10_EXP: i32 = f32::MAX_10_EXP, "The largest power of ten in a `float`.";
    FLT_MAX_EXP: i32 = f32::MAX_EXP, "One more than the largest exponent of a `float`.";
    FLT_MIN_10_EXP: i32 = f32::MIN_10_EXP, "The smallest power of ten in a normal `float`.";
    FLT_MIN_EXP: i32 = f32::MIN_EXP, "One more than the smallest exponent of a normal `float`.";
    FLT_RADIX: u32 = f32::RADIX, "The base of a `float`.";
    FLT_MAX: f32 = f32::MAX, "The largest finite `float`.";
    FLT_MIN: f32 = f32::MIN_POSITIVE, "The smallest positive normal `float`.";
    FLT_EPSILON: f32 = f32::EPSILON, "The step from 1 to the next `float`.";
    DBL_DIG: u32 = f64::DIGITS, "The decimal digits that a `double` keeps.";
    DBL_MANT_DIG: u32 = f64::MANTISSA_DIGITS, "The bits in the significand of a `double`.";
    DBL_MAX_10_EXP: i32 = f64::MAX_10_EXP, "The largest power of ten in a `double`.";
    DBL_MAX_EXP: i32 = f64::MAX_EXP, "One more than the largest exponent of a `double`.";
    DBL_MIN_10_EXP: i32 = f64::MIN_10_EXP, "The smallest power of ten in a normal `double`.";
    DBL_MIN_EXP: i32 = f64::MIN_EXP, "One more than the smallest exponent of a normal `double`.";
    DBL_RADIX: u32 = f64::RADIX, "The base of a `double`.";
    DBL_MAX: f64 = f64::MAX, "The largest finite `double`.";
    DBL_MIN: f64 = f64::MIN_POSITIVE, "The smallest positive normal `double`.";
    DBL_EPSILON: f64 = f64::EPSILON, "The step from 1 to the next `double`.";
    M_E: f64 = core::f64::consts::E, "Euler's number as a `double`.";
    M_LOG2E: f64 = core::f64::consts::LOG2_E, "log₂ e as a `double`.";
    M_LOG10E: f64 = core::f64::consts::LOG10_E, "log₁₀ e as a `double`.";
    M_LN2: f64 = core::f64::consts::LN_2, "ln 2 as a `double`.";
    M_LN10: f64 = core::f64::consts::LN_10, "ln 10 as a `double`.";
    M_PI: f64 = core::f64::consts::PI, "π as a `double`.";
    M_PI_2: f64 = core::f64::consts::FRAC_PI_2, "π/2 as a `double`.";
    M_PI_4: f64 = core::f64::consts::FRAC_PI_4, "π/4 as a `double`.";
    M_1_PI: f64 = core::f64::consts::FRAC_1_PI, "1/π as a `double`.";
    M_2_PI: f64 = core::f64::consts::FRAC_2_PI, "2/π as a `double`.";
    M_2_SQRTPI: f64 = core::f64::consts::FRAC_2_SQRT_PI, "2/√π as a `double`.";
    M_SQRT2: f64 = core::f64::consts::SQRT_2, "√2 as a `double`.";
    M_SQRT1_2: f64 = core::f64::consts::FRAC_1_SQRT_2, "1/√2 as a `double`.";
    M_E_F: f32 = core::f32::consts::E, "Euler's number as a `float`.";
    M_LOG2E_F: f32 = core::f32::consts::LOG2_E, "log₂ e as a `float`.";
    M_LOG10E_F: f32 = core::f32::consts::LOG10_E, "log₁₀ e as a `float`.";
    M_LN2_F: f32 = core::f32::consts::LN_2, "ln 2 as a `float`.";
    M_LN10_F: f32 = core::f32::consts::LN_10, "ln 10 as a `float`.";
    M_PI_F: f32 = core::f32::consts::PI, "π as a `float`.";
    M_PI_2_F: f32 = core::f32::consts::FRAC_PI_2, "π/2 as a `float`.";
    M_PI_4_F: f32 = core::f32::consts::FRAC_PI_4, "π/4 as a `float`.";
    M_1_PI_F: f32 = core::f32::consts::FRAC_1_PI, "1/π as a `float`.";
    M_2_PI_F: f32 = core::f32::consts::FRAC_2_PI, "2/π as a `float`.";
    M_2_SQRTPI_F: f32 = core::f32::consts::FRAC_2_SQRT_PI, "2/√π as a `float`.";
    M_SQRT2_F: f32 = core::f32::consts::SQRT_2, "√2 as a `float`.";
    M_SQRT1_2_F: f32 = core::f32::consts::FRAC_1_SQRT_2, "1/√2 as a `float`.";
    NAN: f32 = f32::NAN, "Not a number.";
    INFINITY: f32 = f32::INFINITY, "Positive infinity.";
    HUGE_VALF: f32 = f32::INFINITY, "What an overflowing `float` becomes.";
    HUGE_VAL: f64 = f64::INFINITY, "What an overflowing `double` becomes.";
    MAXFLOAT: f32 = f32::MAX, "Another name for the largest finite `float`.";
    VERSION_MAJOR_BITS: u32 = 10, "The bits of a packed version's major number.";
    VERSION_MINOR_BITS: u32 = 10, "The bits of its minor number.";
    VERSION_PATCH_BITS: u32 = 12, "The bits of its patch number.";
    NAME_VERSION_MAX_NAME_SIZE: usize = 64, "The bytes of a versioned name, with its NUL.";
    UUID_SIZE: usize = 16, "The bytes of a device's or driver's UUID.";
    LUID_SIZE: usize = 8, "The bytes of a Windows adapter id.";
}
