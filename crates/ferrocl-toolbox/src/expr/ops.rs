//! Operators and comparisons.

use std::ops;

use super::Expr;
use crate::scalar::{Integer, Kind, Repr, Scalar, Value};

/// The template for `T`'s kind of number.
pub(super) const fn by_kind<T: Repr>(
    unsigned: &'static str,
    signed: &'static str,
    float: &'static str,
) -> &'static str {
    match T::TYPE.kind {
        Kind::Signed => signed,
        Kind::Float => float,
        _ => unsigned,
    }
}

/// Signed overflow is undefined in OpenCL C, so integers compute as unsigned.
macro_rules! wrapping {
    ($op:literal) => {{
        let integer = concat!("($W)$0 ", $op, " ($W)$1");
        by_kind::<T>(integer, integer, concat!("$0 ", $op, " $1"))
    }};
}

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
    ($bound:ident, $op:ident $method:ident, $assign:ident $assign_method:ident, $template:expr) => {
        number_on_the_left!($op $method: u8, u16, u32, u64, i8, i16, i32, i64);

        impl<T: $bound, R: Into<Expr<T>>> ops::$op<R> for Expr<T> {
            type Output = Self;

            fn $method(self, other: R) -> Self {
                self.binary($template, other)
            }
        }

        impl<T: $bound, R: Into<Expr<T>>> ops::$assign<R> for Expr<T> {
            fn $assign_method(&mut self, other: R) {
                *self = ops::$op::$method(*self, other);
            }
        }
    };
}

/// Integers and `bool`, which have bitwise operators.
pub trait Bitwise: Value {}
impl<T: Integer> Bitwise for T {}
impl Bitwise for bool {}

// Devices that evaluate both arms of `?:` must not see a divisor that traps.
const DIVIDE: [&str; 2] = [
    "$1 == 0 ? 0 : $0 / ($1 == 0 ? 1 : $1)",
    "$1 == 0 ? 0 : $1 == -1 ? ($T)-($W)$0 : $0 / ($1 == 0 || $1 == -1 ? 1 : $1)",
];
const REMAINDER: [&str; 2] = [
    "$1 == 0 ? $0 : $0 % ($1 == 0 ? 1 : $1)",
    "$1 == 0 ? $0 : $0 % ($1 == 0 || $1 == -1 ? 1 : $1)",
];

operator!(Scalar, Add add, AddAssign add_assign, wrapping!("+"));
operator!(Scalar, Sub sub, SubAssign sub_assign, wrapping!("-"));
operator!(Scalar, Mul mul, MulAssign mul_assign, wrapping!("*"));
operator!(Scalar, Div div, DivAssign div_assign, by_kind::<T>(DIVIDE[0], DIVIDE[1], "$0 / $1"));
operator!(Scalar, Rem rem, RemAssign rem_assign, by_kind::<T>(REMAINDER[0], REMAINDER[1], "fmod($0, $1)"));
operator!(Bitwise, BitAnd bitand, BitAndAssign bitand_assign, "$0 & $1");
operator!(Bitwise, BitOr bitor, BitOrAssign bitor_assign, "$0 | $1");
operator!(Bitwise, BitXor bitxor, BitXorAssign bitxor_assign, "$0 ^ $1");
operator!(Integer, Shl shl, ShlAssign shl_assign, "($W)$0 << ($1 & ($B - 1))");
operator!(Integer, Shr shr, ShrAssign shr_assign, "$0 >> ($1 & ($B - 1))");
number_on_the_left!(Add add: f32, f64);
number_on_the_left!(Sub sub: f32, f64);
number_on_the_left!(Mul mul: f32, f64);
number_on_the_left!(Div div: f32, f64);
number_on_the_left!(Rem rem: f32, f64);

impl<T: Scalar> ops::Neg for Expr<T> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(by_kind::<T>("-($W)$0", "-($W)$0", "-$0"))
    }
}

impl<T: Bitwise> ops::Not for Expr<T> {
    type Output = Self;

    fn not(self) -> Self {
        self.unary(if T::TYPE.kind == Kind::Bool { "!$0" } else { "~$0" })
    }
}

macro_rules! comparisons {
    ($($method:ident $op:literal)*) => {
        impl<T: Value> Expr<T> {$(
            #[doc = concat!("`self ", $op, " other`.")]
            pub fn $method(self, other: impl Into<Self>) -> Expr<bool> {
                self.binary(concat!("$0 ", $op, " $1"), other)
            }
        )*}
    };
}

comparisons!(eq "==" ne "!=" lt "<" le "<=" gt ">" ge ">=");
