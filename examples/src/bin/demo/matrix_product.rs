//! A matrix product, in tiles of local memory.

use ferrocl::prelude::*;

const N: usize = 300;

pub fn run() -> ferrocl::Result<()> {
    let tile = Queue::current()?.device().max_work_group_size()?.isqrt().min(16);
    let program =
        Program::source(include_str!("matrix_product.cl")).define("TILE", tile).build()?;
    let multiply = program.kernel("multiply")?;

    // Small whole numbers make the product exact in any order of addition.
    let matrix = |period: usize| (0..N * N).map(|i| (i % period) as f32 - 5.0).collect::<Vec<_>>();
    let (a, b) = (matrix(11), matrix(13));
    let (device_a, device_b) = (Buffer::from_slice(&a)?, Buffer::from_slice(&b)?);
    let mut c = Buffer::<f32>::zeros(N * N)?;
    let size = WorkSize::covering([N, N], [tile, tile]);
    // SAFETY: the matrices are N by N, and the kernel guards each access against that size.
    let launch = || unsafe { multiply.launch(size, (N as u32, &device_a, &device_b, &mut c)) };
    let time = crate::time(launch)?;

    let cell = |i: usize| (0..N).map(|k| a[i / N * N + k] * b[k * N + i % N]).sum::<f32>();
    let agrees = c.to_vec()?.into_iter().eq((0..N * N).map(cell));
    crate::report(&format!("product of {N} x {N} matrices"), time, agrees)
}
