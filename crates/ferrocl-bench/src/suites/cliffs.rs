//! Inputs that slow some implementations down, beside random `u32`s.

use crate::Result;
use crate::bench::Bench;
use crate::data::{random_words, show_len};
use crate::measure::Entry;
use crate::suites::primitives::{filter, scan, sort};
use crate::table::{Goal, Table};

/// How much slower than its share of the work an input may be.
const TOLERANCE: f64 = 1.25;

pub fn run(bench: &Bench) -> Result {
    let len = if bench.on_gpu && !bench.options.quick { 1 << 25 } else { 1 << 21 };
    let title = format!("Other inputs of about {} elements", show_len(len));
    let table = Table::new(bench, &title, [&["ferrocl"], &[], &["random u32"]]);
    let queue = &bench.queue;

    let random = random_words(len);
    let odd = &random[..len - 1];
    let wide: Vec<u64> =
        random.iter().map(|&key| fastrand::Rng::with_seed(key.into()).u64(..)).collect();
    let sorted: Vec<u32> = (0..len).map(|index| (index * ((1 << 32) / len)) as u32).collect();
    let reversed: Vec<u32> = sorted.iter().rev().copied().collect();
    let constant = vec![random[0]; len];
    let few: Vec<u32> = random.iter().map(|&key| random[key as usize % 5]).collect();

    let row = |case: &str, work: f64, entries: [Result<Entry<'_>>; 2]| {
        let goal = |ours, random| Goal::within(work * TOLERANCE, ours, random, "random u32");
        table.row(
            case,
            || entries.into_iter().collect(),
            |times| Some(goal(times.ours, times.limits[0])),
        );
    };
    let narrow = [
        ("sorted", &sorted[..]),
        ("reversed", &reversed),
        ("constant", &constant),
        ("five values", &few),
        ("odd length", odd),
    ];
    for (name, keys) in narrow {
        row(&format!("sort, {name}"), 1.0, [sort(queue, keys), sort(queue, &random)]);
    }
    // Twice the bytes in twice the passes.
    row("sort, u64", 4.0, [sort(queue, &wide), sort(queue, &random)]);
    row("scan, odd length", 1.0, [scan(queue, odd), scan(queue, &random)]);
    row("scan, u64", 2.0, [scan(queue, &wide), scan(queue, &random)]);
    row("filter, sorted", 1.0, [filter(queue, &sorted), filter(queue, &random)]);
    row("filter, odd length", 1.0, [filter(queue, odd), filter(queue, &random)]);
    row("filter, u64", 2.0, [filter(queue, &wide), filter(queue, &random)]);
    Ok(())
}
