//! A square plate whose edges stay at zero. It starts as a sine wave, which keeps its shape and
//! fades by a known factor a step, so the right answer is known without simulating.

use std::f64::consts::PI;
use std::ops::Range;

use ferrocl::prelude::*;

/// The cells along a side, with both edges.
pub const SIDE: usize = 258;
pub const STEPS: i32 = 200;
const RATE: f32 = 0.2;
const RADIANS_A_CELL: f64 = 5.0 * PI / (SIDE - 1) as f64;

/// One explicit step of the heat equation, for all but the outermost cells of a strip of rows.
#[kernel]
pub fn diffuse(before: View2<f32>, after: &mut f32) {
    let ([y, x], [rows, columns]) = (position(), before.shape());
    *after = before[[y, x]];
    if y > 0 && x > 0 && y + 1 < rows && x + 1 < columns {
        let around =
            before[[y, x - 1]] + before[[y, x + 1]] + before[[y - 1, x]] + before[[y + 1, x]];
        *after += RATE * (around - 4.0 * *after);
    }
}

/// The exact temperatures in `rows` after `steps`.
pub fn exact(rows: Range<usize>, steps: i32) -> Vec<f32> {
    let fading = (1.0 - 4.0 * f64::from(RATE) * (1.0 - RADIANS_A_CELL.cos())).powi(steps);
    let wave = |cell: usize| (cell as f64 * RADIANS_A_CELL).sin();
    rows.flat_map(|y| (0..SIDE).map(move |x| (fading * wave(x) * wave(y)) as f32)).collect()
}

/// Checks the final temperatures in `rows`.
pub fn check(rows: Range<usize>, found: &[f32]) {
    let expected = exact(rows, STEPS);
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-4));
}
