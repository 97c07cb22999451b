//! Functions of each element, named as on Rust's numbers.

use ferrocl_ir::{Math, Op, Scalar};

use crate::array::Array;
use crate::{Float, Integer, Number, Operand, Tensor};

macro_rules! unary {
    ($result:ty; $($method:ident $op:expr, $doc:literal)*) => {$(
        #[doc = $doc]
        #[track_caller]
        pub fn $method(&self) -> $result {
            self.derive(stringify!($method), |a| a.unary($op))
        }
    )*};
}

macro_rules! binary {
    ($($method:ident $make:expr, $doc:literal)*) => {$(
        #[doc = $doc]
        #[track_caller]
        pub fn $method(&self, other: impl Operand<T>) -> Self {
            self.combine(stringify!($method), other, $make)
        }
    )*};
}

impl<T: Number> Tensor<T> {
    unary! { Self;
        abs Op::Abs, "The absolute value. The least signed integer wraps to itself."
    }

    binary! {
        minimum |a, b| a.extreme(Op::Min, b), "The lesser of each two, or NaN if either is."
        maximum |a, b| a.extreme(Op::Max, b), "The greater of each two, or NaN if either is."
        floor_divide Array::floor_divide, "The quotient, rounded down. For integers it is `/`."
    }

    /// -1, 0 or 1, or NaN for NaN. Unlike Rust's `signum`, it is 0 for a float's zeros.
    #[track_caller]
    pub fn sign(&self) -> Self {
        self.derive("sign", Array::sign)
    }

    /// The square.
    #[doc(alias = "square")]
    #[track_caller]
    pub fn pow2(&self) -> Self {
        self.derive("pow2", |a| a.power(2))
    }

    /// The nearest value from `low` to `high`, or NaN if any of the three is.
    #[doc(alias = "clip")]
    #[track_caller]
    pub fn clamp(&self, low: impl Operand<T>, high: impl Operand<T>) -> Self {
        self.combine3("clamp", (low, high), |a, low, high| {
            a.extreme(Op::Max, low)?.extreme(Op::Min, high)
        })
    }

    /// `self * factor + addend`, for floats with one rounding.
    #[track_caller]
    pub fn mul_add(&self, factor: impl Operand<T>, addend: impl Operand<T>) -> Self {
        self.combine3("mul_add", (factor, addend), |a, b, c| Array::apply(Op::MulAdd, &[a, b, c]))
    }
}

impl<T: Integer> Tensor<T> {
    /// This to a power, wrapping. Each exponent is another kernel.
    #[track_caller]
    pub fn pow(&self, exponent: u32) -> Self {
        self.derive("pow", |a| a.power(exponent))
    }
}

impl<T: Float> Tensor<T> {
    unary! { Self;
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
        round Op::Math(Math::RoundTiesEven), "The nearest integer. Unlike Rust's `round`, ties go to the even one."
        trunc Op::Math(Math::Trunc), "The integer part."
    }

    unary! { Tensor<bool>;
        is_nan Op::IsNan, "Where this is NaN."
        is_finite Op::IsFinite, "Where this is neither infinite nor NaN."
        is_infinite Op::IsInfinite, "Where this is an infinity of either sign."
        is_sign_negative Op::IsSignNegative, "Where the sign bit is set."
    }

    binary! {
        powf |a, b| a.binary(Op::Math(Math::Powf), b), "This to the power `other`."
        atan2 |a, b| a.binary(Op::Math(Math::Atan2), b), "The angle of the point (`other`, `self`), in radians."
        hypot |a, b| a.binary(Op::Math(Math::Hypot), b), "The distance of the point (`self`, `other`) from the origin."
        copysign |a, b| a.binary(Op::Math(Math::Copysign), b), "This magnitude with the sign of `other`."
        ln_add_exp Array::ln_add_exp, "`(self.exp() + other.exp()).ln()`, without its overflow."
        next_after Array::next_after, "The neighbouring number in the direction of `other`."
    }

    /// This to an integer power. Those from 0 to 4 are multiplications.
    #[track_caller]
    pub fn powi(&self, exponent: i32) -> Self {
        self.derive("powi", |a| match exponent {
            0..=4 => a.power(exponent as u32),
            _ => a.binary(Op::Powi, &a.filled(Scalar::I32, &[], exponent.into())?),
        })
    }
}
