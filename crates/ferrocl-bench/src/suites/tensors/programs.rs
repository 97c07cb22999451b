//! The three examples, at full size, beside the same programs in CuPy.

#[path = "../../../../../examples/kmeans/kmeans.rs"]
mod kmeans;
#[path = "../../../../../examples/network/network.rs"]
mod network;
#[path = "../../../../../examples/conjugate_gradient/poisson.rs"]
mod poisson;

use ferrocl::prelude::*;

use super::{ask, uniform, warmed};
use crate::Result;
use crate::bench::Bench;
use crate::measure::{Entry, on_queue};
use crate::peers::Peer;
use crate::table::Table;

type Program = fn(&Queue, usize) -> Result<Entry>;

pub fn run(bench: &Bench) -> Result {
    let cupy = Peer::Arrays("cupy").start(bench)?;
    let table = Table::new(bench, "Whole programs", [&["ferrocl"], &["CuPy"], &[]]);
    let programs: [(&str, Program, usize); 3] = [
        ("kmeans", cluster, 1 << 20),
        ("conjugate-gradient", solve, 2048),
        ("network", train, 8192),
    ];
    for (name, program, size) in programs {
        let size = if bench.on_gpu { size } else { size / 8 };
        let entries = || Ok(warmed(vec![program(&bench.queue, size)?, ask(&cupy, name, size)]));
        table.row(&format!("{name} {size}"), entries, |times| bench.gpu_goal(times.at_least(2.0)));
    }
    Ok(())
}

/// Ten steps, with 64 centres in 32 dimensions.
fn cluster(queue: &Queue, count: usize) -> Result<Entry<'_>> {
    let points = uniform([count, 32], 0)?;
    let work = move || kmeans::cluster(&points, points.slice(..64), 10);
    // Means of uniform points are nearer to the middle than points are, whose deviation is 0.29.
    Ok(on_queue(queue, work, |centres| {
        Ok(centres.std(0.0).item()? < 0.25 && (centres.mean().item()? - 0.5).abs() < 0.05)
    }))
}

/// Fifty steps on a square grid.
fn solve(queue: &Queue, side: usize) -> Result<Entry<'_>> {
    let field = Tensor::zeros([side, side]).assign((1..-1, 1..-1), uniform([side - 2; 2], 0)?);
    let b = poisson::laplacian(&field);
    let wanted = b.clone();
    let is_right = move |x| {
        let residual = (poisson::laplacian(&x) - &wanted).pow2().sum();
        Ok(residual.item()? < 1e-3 * wanted.pow2().sum().item()?)
    };
    Ok(on_queue(queue, move || poisson::solve(&b, 50), is_right))
}

/// Twenty steps on one batch, with layers of 256, 512 and 10.
fn train(queue: &Queue, count: usize) -> Result<Entry<'_>> {
    let random = &mut Philox::new(1);
    let x = Tensor::<f32>::random_normal([count, 256], random);
    let labels = x.slice((.., ..10)).argmax_axis(1).eval()?;
    let (start, data) =
        (network::Network::new([256, 512, 10], random), (x.clone(), labels.clone()));
    let work = move || {
        let mut network = start.clone();
        network.train(&x, &labels, 20, 0.2).map(|()| network)
    };
    Ok(on_queue(queue, work, move |network| Ok(network.accuracy(&data.0, &data.1)? > 0.3)))
}
