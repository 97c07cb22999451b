//! The number types that primitives compute with.

use std::fmt::Debug;

use bytemuck::Pod;
use ferrocl_core::types::{ClType, Half, Lanes, Vector};

pub(crate) use self::sealed::{Constant, Kind, Number, Real, Repr, Type};

mod sealed {
    use super::{Float, Integer, Lanes};

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Kind {
        Bool,
        Unsigned,
        Signed,
        Float,
        Pair,
    }

    /// A type as generated code sees it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Type {
        pub name: &'static str,
        pub kind: Kind,
        pub size: usize,
    }

    pub trait Repr: Copy + 'static {
        const TYPE: Type;
    }

    pub trait Constant: Repr {
        /// The bit pattern, in which a constant travels to a kernel.
        fn constant_bits(self) -> u64;
    }

    pub trait Number: Constant {
        /// The unsigned integer of the same size.
        type Bits: Integer;
        /// The narrower of `u32` and `u64` that holds `Bits`.
        type Word: Integer + Lanes<2>;
        /// The identities of `min` and `max`. For floats they are NaN, which both pass over.
        const MIN_IDENTITY: Self;
        const MAX_IDENTITY: Self;

        /// The number with the low bits of `bits` as its pattern.
        fn from_low_bits(bits: u64) -> Self;
        fn wrapping_sum(self, other: Self) -> Self;
    }

    pub trait Real: Copy {
        /// The narrower of `f32` and `f64` that holds it.
        type Real: Float;
        /// The bits of its significand.
        const PRECISION: usize;

        fn to_f64(self) -> f64;
        fn from_f64(value: f64) -> Self;
    }
}

impl Type {
    pub(crate) const fn bits(self) -> usize {
        self.size * 8
    }

    pub(crate) const fn unsigned_name(self) -> &'static str {
        match self.size {
            1 => "uchar",
            2 => "ushort",
            4 => "uint",
            _ => "ulong",
        }
    }
}

/// What an [`Expr`](crate::Expr) can stand for: a [`Scalar`] or a `bool`.
pub trait Value: Constant {}

/// An integer or float element. `f64` and [`Half`] need a device that computes with them.
pub trait Scalar: Value + Number + ClType + Pod + Default + PartialOrd + Debug {
    /// The type of its sums: 64 bits for an integer, `f32` for [`Half`], else itself.
    type Sum: Scalar;
}

/// A signed or unsigned [`Scalar`].
pub trait Integer: Scalar {}

/// A floating-point [`Scalar`].
pub trait Float: Scalar + Real {}

impl Value for bool {}

impl Repr for bool {
    const TYPE: Type = Type { name: "int", kind: Kind::Bool, size: 4 };
}

impl Constant for bool {
    fn constant_bits(self) -> u64 {
        self.into()
    }
}

/// Two words that are reduced or scanned as one value.
pub(crate) type Pair<W> = Vector<W, 2>;

impl<W: Integer + Lanes<2>> Repr for Pair<W> {
    const TYPE: Type = Type { name: Self::INFO.name, kind: Kind::Pair, size: size_of::<Self>() };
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
    ($($ty:ty: $class:ident $kind:ident, $sum:ty, $bits:ty, $word:ty, $min:expr, $max:expr;)*) => {$(
        impl Repr for $ty {
            const TYPE: Type =
                Type { name: Self::INFO.name, kind: Kind::$kind, size: size_of::<Self>() };
        }

        impl Constant for $ty {
            fn constant_bits(self) -> u64 {
                bytemuck::cast::<Self, $bits>(self).into()
            }
        }

        impl Number for $ty {
            type Bits = $bits;
            type Word = $word;
            const MIN_IDENTITY: Self = $min;
            const MAX_IDENTITY: Self = $max;

            fn from_low_bits(bits: u64) -> Self {
                bytemuck::cast(bits as $bits)
            }

            fn wrapping_sum(self, other: Self) -> Self {
                wrapping_sum!($class, self, other)
            }
        }

        impl Value for $ty {}
        impl $class for $ty {}
        impl Scalar for $ty {
            type Sum = $sum;
        }
    )*};
}

scalars! {
    u8: Integer Unsigned, u64, u8, u32, u8::MAX, 0;
    u16: Integer Unsigned, u64, u16, u32, u16::MAX, 0;
    u32: Integer Unsigned, u64, u32, u32, u32::MAX, 0;
    u64: Integer Unsigned, u64, u64, u64, u64::MAX, 0;
    i8: Integer Signed, i64, u8, u32, i8::MAX, i8::MIN;
    i16: Integer Signed, i64, u16, u32, i16::MAX, i16::MIN;
    i32: Integer Signed, i64, u32, u32, i32::MAX, i32::MIN;
    i64: Integer Signed, i64, u64, u64, i64::MAX, i64::MIN;
    Half: Float Float, f32, u16, u32, Half::from_bits(0x7e00), Half::from_bits(0x7e00);
    f32: Float Float, f32, u32, u32, f32::NAN, f32::NAN;
    f64: Float Float, f64, u64, u64, f64::NAN, f64::NAN;
}

macro_rules! reals {
    ($($ty:ty: $real:ty, $precision:literal, $narrow:expr;)*) => {$(
        impl Real for $ty {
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

reals! {
    Half: f32, 11, Half::from_f32;
    f32: f32, 24, f32::from;
    f64: f64, 53, f64::from;
}
