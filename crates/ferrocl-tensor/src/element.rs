//! The types that a tensor can hold.

use std::borrow::Cow;

use ferrocl_core::types::Half;
use ferrocl_ir::Scalar as Type;
use ferrocl_kernel as kernel;

/// `bool`, an integer of 8 to 64 bits, [`Half`], `f32` or `f64`.
pub trait Element: kernel::Value + Default + PartialOrd + Send + Sync {
    /// What a buffer holds for it: `u8` for `bool`, and otherwise itself.
    type Stored: kernel::Scalar;
    /// The type of its sums and products: `u64` for an unsigned integer, `i64` for a signed one
    /// and for `bool`, and otherwise itself.
    type Summed: Number;

    #[doc(hidden)]
    const ELEMENT: Type;
    #[doc(hidden)]
    fn to_stored(elements: &[Self]) -> Cow<'_, [Self::Stored]>;
    #[doc(hidden)]
    fn from_stored(stored: Vec<Self::Stored>) -> Vec<Self>;
    #[doc(hidden)]
    fn pattern(self) -> u64;
}

/// An [`Element`] with arithmetic, which is any but `bool`.
pub trait Number: Element<Stored = Self> + kernel::Scalar {}

/// A signed or unsigned [`Number`].
pub trait Integer: Number + Bits + kernel::Integer {}

/// [`Half`], `f32` or `f64`. Halves are computed in `f32`, so they need no extension.
pub trait Float: Number + Element<Summed = Self> + kernel::Float {}

/// An [`Integer`] or `bool`, which have `&`, `|`, `^` and `!`.
pub trait Bits: Element {}

macro_rules! numbers {
    ($($ty:ty: $element:ident, $summed:ty, $($class:ident)+;)*) => {$(
        impl Element for $ty {
            type Stored = Self;
            type Summed = $summed;
            const ELEMENT: Type = Type::$element;

            fn to_stored(elements: &[Self]) -> Cow<'_, [Self]> {
                elements.into()
            }

            fn from_stored(stored: Vec<Self>) -> Vec<Self> {
                stored
            }

            fn pattern(self) -> u64 {
                kernel::scalar::Number::constant_bits(self)
            }
        }

        impl Number for $ty {}
        $(impl $class for $ty {})+
    )*};
}

numbers! {
    u8: U8, u64, Integer Bits;
    u16: U16, u64, Integer Bits;
    u32: U32, u64, Integer Bits;
    u64: U64, u64, Integer Bits;
    i8: I8, i64, Integer Bits;
    i16: I16, i64, Integer Bits;
    i32: I32, i64, Integer Bits;
    i64: I64, i64, Integer Bits;
    Half: F16, Half, Float;
    f32: F32, f32, Float;
    f64: F64, f64, Float;
}

impl Element for bool {
    type Stored = u8;
    type Summed = i64;
    const ELEMENT: Type = Type::Bool;

    fn to_stored(elements: &[Self]) -> Cow<'_, [u8]> {
        bytemuck::cast_slice(elements).into()
    }

    fn from_stored(stored: Vec<u8>) -> Vec<Self> {
        stored.into_iter().map(|byte| byte != 0).collect()
    }

    fn pattern(self) -> u64 {
        self.into()
    }
}

impl Bits for bool {}

/// The type that memory holds for an element.
pub(crate) fn stored_as(ty: Type) -> Type {
    match ty {
        Type::Bool => Type::U8,
        Type::F16 => Type::U16,
        _ => ty,
    }
}

/// The type that kernels compute an element in.
pub(crate) fn computed_as(ty: Type) -> Type {
    if ty == Type::F16 { Type::F32 } else { ty }
}

/// The bit pattern of the nearest element to `number`.
pub(crate) fn pattern_of(ty: Type, number: f64) -> u64 {
    match ty {
        Type::F16 => Half::from_f32(number as f32).pattern(),
        Type::F32 => (number as f32).pattern(),
        Type::F64 => number.pattern(),
        _ => {
            let (least, greatest) = ty.limits();
            (number as i128).clamp(least, greatest) as u64
        }
    }
}
