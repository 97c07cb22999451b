//! Vectors' operators, which work lane by lane as in OpenCL C. A scalar stands for every lane.

use std::array::from_fn;
use std::ops::*;

use super::{Lanes, Vector};

macro_rules! binary {
    ($($Op:ident $op:ident $Assign:ident $assign:ident $(for $($Left:ty)+)?;)+) => {$(
        impl<T: Lanes<N> + $Op<Output = T>, const N: usize> $Op for Vector<T, N> {
            type Output = Self;

            fn $op(self, other: Self) -> Self {
                Self::from_array(from_fn(|lane| self[lane].$op(other[lane])))
            }
        }

        impl<T: Lanes<N> + $Op<Output = T>, const N: usize> $Op<T> for Vector<T, N> {
            type Output = Self;

            fn $op(self, other: T) -> Self {
                self.$op(Self::splat(other))
            }
        }

        impl<T: Lanes<N>, const N: usize, Other> $Assign<Other> for Vector<T, N>
        where
            Self: $Op<Other, Output = Self>,
        {
            fn $assign(&mut self, other: Other) {
                *self = (*self).$op(other);
            }
        }

        $($(impl<const N: usize> $Op<Vector<$Left, N>> for $Left
        where
            $Left: Lanes<N>,
        {
            type Output = Vector<$Left, N>;

            fn $op(self, other: Self::Output) -> Self::Output {
                Vector::splat(self).$op(other)
            }
        })+)?
    )+};
}

binary! {
    Add add AddAssign add_assign for f32 f64;
    Sub sub SubAssign sub_assign for f32 f64;
    Mul mul MulAssign mul_assign for f32 f64;
    Div div DivAssign div_assign for f32 f64;
    Rem rem RemAssign rem_assign for f32 f64;
    BitAnd bitand BitAndAssign bitand_assign;
    BitOr bitor BitOrAssign bitor_assign;
    BitXor bitxor BitXorAssign bitxor_assign;
    Shl shl ShlAssign shl_assign;
    Shr shr ShrAssign shr_assign;
}

macro_rules! unary {
    ($($Op:ident $op:ident),+) => {$(
        impl<T: Lanes<N> + $Op<Output = T>, const N: usize> $Op for Vector<T, N> {
            type Output = Self;

            fn $op(self) -> Self {
                Self::from_array(self.to_array().map(T::$op))
            }
        }
    )+};
}

unary!(Neg neg, Not not);
