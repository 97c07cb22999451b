//! Operators, comparisons and conversions. All of them broadcast.

use std::ops;

use ferrocl_core::types::Half;
use ferrocl_ir::Op;

use crate::array::Array;
use crate::{Bits, Element, Integer, Number, Operand, Tensor};

macro_rules! operator {
    ($bound:ident [$($left:ty),*], $symbol:literal $op:ident $method:ident $assign:ident $assign_method:ident, $make:expr) => {
        impl<T: $bound, R: Operand<T>> ops::$op<R> for &Tensor<T> {
            type Output = Tensor<T>;

            #[track_caller]
            fn $method(self, other: R) -> Tensor<T> {
                self.combine($symbol, other, $make)
            }
        }

        impl<T: $bound, R: Operand<T>> ops::$op<R> for Tensor<T> {
            type Output = Self;

            #[track_caller]
            fn $method(self, other: R) -> Self {
                ops::$op::$method(&self, other)
            }
        }

        /// Gives the variable a new tensor. Clones of the old one keep their value.
        impl<T: $bound, R: Operand<T>> ops::$assign<R> for Tensor<T> {
            #[track_caller]
            fn $assign_method(&mut self, other: R) {
                *self = ops::$op::$method(&*self, other);
            }
        }

        $(
            operator!(number $left, Tensor<$left>, $op $method);
            operator!(number $left, &Tensor<$left>, $op $method);
        )*
    };
    (number $left:ty, $right:ty, $op:ident $method:ident) => {
        impl ops::$op<$right> for $left {
            type Output = Tensor<$left>;

            #[track_caller]
            fn $method(self, other: $right) -> Tensor<$left> {
                ops::$op::$method(Tensor::<$left>::carrying(self.carried(&other.array)), other)
            }
        }
    };
    (Number, $($rest:tt)*) => {
        operator!(Number [u8, u16, u32, u64, i8, i16, i32, i64, Half, f32, f64], $($rest)*);
    };
    ($bound:ident, $($rest:tt)*) => {
        operator!($bound [u8, u16, u32, u64, i8, i16, i32, i64], $($rest)*);
    };
}

operator!(Number, "+" Add add AddAssign add_assign, |a, b| a.binary(Op::Add, b));
operator!(Number, "-" Sub sub SubAssign sub_assign, |a, b| a.binary(Op::Sub, b));
operator!(Number, "*" Mul mul MulAssign mul_assign, |a, b| a.binary(Op::Mul, b));
operator!(Number, "/" Div div DivAssign div_assign, Array::divide);
operator!(Number, "%" Rem rem RemAssign rem_assign, Array::remainder);
operator!(Bits, "&" BitAnd bitand BitAndAssign bitand_assign, |a, b| a.binary(Op::And, b));
operator!(Bits, "|" BitOr bitor BitOrAssign bitor_assign, |a, b| a.binary(Op::Or, b));
operator!(Bits, "^" BitXor bitxor BitXorAssign bitxor_assign, |a, b| a.binary(Op::Xor, b));
operator!(Integer, "<<" Shl shl ShlAssign shl_assign, |a, b| a.shift(Op::Shl, b));
operator!(Integer, ">>" Shr shr ShrAssign shr_assign, |a, b| a.shift(Op::Shr, b));

macro_rules! unary_operator {
    ($bound:ident, $symbol:literal $op:ident $method:ident: $($ty:ty),*) => {$(
        impl<T: $bound> ops::$op for $ty {
            type Output = Tensor<T>;

            #[track_caller]
            fn $method(self) -> Tensor<T> {
                self.derive($symbol, |a| a.unary(Op::$op))
            }
        }
    )*};
}

unary_operator!(Number, "-" Neg neg: Tensor<T>, &Tensor<T>);
unary_operator!(Bits, "!" Not not: Tensor<T>, &Tensor<T>);

macro_rules! comparisons {
    ($($method:ident $symbol:literal $alias:literal $make:expr;)*) => {$(
        #[doc = concat!("Where `self ", $symbol, " other`.")]
        #[doc(alias = $alias)]
        #[track_caller]
        pub fn $method(&self, other: impl Operand<T>) -> Tensor<bool> {
            self.combine(stringify!($method), other, $make)
        }
    )*};
}

impl<T: Element> Tensor<T> {
    comparisons! {
        eq "==" "equal" |a, b| a.binary(Op::Eq, b);
        ne "!=" "not_equal" |a, b| a.binary(Op::Ne, b);
        lt "<" "less" |a, b| a.binary(Op::Lt, b);
        le "<=" "less_equal" |a, b| a.binary(Op::Le, b);
        gt ">" "greater" |a, b| b.binary(Op::Lt, a);
        ge ">=" "greater_equal" |a, b| b.binary(Op::Le, a);
    }

    /// Each element as another type, by the rules of Rust's `as`: integers wrap, and a float rounds
    /// toward zero and saturates, with NaN giving 0. Any number but 0 is true.
    #[doc(alias = "astype")]
    #[track_caller]
    pub fn cast<U: Element>(&self) -> Tensor<U> {
        self.derive("cast", |a| a.cast(U::ELEMENT))
    }
}

impl Tensor<bool> {
    /// `if_true` where this holds, and `if_false` elsewhere.
    #[doc(alias = "where")]
    #[track_caller]
    pub fn select<T: Element>(
        &self,
        if_true: impl Operand<T>,
        if_false: impl Operand<T>,
    ) -> Tensor<T> {
        self.combine3("select", (if_true, if_false), Array::select)
    }
}
