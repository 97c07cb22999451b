//! Tensors beside CuPy, JAX, pyopencl.array, cuBLAS, CLBlast and ndarray.
#![allow(clippy::reversed_empty_ranges, reason = "in a slice, -1 counts from the end")]

pub mod jobs;
pub mod products;
pub mod programs;

use ferrocl::prelude::*;
use ferrocl::tensor::Float;

use crate::Result;
use crate::measure::{Contender, Entry};
use crate::process::Server;

fn uniform<T: Float>(shape: [usize; 2], seed: u64) -> Result<Tensor<T>> {
    Ok(Tensor::random_uniform(shape, &mut Philox::new(seed)).eval()?)
}

fn ask<'a>(peer: &'a Option<Server>, operation: &'a str, number: usize) -> Entry<'a> {
    peer.as_ref().and_then(|server| server.entry(operation, number))
}

/// A GPU takes about half a millisecond to turn from another process. The first run of a burst is dropped
/// for that, and these entries drop one before a lone run too, unless it is long.
fn warmed<'a>(entries: Vec<Entry<'a>>) -> Vec<Entry<'a>> {
    let warm =
        |contender| Box::new(Warmed { contender, latest: f64::INFINITY }) as Box<dyn Contender>;
    entries.into_iter().map(|entry| entry.map(warm)).collect()
}

struct Warmed<'a> {
    contender: Box<dyn Contender + 'a>,
    latest: f64,
}

impl Contender for Warmed<'_> {
    fn time(&mut self, runs: usize) -> Result<Vec<f64>> {
        let dropped = usize::from(runs == 1 && self.latest < 0.03);
        let times = self.contender.time(runs + dropped)?.split_off(dropped);
        self.latest = times[runs - 1];
        Ok(times)
    }

    fn verify(&mut self) -> Result {
        self.contender.verify()
    }
}

/// Prints the geometric mean of the ratios that are known.
fn print_mean(what: &str, ratios: &[f64]) {
    let logs = Vec::from_iter(ratios.iter().filter(|it| it.is_finite()).map(|it| it.ln()));
    if !logs.is_empty() {
        let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
        println!("\n{what}: {mean:.2}x in the geometric mean of {} cases.", logs.len());
    }
}
