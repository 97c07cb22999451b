//! Functions of symbolic values, named as on Rust's numbers.

use super::Expr;
use super::ops::by_kind;
use crate::scalar::{Float, Integer, Scalar};

macro_rules! unary {
    ($result:ty; $($method:ident $template:literal $doc:literal)*) => {$(
        #[doc = $doc]
        pub fn $method(self) -> $result {
            self.unary($template)
        }
    )*};
}

macro_rules! binary {
    ($($method:ident $template:literal $doc:literal)*) => {$(
        #[doc = $doc]
        pub fn $method(self, other: impl Into<Self>) -> Self {
            self.binary($template, other)
        }
    )*};
}

impl<T: Scalar> Expr<T> {
    /// The lesser of the two. If one is NaN, the other.
    pub fn min(self, other: impl Into<Self>) -> Self {
        let integer = "$1 < $0 ? $1 : $0";
        self.binary(by_kind::<T>(integer, integer, "(($1 < $0) | ($0 != $0)) ? $1 : $0"), other)
    }

    /// The greater of the two. If one is NaN, the other.
    pub fn max(self, other: impl Into<Self>) -> Self {
        let integer = "$1 > $0 ? $1 : $0";
        self.binary(by_kind::<T>(integer, integer, "(($1 > $0) | ($0 != $0)) ? $1 : $0"), other)
    }

    /// The nearest value from `low` to `high`. NaN stays NaN.
    pub fn clamp(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        Self::apply(
            "$0 < $1 ? $1 : $0 > $2 ? $2 : $0",
            [self.term, low.into().term, high.into().term],
        )
    }

    /// The absolute value. The least signed integer wraps to itself.
    pub fn abs(self) -> Self {
        self.unary(by_kind::<T>("$0", "$0 < 0 ? ($T)-($W)$0 : $0", "fabs($0)"))
    }

    /// The sign: -1, 0 or 1 for an integer; -1 or 1 for a float, or NaN for NaN.
    pub fn signum(self) -> Self {
        self.unary(by_kind::<T>(
            "$0 != 0",
            "($0 > 0) - ($0 < 0)",
            "$0 != $0 ? $0 : copysign(($T)1, $0)",
        ))
    }

    /// `self * factor + addend`, for floats with one rounding.
    pub fn mul_add(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        let integer = "($W)$0 * ($W)$1 + ($W)$2";
        let template = by_kind::<T>(integer, integer, "fma($0, $1, $2)");
        Self::apply(template, [self.term, factor.into().term, addend.into().term])
    }
}

impl<T: Integer> Expr<T> {
    unary! { Expr<u32>;
        count_ones "popcount(($U)$0)" "The number of set bits."
        leading_zeros "clz(($U)$0)" "The number of zeros above the highest set bit."
        trailing_zeros "popcount(($U)(~($W)$0 & (($W)$0 - 1)))" "The number of zeros below the lowest set bit."
    }

    binary! {
        saturating_add "add_sat($0, $1)" "The sum, held to the type's range."
        saturating_sub "sub_sat($0, $1)" "The difference, held to the type's range."
        mul_high "mul_hi($0, $1)" "The upper half of the full product."
        rotate_left "rotate(($U)$0, ($U)($1 & ($B - 1)))" "The bits rotated left by `other` places."
        rotate_right "rotate(($U)$0, ($U)(-($W)$1 & ($B - 1)))" "The bits rotated right by `other` places."
    }
}

impl<T: Float> Expr<T> {
    unary! { Self;
        sqrt "sqrt($0)" "The square root."
        rsqrt "rsqrt($0)" "The reciprocal of the square root."
        cbrt "cbrt($0)" "The cube root."
        recip "($T)1 / $0" "The reciprocal."
        exp "exp($0)" "e to this power."
        exp2 "exp2($0)" "2 to this power."
        exp_m1 "expm1($0)" "e to this power, less 1; accurate near 0."
        ln "log($0)" "The natural logarithm."
        ln_1p "log1p($0)" "The natural logarithm of 1 plus this; accurate near 0."
        log2 "log2($0)" "The logarithm to base 2."
        log10 "log10($0)" "The logarithm to base 10."
        sin "sin($0)" "The sine of an angle in radians."
        cos "cos($0)" "The cosine of an angle in radians."
        tan "tan($0)" "The tangent of an angle in radians."
        asin "asin($0)" "The arcsine, in radians."
        acos "acos($0)" "The arccosine, in radians."
        atan "atan($0)" "The arctangent, in radians."
        sinh "sinh($0)" "The hyperbolic sine."
        cosh "cosh($0)" "The hyperbolic cosine."
        tanh "tanh($0)" "The hyperbolic tangent."
        asinh "asinh($0)" "The inverse hyperbolic sine."
        acosh "acosh($0)" "The inverse hyperbolic cosine."
        atanh "atanh($0)" "The inverse hyperbolic tangent."
        erf "erf($0)" "The error function."
        floor "floor($0)" "The greatest integer that is not above this."
        ceil "ceil($0)" "The least integer that is not below this."
        round "round($0)" "The nearest integer, with ties away from zero."
        round_ties_even "rint($0)" "The nearest integer, with ties to the even one."
        trunc "trunc($0)" "The integer part."
        fract "$0 - trunc($0)" "The fractional part, which has this number's sign."
    }

    unary! { Expr<bool>;
        is_nan "$0 != $0" "Whether this is NaN."
        is_finite "isfinite($0) != 0" "Whether this is neither infinite nor NaN."
        is_infinite "isinf($0) != 0" "Whether this is an infinity of either sign."
        is_sign_negative "as_$U($0) >> ($B - 1)" "Whether the sign bit is set."
    }

    binary! {
        powf "pow($0, $1)" "This to the power `other`."
        atan2 "atan2($0, $1)" "The angle of the point (`other`, `self`), in radians."
        hypot "hypot($0, $1)" "The distance of the point (`self`, `other`) from the origin."
        copysign "copysign($0, $1)" "This magnitude with the sign of `other`."
    }

    /// This to an integer power.
    pub fn powi(self, exponent: impl Into<Expr<i32>>) -> Self {
        Self::apply("pown($0, $1)", [self.term, exponent.into().term])
    }
}
