//! The time for `n` objects or pending commands of each kind, and for ten times as many.

// The harness that holds these counts every allocation, so it is not linked.
#[path = "../../../../tests/src/workloads.rs"]
mod workloads;

use std::time::Instant;

use ferrocl::prelude::*;

use crate::Result;
use crate::bench::Bench;
use crate::measure::entry;
use crate::table::{Goal, Table};
use workloads::{WORKLOADS, Workload};

/// Linear is 10, and quadratic 100. The larger run has colder caches.
const MOST_GROWTH: f64 = 20.0;

pub fn run(bench: &Bench) -> Result {
    let n = if bench.options.quick { 200 } else { 2000 };
    let title = format!("Growth from n = {n}");
    let table = Table::new(bench, &title, [&["10 n"], &[], &["n"]]);
    for &(name, workload) in WORKLOADS {
        if matches!(seconds(bench, workload, 1), Err(ferrocl::Error::Unsupported { .. })) {
            continue;
        }
        let at = |n| entry(move |_| Ok(seconds(bench, workload, n)?));
        let goal = |large, small| Goal::within(MOST_GROWTH, large, small, "n");
        table.row(
            name,
            || Ok(vec![at(10 * n), at(n)]),
            |times| Some(goal(times.ours, times.limits[0])),
        );
    }
    Ok(())
}

fn seconds(bench: &Bench, workload: Workload, n: usize) -> ferrocl::Result<f64> {
    let queue = Context::new(std::slice::from_ref(bench.device()))?.default_queue()?;
    // The first turn builds the workload's program.
    let turn =
        |n| with_queue(&queue, || workload(&queue, n, &mut || ())).and_then(|()| queue.finish());
    turn(1)?;
    let start = Instant::now();
    turn(n).map(|()| start.elapsed().as_secs_f64())
}
