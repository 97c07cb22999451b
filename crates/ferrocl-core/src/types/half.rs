//! The 16-bit float, as storage.
#![allow(unsafe_code)]

use std::cmp::Ordering;
use std::fmt;

/// OpenCL C's `half`: an IEEE 754 binary16 number, for storage. Compute in `f32`.
///
/// Every device can read and write it, with `vload_half` and `vstore_half`. With the feature
/// `half`, `half::f16` serves as well.
///
/// ```
/// use ferrocl_core::types::Half;
///
/// assert_eq!(Half::from_f32(1.5).to_bits(), 0x3e00);
/// assert_eq!(Half::from_f32(2049.0).to_f32(), 2048.0);
/// ```
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Half(u16);

// SAFETY: it is a `u16`.
unsafe impl bytemuck::Zeroable for Half {}
// SAFETY: it is a `u16`.
unsafe impl bytemuck::Pod for Half {}

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7c00;
const QUIET_NAN: u16 = 0x7e00;
/// How many more fraction bits an `f32` has.
const EXTRA_BITS: u32 = 13;
/// The difference of the two exponent biases, in an `f32`'s exponent field.
const REBIAS: u32 = (127 - 15) << 23;
/// The smallest normal half, and the distance between the subnormal ones below it.
const MIN_NORMAL: f32 = 1.0 / (1 << 14) as f32;
const SUBNORMAL_STEP: f32 = 1.0 / (1 << 24) as f32;
/// Halfway between the largest half and the next power of two.
const OVERFLOW: f32 = 65520.0;

impl Half {
    /// The number with this bit pattern.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The bit pattern.
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The nearest half, with ties going to the even one, as `vstore_half_rte` rounds.
    pub fn from_f32(value: f32) -> Self {
        let magnitude = value.abs();
        let bits = if value.is_nan() {
            QUIET_NAN
        } else if magnitude >= OVERFLOW {
            INFINITY
        } else if magnitude < MIN_NORMAL {
            (magnitude / SUBNORMAL_STEP).round_ties_even() as u16
        } else {
            let wide = magnitude.to_bits() - REBIAS;
            let odd = (wide >> EXTRA_BITS) & 1;
            ((wide + (1 << (EXTRA_BITS - 1)) - 1 + odd) >> EXTRA_BITS) as u16
        };
        Self(if value.is_sign_negative() { bits | SIGN } else { bits })
    }

    /// The same number as an `f32`, which is exact.
    pub const fn to_f32(self) -> f32 {
        let magnitude = match self.0 & !SIGN {
            bits if bits & INFINITY == 0 => bits as f32 * SUBNORMAL_STEP,
            bits @ ..INFINITY => f32::from_bits(((bits as u32) << EXTRA_BITS) + REBIAS),
            INFINITY => f32::INFINITY,
            _ => f32::NAN,
        };
        if self.0 & SIGN == 0 { magnitude } else { -magnitude }
    }
}

impl From<Half> for f32 {
    fn from(value: Half) -> Self {
        value.to_f32()
    }
}

#[cfg(feature = "half")]
impl From<half::f16> for Half {
    fn from(value: half::f16) -> Self {
        Self(value.to_bits())
    }
}

#[cfg(feature = "half")]
impl From<Half> for half::f16 {
    fn from(value: Half) -> Self {
        Self::from_bits(value.0)
    }
}

impl PartialEq for Half {
    fn eq(&self, other: &Self) -> bool {
        self.to_f32() == other.to_f32()
    }
}

impl PartialOrd for Half {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.to_f32().partial_cmp(&other.to_f32())
    }
}

impl fmt::Debug for Half {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_f32(), f)
    }
}

impl fmt::Display for Half {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_f32(), f)
    }
}
