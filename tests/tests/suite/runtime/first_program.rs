//! The first program that a user writes, and its first mistake.

use ferrocl::constants::{ErrorCode, decode_error};
use ferrocl::prelude::*;

const SOURCE: &str = "kernel void saxpy(float a, global const float* x, global float* y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}";

#[test]
fn saxpy_runs_in_the_default_scope() -> ferrocl::Result<()> {
    with_default(|| {
        let saxpy = Program::build(SOURCE)?.kernel("saxpy")?;
        let x = Buffer::from_slice(&[1.0f32; 1024])?;
        let mut y = Buffer::<f32>::zeros(1024)?;
        // SAFETY: each work-item touches its own element of two buffers of that length.
        unsafe { saxpy.launch(x.len(), (2.0f32, &x, &mut y))? };
        assert_eq!(y.to_vec()?, [2.0; 1024]);
        Ok(())
    })
}

#[test]
fn a_wrong_scalar_says_what_to_write() {
    let error = with_default(|| {
        let saxpy = Program::build(SOURCE)?.kernel("saxpy")?;
        let (x, mut y) = (Buffer::<f32>::zeros(4)?, Buffer::<f32>::zeros(4)?);
        // SAFETY: the launch is refused.
        unsafe { saxpy.launch(4, (2.0, &x, &mut y)) }
    })
    .unwrap_err();
    let message = format!("{error:?}");
    assert!(message.starts_with("kernel `saxpy`, parameter 0 `float a`: got f64; "), "{message}");
    assert!(message.contains("f32"), "{message}");
    assert_eq!(error.code(), Some(ErrorCode::InvalidArgValue));
    assert_eq!(decode_error(error.raw_code().unwrap()), "CL_INVALID_ARG_VALUE");
}
