//! Functions of symbolic values, named as on Rust's numbers.

use ferrocl_ir::{Math, Op};

use super::Expr;
use crate::scalar::{Arithmetic, Float, Integer};

macro_rules! unary {
    ($result:ty; $($method:ident $op:expr, $doc:literal)*) => {$(
        #[doc = $doc]
        pub fn $method(self) -> $result {
            self.unary($op)
        }
    )*};
}

macro_rules! binary {
    ($($method:ident $op:expr, $doc:literal)*) => {$(
        #[doc = $doc]
        pub fn $method(self, other: impl Into<Self>) -> Self {
            self.binary($op, other)
        }
    )*};
}

/// Gives the functions of floats that expressions and tensors share to the two macros that define methods.
#[doc(hidden)]
#[macro_export]
macro_rules! float_functions {
    ($unary:ident, $binary:ident) => {
        $unary! { Self;
            sqrt Op::Math(Math::Sqrt), "The square root."
            cbrt Op::Math(Math::Cbrt), "The cube root."
            recip Op::Recip, "The reciprocal."
            exp Op::Math(Math::Exp), "e to this power."
            exp2 Op::Math(Math::Exp2), "2 to this power."
            exp_m1 Op::Math(Math::ExpM1), "e to this power, less 1; accurate near 0."
            ln Op::Math(Math::Ln), "The natural logarithm."
            ln_1p Op::Math(Math::Ln1p), "The natural logarithm of 1 plus this; accurate near 0."
            log2 Op::Math(Math::Log2), "The logarithm to base 2."
            log10 Op::Math(Math::Log10), "The logarithm to base 10."
            sin Op::Math(Math::Sin), "The sine of an angle in radians."
            cos Op::Math(Math::Cos), "The cosine of an angle in radians."
            tan Op::Math(Math::Tan), "The tangent of an angle in radians."
            asin Op::Math(Math::Asin), "The arcsine, in radians."
            acos Op::Math(Math::Acos), "The arccosine, in radians."
            atan Op::Math(Math::Atan), "The arctangent, in radians."
            sinh Op::Math(Math::Sinh), "The hyperbolic sine."
            cosh Op::Math(Math::Cosh), "The hyperbolic cosine."
            tanh Op::Math(Math::Tanh), "The hyperbolic tangent."
            asinh Op::Math(Math::Asinh), "The inverse hyperbolic sine."
            acosh Op::Math(Math::Acosh), "The inverse hyperbolic cosine."
            atanh Op::Math(Math::Atanh), "The inverse hyperbolic tangent."
            erf Op::Math(Math::Erf), "The error function."
            floor Op::Math(Math::Floor), "The greatest integer that is not above this."
            ceil Op::Math(Math::Ceil), "The least integer that is not below this."
            trunc Op::Math(Math::Trunc), "The integer part."
        }

        $binary! {
            powf Op::Math(Math::Powf), "This to the power `other`."
            atan2 Op::Math(Math::Atan2), "The angle of the point (`other`, `self`), in radians."
            hypot Op::Math(Math::Hypot), "The distance of the point (`self`, `other`) from the origin."
            copysign Op::Math(Math::Copysign), "This magnitude with the sign of `other`."
        }
    };
}

impl<T: Arithmetic> Expr<T> {
    binary! {
        min Op::Min, "The lesser of the two. If one is NaN, the other."
        max Op::Max, "The greater of the two. If one is NaN, the other."
    }

    unary! { Self;
        abs Op::Abs, "The absolute value. The least signed integer wraps to itself."
        signum Op::Signum, "The sign: -1, 0 or 1 for an integer; -1 or 1 for a float, or NaN for NaN."
    }

    /// The nearest value from `low` to `high`. NaN stays NaN.
    pub fn clamp(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        Self::apply(Op::Clamp, [self.term, low.into().term, high.into().term])
    }

    /// `self * factor + addend`, for floats with one rounding.
    pub fn mul_add(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        Self::apply(Op::MulAdd, [self.term, factor.into().term, addend.into().term])
    }
}

impl<T: Integer> Expr<T> {
    unary! { Expr<u32>;
        count_ones Op::CountOnes, "The number of set bits."
        leading_zeros Op::LeadingZeros, "The number of zeros above the highest set bit."
        trailing_zeros Op::TrailingZeros, "The number of zeros below the lowest set bit."
    }

    binary! {
        saturating_add Op::SaturatingAdd, "The sum, held to the type's range."
        saturating_sub Op::SaturatingSub, "The difference, held to the type's range."
        mul_high Op::MulHigh, "The upper half of the full product."
        rotate_left Op::RotateLeft, "The bits rotated left by `other` places."
        rotate_right Op::RotateRight, "The bits rotated right by `other` places."
    }
}

impl<T: Arithmetic<Lane: Float>> Expr<T> {
    float_functions!(unary, binary);

    unary! { Self;
        rsqrt Op::Math(Math::Rsqrt), "The reciprocal of the square root."
        round Op::Math(Math::Round), "The nearest integer, with ties away from zero."
        round_ties_even Op::Math(Math::RoundTiesEven), "The nearest integer, with ties to the even one."
        fract Op::Fract, "The fractional part, which has this number's sign."
    }
}

impl<T: Float> Expr<T> {
    unary! { Expr<bool>;
        is_nan Op::IsNan, "Whether this is NaN."
        is_finite Op::IsFinite, "Whether this is neither infinite nor NaN."
        is_infinite Op::IsInfinite, "Whether this is an infinity of either sign."
        is_sign_negative Op::IsSignNegative, "Whether the sign bit is set."
    }

    /// This to an integer power.
    pub fn powi(self, exponent: impl Into<Expr<i32>>) -> Self {
        Self::apply(Op::Powi, [self.term, exponent.into().term])
    }
}
