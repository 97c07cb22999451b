//! Code that is generic over numbers.

use std::fmt::Display;
use std::iter::{Product, Sum};
use std::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};

use crate::link::{Builtin, Operand, Rival, rivalled};
use crate::{Float, Scalar};

/// An integer of fixed width, `f32` or `f64`, with the operators that all of them have, and `min` and `max`.
pub trait Numeric:
    Scalar
    + Builtin
    + Operand
    + Rival<rivalled::All>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + RemAssign
    + Sum
    + Product
    + for<'a> Sum<&'a Self>
    + for<'a> Product<&'a Self>
    + MinMax
    + Display
{
    /// 0
    const ZERO: Self;
    /// 1
    const ONE: Self;
    /// The least integer, or minus infinity.
    const LEAST: Self;
    /// The greatest integer, or infinity.
    const GREATEST: Self;
}

/// Apart from [`Numeric`], so that importing that leaves `min` and `max` of an integer unambiguous.
pub trait MinMax {
    /// The lesser of the two. If one is NaN, the other.
    #[must_use]
    fn min(self, other: Self) -> Self;
    /// The greater of the two. If one is NaN, the other.
    #[must_use]
    fn max(self, other: Self) -> Self;
}

macro_rules! numeric {
    ($least:ident $greatest:ident: $($ty:ident)*) => {$(
        impl Numeric for $ty {
            const ZERO: Self = 0 as $ty;
            const ONE: Self = 1 as $ty;
            const LEAST: Self = $ty::$least;
            const GREATEST: Self = $ty::$greatest;
        }

        impl MinMax for $ty {
            fn min(self, other: Self) -> Self {
                if other < self || self.partial_cmp(&self).is_none() { other } else { self }
            }

            fn max(self, other: Self) -> Self {
                if other > self || self.partial_cmp(&self).is_none() { other } else { self }
            }
        }
    )*};
}

numeric!(MIN MAX: u8 u16 u32 u64 i8 i16 i32 i64);
numeric!(NEG_INFINITY INFINITY: f32 f64);

/// `as`, to a type parameter, which Rust has no syntax for.
pub trait CastTo<T> {
    #[allow(missing_docs)]
    fn cast(self) -> T;
}

macro_rules! casts {
    ($($ty:ty),*) => {$(
        impl<T: Real> CastTo<T> for $ty {
            fn cast(self) -> T {
                T::either(self as f32, self as f64)
            }
        }
    )*};
}

casts!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64);

macro_rules! real {
    (constants $($constant:ident $($module:ident)?),*; $($method:ident($($arg:ident: $ty:ty),*) -> $result:ty;)*) => {
        /// `f32` or `f64`, with their operators, constants and methods.
        ///
        /// In a [`#[kernel]`](crate::kernel) or [`#[device]`](crate::device) function with a type
        /// parameter `T: Real`, a float literal with no suffix is a `T`, and `as T` works.
        ///
        /// ```
        /// use ferrocl::prelude::*;
        ///
        /// fn half_norm<T: Real>(x: &BufferSlice<T>) -> ferrocl::Result<T> {
        ///     Ok(x.dot(x)?.sqrt() * T::from_f64(0.5))
        /// }
        ///
        /// # with_default(|| {
        /// assert_eq!(half_norm(&Buffer::from_slice(&[3.0f32, 4.0])?)?, 2.5);
        /// # Ok(()) }).unwrap();
        /// ```
        pub trait Real:
            Numeric + Float<Sum = Self> + Neg<Output = Self>
        {
            /// The one of this type.
            #[doc(hidden)]
            fn either(single: f32, double: f64) -> Self;

            /// The nearest `f32`.
            fn to_f32(self) -> f32 {
                self.to_f64() as f32
            }

            $(
                #[doc = concat!("As `f32`'s `", stringify!($constant), "`.")]
                const $constant: Self;
            )*
            $(
                #[doc = concat!("As [`f32::", stringify!($method), "`].")]
                #[must_use]
                fn $method(self $(, $arg: $ty)*) -> $result;
            )*
        }

        real!(impl f32: $($constant $($module)?),*; $($method($($arg: $ty),*) -> $result;)*);
        real!(impl f64: $($constant $($module)?),*; $($method($($arg: $ty),*) -> $result;)*);
    };
    (impl $float:ident: $($constant:ident $($module:ident)?),*; $($method:ident($($arg:ident: $ty:ty),*) -> $result:ty;)*) => {
        impl Real for $float {
            fn either(single: f32, double: f64) -> Self {
                if size_of::<Self>() == 4 { single as $float } else { double as $float }
            }

            $(const $constant: Self = real!(value $float $constant $($module)?);)*
            $(fn $method(self $(, $arg: $ty)*) -> $result {
                $float::$method(self $(, $arg)*)
            })*
        }
    };
    (value $float:ident $constant:ident) => { $float::$constant };
    (value $float:ident $constant:ident $module:ident) => { std::$float::$module::$constant };
}

real! {
    constants EPSILON, INFINITY, NEG_INFINITY, NAN, MIN, MAX, MIN_POSITIVE, PI consts, TAU consts, E consts;
    abs() -> Self; signum() -> Self; recip() -> Self; sqrt() -> Self; cbrt() -> Self;
    exp() -> Self; exp2() -> Self; exp_m1() -> Self;
    ln() -> Self; ln_1p() -> Self; log2() -> Self; log10() -> Self;
    sin() -> Self; cos() -> Self; tan() -> Self; asin() -> Self; acos() -> Self; atan() -> Self;
    sinh() -> Self; cosh() -> Self; tanh() -> Self; asinh() -> Self; acosh() -> Self; atanh() -> Self;
    sin_cos() -> (Self, Self); to_degrees() -> Self; to_radians() -> Self;
    floor() -> Self; ceil() -> Self; round() -> Self; round_ties_even() -> Self; trunc() -> Self; fract() -> Self;
    clamp(low: Self, high: Self) -> Self;
    mul_add(factor: Self, addend: Self) -> Self; powi(exponent: i32) -> Self; powf(exponent: Self) -> Self;
    log(base: Self) -> Self; atan2(other: Self) -> Self; hypot(other: Self) -> Self; copysign(sign: Self) -> Self;
    rem_euclid(divisor: Self) -> Self; div_euclid(divisor: Self) -> Self;
    is_nan() -> bool; is_finite() -> bool; is_infinite() -> bool;
    is_sign_negative() -> bool; is_sign_positive() -> bool;
}
