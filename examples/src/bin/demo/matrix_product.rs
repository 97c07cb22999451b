//! A matrix product, in tiles of local memory.

use ferrocl::prelude::*;

const N: usize = 300;
/// Small enough for every device. A GPU does better with 16.
const TILE: usize = 4;

/// A group shares one tile of each matrix at a time.
#[kernel(group = [TILE, TILE])]
fn multiply(a: View2<f32>, b: View2<f32>, c: &mut f32) {
    let ([row, column], [y, x]) = (position(), group::local_position());
    let mut sum = 0.0;
    for start in (0..a.shape()[1]).step_by(TILE) {
        let a_tile = group::share(a.get_or([row, start + x], [0, 0], 0.0));
        let b_tile = group::share(b.get_or([start + y, column], [0, 0], 0.0));
        for k in 0..TILE {
            sum += a_tile[y * TILE + k] * b_tile[k * TILE + x];
        }
    }
    *c = sum;
}

pub fn run() -> ferrocl::Result<()> {
    // Small whole numbers make the product exact in any order of addition.
    let matrix = |period: usize| (0..N * N).map(|i| (i % period) as f32 - 5.0).collect::<Vec<_>>();
    let (a, b) = (matrix(11), matrix(13));
    let (device_a, device_b) = (Buffer::from_slice(&a)?, Buffer::from_slice(&b)?);
    let mut c = Buffer::<f32>::zeros(N * N)?;
    let time = crate::time(|| multiply((&device_a, [N, N]), (&device_b, [N, N]), &mut c))?;

    let cell = |i: usize| (0..N).map(|k| a[i / N * N + k] * b[k * N + i % N]).sum::<f32>();
    let agrees = c.to_vec()?.into_iter().eq((0..N * N).map(cell));
    crate::report(&format!("product of {N} x {N} matrices"), time, agrees)
}
