//! `y += a * x`.

use ferrocl::prelude::*;

const LEN: usize = 1_000_000;

#[kernel]
fn saxpy(a: f32, x: &f32, y: &mut f32) {
    *y += a * *x;
}

pub fn run() -> ferrocl::Result<()> {
    let host: Vec<f32> = (0..LEN).map(|i| i as f32).collect();
    let x = Buffer::from_slice(&host)?;
    let mut y = Buffer::<f32>::zeros(LEN)?;
    let time = crate::time(|| saxpy(1.5, &x, &mut y))?;

    // It ran twice, and these small numbers are exact.
    let agrees = y.to_vec()?.into_iter().eq(host.iter().map(|x| 3.0 * x));
    crate::report(&format!("saxpy of {LEN} floats"), time, agrees)
}
