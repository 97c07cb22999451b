//! Lloyd's algorithm.

use ferrocl::prelude::*;

/// The nearest of `centres` to each of `points`. Both have a row for each.
pub fn nearest(points: &Tensor<f32>, centres: &Tensor<f32>) -> Tensor<i64> {
    // A point's own length is the same for every centre, so the distances can do without it.
    (centres.pow2().sum_axis(1) - 2.0 * points.matmul(centres.t())).argmin_axis(1)
}

/// Moves each centre to the mean of its points, `steps` times.
pub fn cluster(
    points: &Tensor<f32>,
    mut centres: Tensor<f32>,
    steps: usize,
) -> ferrocl::Result<Tensor<f32>> {
    let clusters = Tensor::<i64>::arange(centres.shape()?[0]);
    for _ in 0..steps {
        let members = nearest(points, &centres).insert_axis(1).eq(&clusters).cast::<f32>();
        let counts = members.sum_axis(0).insert_axis(1);
        centres = counts.gt(0.0).select(members.t().matmul(points) / &counts, centres);
        centres = centres.eval()?;
    }
    Ok(centres)
}
