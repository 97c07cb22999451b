//! Sum, scan, filter and sort, beside the other libraries that have them.

use ferrocl::prelude::*;
use ferrocl::toolbox::{Path, Scalar, Tuning};
use rayon::slice::ParallelSliceMut;

use crate::Result;
use crate::bench::Bench;
use crate::data::{check, random_words, show_len};
use crate::measure::{Entry, entry, on_queue, timed};
use crate::peers::Peer;
use crate::table::{Goal, Table, Times};

pub const OPERATIONS: [&str; 4] = ["sum", "scan", "filter", "sort"];
const LENGTHS: [usize; 7] = [1 << 10, 1 << 12, 1 << 16, 1 << 20, 3_000_017, 1 << 24, 1 << 28];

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
                true => Some(near_cub(times.ours, times.limits[0])),
                false => Some(times.at_least(1.0)),
            };
            table.row(&format!("{operation} {}", show_len(len)), entries, goal);
        }
    }
    if !bench.on_gpu {
        beside_rayon(bench);
    }
    Ok(())
}

/// The goal of at most 1.1 times CUB's time, plus 3 µs.
pub fn near_cub(ours: f64, cub: f64) -> Goal {
    Goal { text: format!("1.1x CUB + 3 µs (is {:.2})", ours / cub), met: ours <= 1.1 * cub + 3e-6 }
}

fn beside_rayon(bench: &Bench) {
    let table =
        Table::new(bench, "Sort of u32 on the host's cores", [&["ferrocl"], &["rayon"], &[]]);
    for len in bench.sizes(&[1 << 20, 1 << 22, 1 << 24], &[1 << 20], 1 << 24) {
        let keys = random_words(len);
        let rayon = entry(|_| {
            let mut copy = keys.clone();
            let (seconds, ()) = timed(|| {
                copy.par_sort_unstable();
                Ok(())
            })?;
            check(copy.is_sorted()).map(|()| seconds)
        });
        let entries = || Ok(vec![sort(&bench.queue, &keys)?, rayon]);
        table.row(&format!("sort {}", show_len(len)), entries, |times| Some(times.at_least(2.0)));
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
            // The call returns only when its work is over, so nothing else is waited for.
            Ok(entry(move |_| {
                let (seconds, sum) = timed(|| Ok(x.on(queue).sum()?))?;
                check((f64::from(sum) - exact).abs() <= 1e-5 * exact).map(|()| seconds)
            }))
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

impl Key for u8 {
    const HALF: Self = 1 << 7;
}

impl Key for u16 {
    const HALF: Self = 1 << 15;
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
