//! The kernel for tensor cores, with `ptx_for_tests.cl` in place of NVIDIA's instructions.

use ferrocl_core::types::Half;
use ferrocl_core::{Queue, Result, with_default};
use ferrocl_toolbox::{Path, Tuning};

use crate::{Float, Tensor};

/// Small whole numbers, whose sums are exact, and the tensor of them that lies in memory as asked.
fn operand<T: Float>(
    [rows, columns]: [usize; 2],
    is_transposed: bool,
) -> Result<(Vec<f64>, Tensor<T>)> {
    let at = |k: usize| ((k + rows).wrapping_mul(0x9e37_79b9) >> 13 & 0xffff) % 5;
    let numbers = Vec::from_iter((0..rows * columns).map(|k| at(k) as f64 - 2.0));
    let (shape, place): (_, &dyn Fn(usize) -> usize) = match is_transposed {
        true => ([columns, rows], &|k| k % rows * columns + k / rows),
        false => ([rows, columns], &|k| k),
    };
    let stored = Vec::from_iter((0..numbers.len()).map(|k| T::from_f64(numbers[place(k)])));
    let tensor = Tensor::from_slice(&stored, shape)?;
    Ok((numbers, if is_transposed { tensor.t() } else { tensor }))
}

/// The product has a batch of `copies`, and tiles of the side `tile`.
fn check<T: Float>(
    [copies, m, n, k]: [usize; 4],
    transposed: [bool; 2],
    tile: usize,
) -> Result<()> {
    let (a, left) = operand::<T>([m, k], transposed[0])?;
    let (b, right) = operand::<T>([k, n], transposed[1])?;
    let product = left.broadcast([copies, m, k]).matmul(right);
    let marks = ["#define WARP_ROWS".into(), format!("#define TILE_ROWS {tile}\n")];
    let is_it = |source: &str| marks.iter().all(|mark: &String| source.contains(mark));
    assert!(product.kernels()?.iter().any(|kernel| is_it(&kernel.source)));
    for (place, found) in product.to_vec()?.into_iter().enumerate() {
        let (row, column) = (place / n % m, place % n);
        let sum: f64 = (0..k).map(|term| a[row * k + term] * b[term * n + column]).sum();
        assert_eq!(found.to_f64(), sum, "({row}, {column}) of {m} x {n} x {k}, {transposed:?}");
    }
    Ok(())
}

/// `body` gets how many compute units the device has.
fn in_groups(body: impl FnOnce(usize) -> Result<()>) -> Result<()> {
    with_default(|| {
        let queue = Queue::current()?;
        Tuning::default().path(Path::Portable).apply(queue.context());
        body(queue.device().max_compute_units()? as usize)
    })
}

#[test]
fn large_tiles_of_halves_are_exact() -> Result<()> {
    // Ragged edges, and more terms than the rings hold.
    in_groups(|units| check::<Half>([units.div_ceil(4), 136, 152, 136], [false, false], 128))
}

#[test]
fn unaligned_operands_are_copied_first() -> Result<()> {
    in_groups(|_| check::<Half>([1, 63, 61, 8_801], [false, true], 64))
}

#[test]
fn doubles_are_exact() -> Result<()> {
    in_groups(|_| check::<f64>([1, 70, 66, 54], [false, false], 64))
}

#[test]
fn transposed_operands_are_exact() -> Result<()> {
    let orders = [[true, true], [false, true], [true, false]];
    let count = if std::env::var_os("FERROCL_TEST_LONG").is_some() { 3 } else { 1 };
    in_groups(|units| {
        orders[..count].iter().try_for_each(|&transposed| {
            check::<Half>([units.div_ceil(4), 136, 152, 136], transposed, 128)?;
            if count > 1 {
                check::<Half>([1, 72, 56, 168], transposed, 64)?;
                check::<f64>([1, 70, 66, 54], transposed, 64)?;
            }
            Ok(())
        })
    })
}
