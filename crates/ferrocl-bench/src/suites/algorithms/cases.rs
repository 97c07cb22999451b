//! Each algorithm through ferrocl, and what it must give.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::cmp::Reverse;
use std::ops::Range;

use ferrocl::prelude::*;
use rayon::prelude::*;

use super::columns::{OnHost, Uploaded};
use crate::peers::Peer::{self, BoostCompute, Cub};

pub enum Output {
    One(Buffer<u32>),
    Two(Buffer<u32>, Buffer<u32>),
    Sums(Buffer<u32>, Buffer<u64>),
    Counts(Buffer<u64>),
    Word(u32),
    /// The first so many of the copies.
    InPlace(usize),
}

/// Fresh copies of `random` and `rising`, for the sorts.
pub type Copies = [Buffer<u32>; 2];

pub struct Case {
    pub name: &'static str,
    pub peers: &'static [Peer],
    pub run: fn(&Uploaded, &mut Copies) -> ferrocl::Result<Output>,
    /// The outputs, one after the other.
    pub expected: fn(&OnHost) -> Vec<u32>,
}

const BOTH: &[Peer] = &[BoostCompute, Cub];

pub const CASES: &[Case] = &[
    Case {
        name: "reduce_by_key",
        peers: BOTH,
        run: |x, _| x.runs.reduce_by_key(&x.random, |a, b| a + b).map(|(a, b)| Output::Two(a, b)),
        expected: |x| by_run(&x.runs, |run| sum(&x.random[run])),
    },
    Case {
        name: "reduce_long_runs",
        peers: &[Cub],
        run: |x, _| {
            x.long_runs.reduce_by_key(&x.random, |a, b| a + b).map(|(a, b)| Output::Two(a, b))
        },
        expected: |x| by_run(&x.long_runs, |run| sum(&x.random[run])),
    },
    Case {
        name: "scan_by_key",
        peers: &[Cub],
        run: |x, _| x.runs.inclusive_scan_by_key(&x.random, |a, b| a + b).map(Output::One),
        expected: |x| {
            let mut sums = x.random.clone();
            for i in (1..sums.len()).filter(|&i| x.runs[i] == x.runs[i - 1]) {
                sums[i] = sums[i].wrapping_add(sums[i - 1]);
            }
            sums
        },
    },
    Case {
        name: "run_lengths",
        peers: &[Cub],
        run: |x, _| x.runs.run_lengths().map(|(a, b)| Output::Two(a, b)),
        expected: |x| by_run(&x.runs, |run| run.len() as u32),
    },
    Case {
        name: "sum_by_key",
        peers: &[BoostCompute],
        run: |x, _| x.groups.sum_by_key(&x.groups).map(|(a, b)| Output::Sums(a, b)),
        expected: |x| {
            let keys = sorted_by_key(&x.groups, |&key| key);
            by_run(&keys, |run| sum(&keys[run]))
        },
    },
    Case {
        name: "segment_sums",
        peers: &[Cub],
        run: |x, _| x.random.segments(&x.offsets).sum_as().map(Output::One),
        expected: |x| segments(x).map(sum).collect(),
    },
    Case {
        name: "sort_segments",
        peers: &[Cub],
        run: |x, [keys, _]| keys.sort_segments(&x.offsets).map(|()| Output::InPlace(1)),
        expected: |x| {
            let segments = Vec::from_iter(segments(x)).into_par_iter();
            segments.flat_map_iter(|segment| sorted_by_key(segment, |&key| key)).collect()
        },
    },
    Case {
        name: "sort_pairs",
        peers: BOTH,
        run: |_, [keys, values]| keys.sort_pairs(values).map(|()| Output::InPlace(2)),
        expected: |x| {
            let pairs = Vec::from_iter(x.random.iter().copied().zip(x.rising.iter().copied()));
            let (keys, values): (Vec<_>, Vec<_>) =
                sorted_by_key(&pairs, |pair| pair.0).into_iter().unzip();
            [keys, values].concat()
        },
    },
    Case {
        name: "argsort",
        peers: &[],
        run: |x, _| x.random.argsort().map(Output::One),
        expected: |x| {
            let pairs = Vec::from_iter(x.random.iter().copied().zip(0..));
            sorted_by_key(&pairs, |pair| pair.0).into_iter().map(|pair| pair.1).collect()
        },
    },
    Case {
        name: "sort_by",
        peers: BOTH,
        run: |_, [keys, _]| keys.sort_by(|a, b| a.gt(b)).map(|()| Output::InPlace(1)),
        expected: |x| sorted_by_key(&x.random, |&key| Reverse(key)),
    },
    Case {
        name: "merge",
        peers: BOTH,
        run: |x, _| x.rising.merge(&x.other_rising).map(Output::One),
        expected: |x| merged(x, 1, 2),
    },
    Case {
        name: "union",
        peers: &[BoostCompute],
        run: |x, _| x.rising.union(&x.other_rising).map(Output::One),
        expected: |x| merged(x, 1, 1),
    },
    Case {
        name: "intersection",
        peers: &[BoostCompute],
        run: |x, _| x.rising.intersection(&x.other_rising).map(Output::One),
        expected: |x| merged(x, 0, 1),
    },
    Case {
        name: "lower_bound",
        peers: &[],
        run: |x, _| x.rising.lower_bound(&x.other_rising).map(Output::One),
        expected: |x| {
            let bound = |query| x.rising.partition_point(|it| it < query) as u32;
            x.other_rising.par_iter().map(bound).collect()
        },
    },
    Case {
        name: "top_k",
        peers: &[BoostCompute],
        run: |x, _| x.random.top_k(10).map(Output::One),
        expected: |x| {
            let mut keys = x.random.clone();
            let (greatest, ..) = keys.select_nth_unstable_by_key(10, |&key| Reverse(key));
            sorted_by_key(greatest, |&key| Reverse(key))
        },
    },
    Case {
        name: "nth_smallest",
        peers: &[BoostCompute],
        run: |x, _| x.random.nth_smallest(x.random.len() / 2).map(Output::Word),
        expected: |x| vec![*x.random.clone().select_nth_unstable(x.random.len() / 2).1],
    },
    Case {
        name: "is_sorted",
        peers: &[BoostCompute],
        run: |x, _| x.rising.is_sorted().map(|is_sorted| Output::Word(is_sorted.into())),
        expected: |_| vec![1],
    },
    Case {
        name: "find",
        peers: &[BoostCompute],
        run: |x, _| {
            let found = x.groups.find(|key| key.gt(255))?;
            Ok(Output::Word(found.unwrap_or(x.groups.len()) as u32))
        },
        expected: |x| vec![x.groups.len() as u32],
    },
    Case {
        name: "argmax",
        peers: &[Cub],
        run: |x, _| x.random.argmax().map(|at| Output::Word(at.unwrap_or(0) as u32)),
        expected: |x| {
            Vec::from_iter(
                (0..x.random.len() as u32).min_by_key(|&i| Reverse(x.random[i as usize])),
            )
        },
    },
    Case {
        name: "histogram",
        peers: &[Cub],
        run: |x, _| x.groups.histogram(256, |key| key).map(Output::Counts),
        expected: |x| {
            let mut counts = vec![0; 256];
            x.groups.iter().for_each(|&key| counts[key as usize] += 1);
            counts
        },
    },
    Case {
        name: "partition",
        peers: &[Cub],
        run: |x, _| x.random.partition(|key| key.ge(1 << 31)).map(|(a, b)| Output::Two(a, b)),
        expected: |x| sorted_by_key(&x.random, |&key| key < 1 << 31),
    },
    Case {
        name: "filter_by_mask",
        peers: &[Cub],
        run: |x, _| x.random.filter_by_mask(&x.mask).map(Output::One),
        expected: |x| x.random.iter().copied().filter(|key| key & 1 == 1).collect(),
    },
    Case {
        name: "unique",
        peers: BOTH,
        run: |x, _| x.rising.unique().map(Output::One),
        expected: |x| x.rising.chunk_by(u32::eq).map(|run| run[0]).collect(),
    },
    Case {
        name: "reversed",
        peers: &[BoostCompute],
        run: |x, _| x.random.reversed().map(Output::One),
        expected: |x| x.random.iter().copied().rev().collect(),
    },
    Case {
        name: "adjacent_difference",
        peers: BOTH,
        run: |x, _| x.random.adjacent_difference().map(Output::One),
        expected: |x| {
            let previous = [0].iter().chain(&x.random);
            x.random.iter().zip(previous).map(|(it, &previous)| it.wrapping_sub(previous)).collect()
        },
    },
];

