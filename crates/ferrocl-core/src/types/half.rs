//! The 16-bit float, as storage.
#![allow(unsafe_code)]

use std::fmt;

use half::f16;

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
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
#[repr(transparent)]
pub struct Half(f16);

// SAFETY: it is an `f16`, which is `Pod`.
unsafe impl bytemuck::Zeroable for Half {}
// SAFETY: it is an `f16`, which is `Pod`.
unsafe impl bytemuck::Pod for Half {}

impl Half {
    /// The number with this bit pattern.
    pub const fn from_bits(bits: u16) -> Self {
        Self(f16::from_bits(bits))
    }

    /// The bit pattern.
    pub const fn to_bits(self) -> u16 {
        self.0.to_bits()
    }

    /// The nearest half, with ties going to the even one, as `vstore_half_rte` rounds.
    pub fn from_f32(value: f32) -> Self {
        Self(f16::from_f32(value))
    }

    /// The same number as an `f32`, which is exact.
    pub const fn to_f32(self) -> f32 {
        self.0.to_f32_const()
    }
}

impl From<Half> for f32 {
    fn from(value: Half) -> Self {
        value.to_f32()
    }
}

#[cfg(feature = "half")]
impl From<f16> for Half {
    fn from(value: f16) -> Self {
        Self(value)
    }
}

#[cfg(feature = "half")]
impl From<Half> for f16 {
    fn from(value: Half) -> Self {
        value.0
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
