//! The conjugate gradient method with tensors: recovers a random field from its Laplacian.
#![allow(clippy::reversed_empty_ranges, reason = "in a slice, -1 counts from the end")]

mod poisson;

use ferrocl::prelude::*;

const SIDE: usize = 48;
const STEPS: usize = 150;

fn main() -> ferrocl::Result<()> {
    with_default(|| {
        let inside = Tensor::random_uniform([SIDE - 2, SIDE - 2], &mut Philox::new(1));
        let truth = Tensor::<f32>::zeros([SIDE, SIDE]).assign((1..-1, 1..-1), inside);

        let found = poisson::solve(&poisson::laplacian(&truth), STEPS)?;

        let error = (found - truth).abs().max().item()?;
        assert!(error < 1e-3, "the field is off by {error}");
        println!("After {STEPS} steps, each of {SIDE} x {SIDE} values is within {error:.1e}.");
        Ok(())
    })
}
