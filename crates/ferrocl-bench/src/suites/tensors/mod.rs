//! Tensors beside CuPy, JAX, pyopencl.array, cuBLAS, CLBlast and ndarray.
#![allow(clippy::reversed_empty_ranges, reason = "in a slice, -1 counts from the end")]

pub mod jobs;
pub mod products;
pub mod programs;

use ferrocl::prelude::*;
use ferrocl::tensor::Float;

use crate::Result;
use crate::measure::Entry;
use crate::process::Server;

fn uniform<T: Float>(shape: [usize; 2], seed: u64) -> Result<Tensor<T>> {
    Ok(Tensor::random_uniform(shape, &mut Philox::new(seed)).eval()?)
}

fn ask<'a>(peer: &'a Option<Server>, operation: &'a str, number: usize) -> Entry<'a> {
    peer.as_ref().and_then(|server| server.entry(operation, number))
}

/// Prints the geometric mean of the ratios that are known.
fn print_mean(what: &str, ratios: &[f64]) {
    let logs = Vec::from_iter(ratios.iter().filter(|it| it.is_finite()).map(|it| it.ln()));
    if !logs.is_empty() {
        let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
        println!("\n{what}: {mean:.2}x in the geometric mean of {} cases.", logs.len());
    }
}
