//! Primitives on 8- and 16-bit elements, against a copy of the same buffer.

use std::cell::RefCell;

use ferrocl::prelude::*;
use ferrocl::toolbox::Integer;

use crate::Result;
use crate::bench::Bench;
use crate::measure::{Entry, on_queue};
use crate::suites::primitives::{Key, filter, scan};
use crate::table::{Goal, Table};

pub fn run(bench: &Bench) -> Result {
    let mut bytes = vec![0; if bench.on_gpu { 1 << 29 } else { 1 << 23 }];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    let title = format!("Primitives on {} MiB of narrow elements", bytes.len() >> 20);
    let table = Table::new(bench, &title, [&["ferrocl"], &[], &["copy"]]);
    let pairs = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
    rows(bench, &table, &bytes)?;
    rows(bench, &table, &Vec::from_iter(pairs))
}

fn rows<K: Key + Integer<Sum = u64>>(bench: &Bench, table: &Table, host: &[K]) -> Result {
    let (queue, last) = (&bench.queue, host.len() - 1);
    let (x, copy) = (queue.upload(host)?, RefCell::new(queue.zeros::<K>(host.len())?));
    // `traffic` is the elements moved for each one of the input; a copy's is two.
    let row = |case: &str, traffic: f64, ours: Entry<'_>| {
        let copying = || queue.copy(&x, &mut copy.borrow_mut());
        let copying = on_queue(queue, copying, |()| Ok(copy.borrow().get(last)? == host[last]));
        table.row(
            &format!("{case}, {}", K::INFO.rust_name),
            || Ok(vec![ours, copying]),
            |times| {
                let reached = (traffic / times.ours) / (2.0 / times.limits[0]);
                bench.gpu_goal(Goal::share(0.7, reached, "copy's bandwidth"))
            },
        );
    };
    let wide = || host.iter().map(|&key| key.into());
    let is_flipped = |flipped: Buffer<K>| {
        Ok(flipped.to_vec()?.into_iter().map(K::into).eq(wide().map(|v| v ^ K::HALF.into())))
    };
    row("map", 2.0, on_queue(queue, || x.map(|v| v ^ K::HALF), is_flipped));
    row("sum", 1.0, on_queue(queue, || x.sum(), |sum| Ok(sum == wide().sum::<u64>())));
    row("max", 1.0, on_queue(queue, || x.max(), |max| Ok(max == host.iter().copied().max())));
    row("scan", 2.0, scan(queue, host)?);
    row("filter", 1.5, filter(queue, host)?);
    Ok(())
}
