//! Operators and comparisons.

use std::ops;

use ferrocl_ir::Op;

use super::Expr;
use super::tape::{self, Node};
use crate::scalar::{Arithmetic, Integer, Kind, Value};

macro_rules! number_on_the_left {
    ($op:ident $method:ident: $($ty:ty),*) => {$(
        impl ops::$op<Expr<$ty>> for $ty {
            type Output = Expr<$ty>;

            fn $method(self, other: Expr<$ty>) -> Expr<$ty> {
                ops::$op::$method(Expr::from(self), other)
            }
        }
    )*};
}

macro_rules! operator {
    ($bound:ident, $op:ident $method:ident, $assign:ident $assign_method:ident, $operation:expr) => {
        number_on_the_left!($op $method: u8, u16, u32, u64, i8, i16, i32, i64);

        impl<T: $bound, R: Into<Expr<T>>> ops::$op<R> for Expr<T> {
            type Output = Self;

            fn $method(self, other: R) -> Self {
                self.binary($operation, other)
            }
        }

        impl<T: $bound, R: Into<Expr<T>>> ops::$assign<R> for Expr<T> {
            fn $assign_method(&mut self, other: R) {
                *self = ops::$op::$method(*self, other);
            }
        }
    };
}

/// Integers, their vectors and `bool`, which have bitwise operators.
pub trait Bitwise: Value {}
impl<T: Arithmetic<Lane: Integer>> Bitwise for T {}
impl Bitwise for bool {}

operator!(Arithmetic, Add add, AddAssign add_assign, Op::Add);
operator!(Arithmetic, Sub sub, SubAssign sub_assign, Op::Sub);
operator!(Arithmetic, Mul mul, MulAssign mul_assign, Op::Mul);
operator!(Arithmetic, Div div, DivAssign div_assign, Op::TotalDiv);
operator!(Arithmetic, Rem rem, RemAssign rem_assign, Op::TotalRem);
operator!(Bitwise, BitAnd bitand, BitAndAssign bitand_assign, Op::And);
operator!(Bitwise, BitOr bitor, BitOrAssign bitor_assign, Op::Or);
operator!(Bitwise, BitXor bitxor, BitXorAssign bitxor_assign, Op::Xor);
operator!(Integer, Shl shl, ShlAssign shl_assign, Op::Shl);
operator!(Integer, Shr shr, ShrAssign shr_assign, Op::Shr);
number_on_the_left!(Add add: f32, f64);
number_on_the_left!(Sub sub: f32, f64);
number_on_the_left!(Mul mul: f32, f64);
number_on_the_left!(Div div: f32, f64);
number_on_the_left!(Rem rem: f32, f64);

impl<T: Arithmetic> ops::Neg for Expr<T> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(Op::Neg)
    }
}

impl<T: Bitwise> ops::Not for Expr<T> {
    type Output = Self;

    fn not(self) -> Self {
        self.unary(Op::Not)
    }
}

impl<T: Copy> Expr<T> {
    /// `self == other`, for vectors and structs in all their lanes and fields.
    pub fn eq(self, other: impl Into<Self>) -> Expr<bool> {
        Expr::of(tape::record([self.term, other.into().term], |[a, b]| Node::Equal(a, b)))
    }

    /// `self != other`, for vectors and structs in any lane or field.
    pub fn ne(self, other: impl Into<Self>) -> Expr<bool> {
        !self.eq(other)
    }
}

/// A [`Value`] bound lets generic code compare, so vectors are refused when it is instantiated.
const fn has_an_order<T: Value>() {
    assert!(!matches!(T::TYPE.kind, Kind::Vector), "vectors have no order; compare their lanes");
}

impl<T: Value> Expr<T> {
    /// `self < other`, of scalars.
    pub fn lt(self, other: impl Into<Self>) -> Expr<bool> {
        const { has_an_order::<T>() };
        self.binary(Op::Lt, other)
    }

    /// `self <= other`, of scalars.
    pub fn le(self, other: impl Into<Self>) -> Expr<bool> {
        const { has_an_order::<T>() };
        self.binary(Op::Le, other)
    }

    /// `self > other`, of scalars.
    pub fn gt(self, other: impl Into<Self>) -> Expr<bool> {
        other.into().lt(self)
    }

    /// `self >= other`, of scalars.
    pub fn ge(self, other: impl Into<Self>) -> Expr<bool> {
        other.into().le(self)
    }
}
