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

macro_rules! operations {
    ($($method:ident $op:expr, $doc:literal)*) => {
        binary! { $($method |a, b| a.binary($op, b), $doc)* }
    };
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
    ferrocl_kernel::float_functions!(unary, operations);

    unary! { Self;
        round Op::Math(Math::RoundTiesEven), "The nearest integer. Unlike Rust's `round`, ties go to the even one."
    }

    unary! { Tensor<bool>;
        is_nan Op::IsNan, "Where this is NaN."
        is_finite Op::IsFinite, "Where this is neither infinite nor NaN."
        is_infinite Op::IsInfinite, "Where this is an infinity of either sign."
        is_sign_negative Op::IsSignNegative, "Where the sign bit is set."
    }

    binary! {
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
