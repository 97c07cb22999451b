//! Sum, scan, filter and sort, beside the other libraries that have them.

use ferrocl::prelude::*;
use ferrocl::toolbox::{Path, Scalar, Tuning};

use crate::Result;
use crate::bench::Bench;
use crate::data::{check, random_words, show_len};
use crate::measure::{Entry, entry, on_queue, timed};
use crate::peers::Peer;
use crate::table::{Goal, Table, Times};

pub const OPERATIONS: [&str; 4] = ["sum", "scan", "filter", "sort"];
const LENGTHS: [usize; 7] = [1 << 12, 1 << 16, 300_007, 1 << 20, 1 << 24, 50_000_017, 1 << 28];

pub fn run(bench: &Bench) -> Result {
    let [boost, pyopencl, cub] =
        [Peer::BoostCompute, Peer::PyOpenCl, Peer::Cub].map(|peer| peer.start(bench));
    let peers = [boost?, pyopencl?, cub?];
    let portable = Context::new(bench.queue.context().devices())?.default_queue()?;
    Tuning::default().path(Path::Portable).apply(portable.context());
    let title = "Primitives: sum of f32; inclusive scan, filter (keeps half) and sort of u32";
    let columns: [&[&str]; 3] =
        [&["ferrocl"], &["Boost.Compute", "PyOpenCL"], &["CUB", "portable path"]];
    let table = Table::new(bench, title, columns);

    let mut ratios = Vec::new();
    for len in bench.sizes(&LENGTHS, &[1 << 12, 1 << 20], 1 << 24) {
        let keys = random_words(len);
        for operation in OPERATIONS {
            let entries = || {
                let mut entries = vec![primitive(&bench.queue, operation, &keys)?];
                entries.extend(peers.iter().map(|peer| peer.as_ref()?.entry(operation, len)));
                entries.push(if bench.on_gpu {
                    primitive(&portable, operation, &keys)?
                } else {
                    None
                });
                Ok(entries)
            };
            let goal = |times: &Times| match bench.on_gpu {
                true => Some(gpu_goal(operation, len, times)),
                false => Some(times.at_least(1.0)),
            };
            let times = table.row(&format!("{operation} {}", show_len(len)), entries, goal);
            ratios.extend(times.map(|times| times.ratio()));
        }
    }

    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    if !mean.is_nan() {
        let goal = Goal { text: "2x".into(), met: mean >= 2.0 };
        println!(
            "\nGeometric mean of the ratios: {mean:.2}x. The goal is {}: {}.",
            goal.text,
            goal.verdict()
        );
    }
    Ok(())
}

fn gpu_goal(operation: &str, len: usize, times: &Times) -> Goal {
    let of_cub = |factor| Goal::within(factor, times.ours, times.limits[0], "CUB");
    let goal = times.at_least(2.0).or(Goal { text: "1.1x CUB".into(), ..of_cub(1.1) });
    match (operation, len >= 1 << 24) {
        (_, false) => goal,
        ("sort", true) => goal.and(of_cub(1.5)),
        (_, true) => goal.and(of_cub(1.25)),
    }
}

/// The seconds of the first call, whose repetition is checked.
pub fn first_call(queue: &Queue, operation: &str, len: usize) -> Result<f64> {
    let keys = random_words(len);
    let mut contender = primitive(queue, operation, &keys)?.expect("ferrocl has it");
    let seconds = contender.time(1)?[0];
    contender.verify().map(|()| seconds)
}

fn primitive<'a>(queue: &'a Queue, operation: &str, keys: &'a [u32]) -> Result<Entry<'a>> {
    match operation {
        "sum" => {
            let floats: Vec<f32> =
                keys.iter().map(|key| (key >> 8) as f32 / (1 << 24) as f32).collect();
            let exact: f64 = floats.iter().map(|&value| f64::from(value)).sum();
            let x = queue.upload(&floats)?;
            let is_close = move |sum| Ok((f64::from(sum) - exact).abs() <= 1e-5 * exact);
            Ok(on_queue(queue, move || x.on(queue).sum(), is_close))
        }
        "scan" => scan(queue, keys),
        "filter" => filter(queue, keys),
        _ => sort(queue, keys),
    }
}

/// An unsigned integer whose values are spread over all its bits.
pub trait Key: Scalar + Ord + Into<u64> {
    const HALF: Self;
}

impl Key for u32 {
    const HALF: Self = 1 << 31;
}

impl Key for u64 {
    const HALF: Self = 1 << 63;
}

pub fn scan<'a, K: Key>(queue: &'a Queue, keys: &'a [K]) -> Result<Entry<'a>> {
    let x = queue.upload(keys)?;
    let is_right = |sums: Buffer<K>| {
        let mask = u64::MAX >> (64 - 8 * size_of::<K>());
        let expected = keys.iter().scan(0u64, |total, &key| {
            *total = total.wrapping_add(key.into()) & mask;
            Some(*total)
        });
        Ok(sums.to_vec()?.into_iter().map(K::into).eq(expected))
    };
    Ok(on_queue(queue, move || x.on(queue).inclusive_scan(), is_right))
}

pub fn filter<'a, K: Key>(queue: &'a Queue, keys: &'a [K]) -> Result<Entry<'a>> {
    let x = queue.upload(keys)?;
    let is_right =
        |kept: Buffer<K>| Ok(kept.to_vec()?.iter().eq(keys.iter().filter(|&&key| key >= K::HALF)));
    Ok(on_queue(queue, move || x.on(queue).filter(|key| key.ge(K::HALF)), is_right))
}

pub fn sort<'a, K: Key>(queue: &'a Queue, keys: &'a [K]) -> Result<Entry<'a>> {
    let (unsorted, mut x) = (queue.upload(keys)?, queue.zeros(keys.len())?);
    Ok(entry(move |verify| {
        queue.copy(&unsorted, &mut x)?;
        queue.finish()?;
        let (seconds, ()) = timed(|| Ok(x.on_mut(queue).sort().and(queue.finish())?))?;
        if verify {
            let sorted = x.to_vec()?;
            check(sorted.is_sorted() && fingerprint(&sorted) == fingerprint(keys))?;
        }
        Ok(seconds)
    }))
}

/// The same for any order of `keys`, and far quicker than sorting them on the host.
fn fingerprint<K: Key>(keys: &[K]) -> u64 {
    let hash = |&key: &K| fastrand::Rng::with_seed(key.into()).u64(..);
    keys.iter().map(hash).fold(0, u64::wrapping_add)
}
