//! The single-pass primitives, against a copy of the same buffer.

use std::cell::RefCell;

use ferrocl::prelude::*;

use crate::Result;
use crate::bench::Bench;
use crate::data::random_words;
use crate::measure::{Entry, on_queue};
use crate::table::{Goal, Table};

const WIDTH: usize = 10_007;
const BINS: usize = 256;

pub fn run(bench: &Bench) -> Result {
    let height = if bench.on_gpu && !bench.options.quick { 13_003 } else { 401 };
    let (queue, len) = (&bench.queue, WIDTH * height);
    let title = format!("Primitives on {len} u32s");
    let table = Table::new(bench, &title, [&["ferrocl"], &[], &["copy"]]);

    let host = random_words(len);
    let values = || host.iter().copied();
    let (x, copy) = (queue.upload(&host)?, RefCell::new(queue.zeros::<u32>(len)?));
    let backwards =
        Buffer::from_fn(len, |index| (Expr::from(len as u64 - 1) - index).cast::<u32>())?;
    let (heads, y) = (x.map(|v| (v & 63).eq(0).cast::<u32>())?, x.map(|v| v >> 16)?);
    let out = RefCell::new(queue.zeros::<u32>(len)?);

    // `words` is the traffic for each element; a copy's is two.
    let row = |case: &str, words: f64, share: f64, entry: Entry<'_>| {
        let copying = || queue.copy(&x, &mut copy.borrow_mut());
        let copying =
            on_queue(queue, copying, |()| Ok(copy.borrow().get(len - 1)? == host[len - 1]));
        table.row(
            case,
            || Ok(vec![entry, copying]),
            |times| {
                let reached = (words / times.ours) / (2.0 / times.limits[0]);
                let goal = Goal::share(share, reached, "copy's bandwidth");
                bench.gpu_goal(goal)
            },
        );
    };

    let mapped = values().map(|v| v.wrapping_mul(3) ^ 7);
    row("map", 2.0, 0.9, gives(queue, || x.map(|v| (v * 3) ^ 7), mapped));
    row("zip", 3.0, 0.9, gives(queue, || x.zip(&y, |a, b| a ^ b), values().map(|v| v ^ (v >> 16))));
    row("convert", 2.0, 0.7, gives(queue, || x.convert::<f32>(), values().map(|v| v as f32)));
    row("iota", 1.0, 0.7, gives(queue, || Buffer::<u32>::iota(len), 0..len as u32));

    row("min", 1.0, 0.7, finds(queue, || x.min(), || values().min()));
    let first_largest = || values().max().and_then(|max| values().position(|v| v == max));
    row("argmax", 1.0, 0.7, finds(queue, || x.argmax(), first_largest));
    let dot = || values().map(|v| u64::from(v) * u64::from(v >> 16)).fold(0, u64::wrapping_add);
    row("dot", 2.0, 0.7, finds(queue, || x.dot(&y), dot));
    row(
        "count",
        1.0,
        0.7,
        finds(queue, || x.count(|v| v.lt(1 << 30)), || values().filter(|&v| v < 1 << 30).count()),
    );
    let row_sums = host.chunks(WIDTH).map(|row| row.iter().map(|&v| u64::from(v)).sum::<u64>());
    row("sums of rows", 1.0, 0.7, gives(queue, || x.rows([height, WIDTH]).sum(), row_sums));
    let column_sums = || {
        let add = |sums: Vec<u64>, row: &[u32]| {
            sums.iter().zip(row).map(|(sum, &v)| sum + u64::from(v)).collect()
        };
        host.chunks(WIDTH).fold(vec![0; WIDTH], add)
    };
    let is_right = |sums: Buffer<u64>| Ok(sums.to_vec()? == column_sums());
    row(
        "sums of columns",
        1.0,
        0.7,
        on_queue(queue, || x.columns([height, WIDTH]).sum(), is_right),
    );

    let exclusive =
        values().scan(0u32, |total, v| Some(std::mem::replace(total, total.wrapping_add(v))));
    row("exclusive scan", 2.0, 0.7, gives(queue, || x.exclusive_scan(), exclusive));
    let segmented = values().scan(0u32, |total, v| {
        *total = if v & 63 == 0 { v } else { total.wrapping_add(v) };
        Some(*total)
    });
    row("segmented scan", 3.0, 0.7, gives(queue, || x.segmented_inclusive_scan(&heads), segmented));

    let is_split = |(odd, even): (Buffer<u32>, Buffer<u32>)| {
        let holds = |part: Vec<u32>, bit| part.into_iter().eq(values().filter(|v| v & 1 == bit));
        Ok(holds(odd.to_vec()?, 1) && holds(even.to_vec()?, 0))
    };
    row("partition", 2.0, 0.7, on_queue(queue, || x.partition(|v| (v & 1).eq(1)), is_split));
    row("unique", 2.0, 0.7, gives(queue, || x.unique(), host.chunk_by(u32::eq).map(|run| run[0])));
    row("gather, backwards", 3.0, 0.7, gives(queue, || x.gather(&backwards), values().rev()));
    let is_reversed = |()| Ok(out.borrow().to_vec()?.into_iter().eq(values().rev()));
    row(
        "scatter, backwards",
        3.0,
        0.7,
        on_queue(queue, || out.borrow_mut().scatter(&backwards, &x), is_reversed),
    );
    let is_counted = |counts: Buffer<u64>| Ok(counts.to_vec()? == histogram(&host));
    row(
        "histogram, 256 bins",
        1.0,
        0.7,
        on_queue(queue, || x.histogram(BINS, |v| v >> 24), is_counted),
    );

    let is_even = |()| {
        let expected = (len / BINS) as u64;
        Ok(histogram(&out.borrow().to_vec()?)
            .iter()
            .all(|count| count.abs_diff(expected) < expected / 10))
    };
    row(
        "random bits",
        1.0,
        0.7,
        on_queue(queue, || out.borrow_mut().fill_random(&mut Philox::new(1)), is_even),
    );
    Ok(())
}

fn gives<'a, T: ClType + PartialEq>(
    queue: &'a Queue,
    work: impl FnMut() -> ferrocl::Result<Buffer<T>> + 'a,
    expected: impl Iterator<Item = T> + Clone + 'a,
) -> Entry<'a> {
    on_queue(queue, work, move |output| Ok(output.to_vec()?.into_iter().eq(expected.clone())))
}

fn finds<'a, T: PartialEq>(
    queue: &'a Queue,
    work: impl FnMut() -> ferrocl::Result<T> + 'a,
    expected: impl Fn() -> T + 'a,
) -> Entry<'a> {
    on_queue(queue, work, move |found| Ok(found == expected()))
}

fn histogram(values: &[u32]) -> Vec<u64> {
    let mut counts = vec![0; BINS];
    values.iter().for_each(|value| counts[(value >> 24) as usize] += 1);
    counts
}
