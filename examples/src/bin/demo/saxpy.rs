//! `y += a * x`.

use ferrocl::prelude::*;

const LEN: usize = 1_000_000;

pub fn run() -> ferrocl::Result<()> {
    let saxpy = Program::build(include_str!("saxpy.cl"))?.kernel("saxpy")?;
    let host: Vec<f32> = (0..LEN).map(|i| i as f32).collect();
    let x = Buffer::from_slice(&host)?;
    let mut y = Buffer::<f32>::zeros(LEN)?;
    // SAFETY: each work-item touches its own element of two buffers of that length.
    let time = crate::time(|| unsafe { saxpy.launch(LEN, (1.5f32, &x, &mut y)) })?;

    // It ran twice, and these small numbers are exact.
    let agrees = y.to_vec()?.into_iter().eq(host.iter().map(|x| 3.0 * x));
    crate::report(&format!("saxpy of {LEN} floats"), time, agrees)
}
