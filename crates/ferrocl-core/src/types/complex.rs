//! Complex numbers as vectors of two lanes, the usual form in OpenCL C.
#![allow(unsafe_code)]

use num_complex::Complex;

use super::{ClType, TypeInfo};

// SAFETY: `builtin` measures the type itself, which is `repr(C)` with the real part first.
unsafe impl ClType for Complex<f32> {
    const INFO: &'static TypeInfo = &TypeInfo::builtin::<Self>("float2", "Complex<f32>");
}

// SAFETY: as above.
unsafe impl ClType for Complex<f64> {
    const INFO: &'static TypeInfo = &TypeInfo::builtin::<Self>("double2", "Complex<f64>");
}
