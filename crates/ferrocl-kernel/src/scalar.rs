//! The number types that expressions compute with.
#![allow(missing_docs)] // The items that have none serve the crates above this one, and are hidden.

use std::fmt::Debug;

use bytemuck::Pod;
use ferrocl_core::types::{ClType, Half, Lanes, Vector};
use ferrocl_ir as ir;

use crate::Expr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Unsigned,
    Signed,
    Float,
    Vector,
}

/// A type whose kind is known at compile time.
#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub kind: Kind,
    /// The scalar that it or each of its lanes is.
    pub(crate) lane: ir::Scalar,
}

impl Type {
    /// The bits of a scalar.
    pub const fn bits(self) -> usize {
        self.lane.bits() as usize
    }
}

pub trait Repr: Copy + 'static {
    const TYPE: Type;

    /// The value as a constant of the closure that is being traced.
    fn to_expr(self) -> Expr<Self>;
}

pub trait Number: Repr {
    /// The unsigned integer of the same size.
    type Bits: Integer;
    /// The narrower of `u32` and `u64` that holds `Bits`.
    type Word: Integer + Lanes<2>;
    /// The identities of `min` and `max`. For floats they are NaN, which both pass over.
    const MIN_IDENTITY: Self;
    const MAX_IDENTITY: Self;

    /// The bit pattern, in which a constant travels to a kernel.
    fn constant_bits(self) -> u64;
    /// The number with the low bits of `bits` as its pattern.
    fn from_low_bits(bits: u64) -> Self;
    fn wrapping_sum(self, other: Self) -> Self;
}

/// What serves as a constant wherever an [`Expr`] is wanted: a [`Scalar`], a vector or a `bool`.
/// A struct becomes one with [`Expr::constant`].
pub trait Value: Repr {}

/// What an [`Expr`] has arithmetic for: a [`Scalar`], or a vector, lane by lane.
pub trait Arithmetic: Value + ClType + Pod + Default {
    /// The scalar that it or each of its lanes is.
    type Lane: Scalar;
}

/// An integer or float element. `f64` and [`Half`] need a device that computes with them.
pub trait Scalar: Arithmetic<Lane = Self> + Number + PartialOrd + Debug {
    /// The type of its sums: 64 bits for an integer, `f32` for [`Half`], else itself.
    type Sum: Scalar;
}

/// A signed or unsigned [`Scalar`].
pub trait Integer: Scalar {}

/// A floating-point [`Scalar`]. For `f32` and `f64` alone there is [`Real`](crate::Real).
pub trait Float: Scalar {
    /// The narrower of `f32` and `f64` that holds it.
    #[doc(hidden)]
    type Real: Float;
    /// The bits of its significand.
    #[doc(hidden)]
    const PRECISION: usize;

    /// The same number as an `f64`.
    fn to_f64(self) -> f64;
    /// The nearest number of this type.
    fn from_f64(value: f64) -> Self;
}

impl Value for bool {}

impl Repr for bool {
    const TYPE: Type = Type { kind: Kind::Bool, lane: ir::Scalar::Bool };

    fn to_expr(self) -> Expr<Self> {
        Expr::of_bits(self.into())
    }
}

/// Two words that are reduced or scanned as one value.
pub type Pair<W> = Vector<W, 2>;

impl<T: Scalar + Lanes<N>, const N: usize> Repr for Vector<T, N> {
    const TYPE: Type = Type { kind: Kind::Vector, lane: T::TYPE.lane };

    fn to_expr(self) -> Expr<Self> {
        Expr::from_array(self.to_array())
    }
}

impl<T: Scalar + Lanes<N>, const N: usize> Value for Vector<T, N> {}

impl<T: Scalar + Lanes<N>, const N: usize> Arithmetic for Vector<T, N> {
    type Lane = T;
}

macro_rules! wrapping_sum {
    (Integer, $a:ident, $b:ident) => {
        $a.wrapping_add($b)
    };
    (Float, $a:ident, $b:ident) => {
        Self::from_f64($a.to_f64() + $b.to_f64())
    };
}

macro_rules! scalars {
    ($($ty:ty: $class:ident $kind:ident $lane:ident, $sum:ty, $bits:ty, $word:ty, $min:expr, $max:expr;)*) => {$(
        impl Repr for $ty {
            const TYPE: Type = Type { kind: Kind::$kind, lane: ir::Scalar::$lane };

            fn to_expr(self) -> Expr<Self> {
                Expr::of_bits(self.constant_bits())
            }
        }

        impl Number for $ty {
            type Bits = $bits;
            type Word = $word;
            const MIN_IDENTITY: Self = $min;
            const MAX_IDENTITY: Self = $max;

            fn constant_bits(self) -> u64 {
                bytemuck::cast::<Self, $bits>(self).into()
            }

            fn from_low_bits(bits: u64) -> Self {
                bytemuck::cast(bits as $bits)
            }

            fn wrapping_sum(self, other: Self) -> Self {
                wrapping_sum!($class, self, other)
            }
        }

        impl Value for $ty {}
        impl Arithmetic for $ty {
            type Lane = Self;
        }
        impl Scalar for $ty {
            type Sum = $sum;
        }
    )*};
}

scalars! {
    u8: Integer Unsigned U8, u64, u8, u32, u8::MAX, 0;
    u16: Integer Unsigned U16, u64, u16, u32, u16::MAX, 0;
    u32: Integer Unsigned U32, u64, u32, u32, u32::MAX, 0;
    u64: Integer Unsigned U64, u64, u64, u64, u64::MAX, 0;
    i8: Integer Signed I8, i64, u8, u32, i8::MAX, i8::MIN;
    i16: Integer Signed I16, i64, u16, u32, i16::MAX, i16::MIN;
    i32: Integer Signed I32, i64, u32, u32, i32::MAX, i32::MIN;
    i64: Integer Signed I64, i64, u64, u64, i64::MAX, i64::MIN;
    Half: Float Float F16, f32, u16, u32, Half::from_bits(0x7e00), Half::from_bits(0x7e00);
    f32: Float Float F32, f32, u32, u32, f32::NAN, f32::NAN;
    f64: Float Float F64, f64, u64, u64, f64::NAN, f64::NAN;
}

impl Integer for u8 {}
impl Integer for u16 {}
impl Integer for u32 {}
impl Integer for u64 {}
impl Integer for i8 {}
impl Integer for i16 {}
impl Integer for i32 {}
impl Integer for i64 {}

macro_rules! floats {
    ($($ty:ty: $real:ty, $precision:literal, $narrow:expr;)*) => {$(
        impl Float for $ty {
            type Real = $real;
            const PRECISION: usize = $precision;

            fn to_f64(self) -> f64 {
                <$real>::from(self).into()
            }

            fn from_f64(value: f64) -> Self {
                $narrow(value as $real)
            }
        }
    )*};
}

floats! {
    Half: f32, 11, Half::from_f32;
    f32: f32, 24, f32::from;
    f64: f64, 53, f64::from;
}
