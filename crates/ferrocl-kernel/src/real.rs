//! Code that is generic over `f32` and `f64`.

use std::fmt::Display;
use std::iter::{Product, Sum};
use std::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};

use crate::Float;

macro_rules! real {
    (constants $($constant:ident $($module:ident)?),*; $($method:ident($($arg:ident: $ty:ty),*) -> $result:ty;)*) => {
        /// `f32` or `f64`, with their operators, constants and methods.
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
            Float<Sum = Self>
            + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
            + Rem<Output = Self> + Neg<Output = Self>
            + AddAssign + SubAssign + MulAssign + DivAssign + RemAssign
            + Sum + Product + Display
        {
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
    min(other: Self) -> Self; max(other: Self) -> Self; clamp(low: Self, high: Self) -> Self;
    mul_add(factor: Self, addend: Self) -> Self; powi(exponent: i32) -> Self; powf(exponent: Self) -> Self;
    log(base: Self) -> Self; atan2(other: Self) -> Self; hypot(other: Self) -> Self; copysign(sign: Self) -> Self;
    rem_euclid(divisor: Self) -> Self; div_euclid(divisor: Self) -> Self;
    is_nan() -> bool; is_finite() -> bool; is_infinite() -> bool;
    is_sign_negative() -> bool; is_sign_positive() -> bool;
}