fn sum(words: &[u32]) -> u32 {
    words.iter().copied().fold(0, u32::wrapping_add)
}

fn segments(x: &OnHost) -> impl Iterator<Item = &[u32]> {
    x.offsets.windows(2).map(|ends| &x.random[ends[0] as usize..ends[1] as usize])
}

fn sorted_by_key<T: Copy + Send, K: Ord>(items: &[T], key: impl Fn(&T) -> K + Sync) -> Vec<T> {
    let mut items = items.to_vec();
    items.par_sort_by_key(key);
    items
}

/// The key of each run, and then `total` of the positions of each.
fn by_run(keys: &[u32], total: impl Fn(Range<usize>) -> u32) -> Vec<u32> {
    let (mut firsts, mut totals, mut start) = (Vec::new(), Vec::new(), 0);
    for run in keys.chunk_by(u32::eq) {
        firsts.push(run[0]);
        totals.push(total(start..start + run.len()));
        start += run.len();
    }
    [firsts, totals].concat()
}

/// Both rising columns in order, with `alone` copies of each value that has no partner in the other
/// column, and `paired` of each two that are partners.
fn merged(x: &OnHost, alone: usize, paired: usize) -> Vec<u32> {
    let (mut a, mut b, mut out) = (&x.rising[..], &x.other_rising[..], Vec::new());
    while !(a.is_empty() && b.is_empty()) {
        let first = |list: &[u32]| list.first().copied().unwrap_or(u32::MAX);
        let (value, order) = (first(a).min(first(b)), first(a).cmp(&first(b)));
        out.extend(std::iter::repeat_n(value, if order == Equal { paired } else { alone }));
        (a, b) = (&a[usize::from(order != Greater)..], &b[usize::from(order != Less)..]);
    }
    out
}
