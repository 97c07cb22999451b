//! Poisson's equation on a grid whose border is 0.

use ferrocl::prelude::*;

/// The five-point Laplacian, negated so that it is positive definite.
pub fn laplacian(u: &Tensor<f32>) -> Tensor<f32> {
    let vertical = u.slice((..-2, 1..-1)) + u.slice((2.., 1..-1));
    let horizontal = u.slice((1..-1, ..-2)) + u.slice((1..-1, 2..));
    u.full_like(0.0).assign((1..-1, 1..-1), 4.0 * u.slice((1..-1, 1..-1)) - vertical - horizontal)
}

/// The `x` whose `laplacian` is `b`, after `steps` steps of the conjugate gradient method. Its
/// scalars stay on the device, so it never waits.
pub fn solve(b: &Tensor<f32>, steps: usize) -> ferrocl::Result<Tensor<f32>> {
    let (mut x, mut residual, mut direction) = (b.full_like(0.0), b.clone(), b.clone());
    let mut norm = residual.pow2().sum();
    for _ in 0..steps {
        let image = laplacian(&direction);
        let length = &norm / (&direction * &image).sum();
        x = (x + &length * &direction).eval()?;
        residual = (residual - length * image).eval()?;
        let next_norm = residual.pow2().sum();
        direction = (&residual + &next_norm / norm * direction).eval()?;
        norm = next_norm;
    }
    Ok(x)
}
