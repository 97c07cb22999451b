//! The primitives by key, by segment and by order, beside Boost.Compute and CUB.

mod cases;
mod columns;

use ferrocl::prelude::*;
use rayon::prelude::*;

use self::cases::{CASES, Case, Copies, Output};
use self::columns::{OnHost, Uploaded, digest};
use crate::Result;
use crate::bench::Bench;
use crate::data::{check, show_len};
use crate::measure::{Entry, entry, timed};
use crate::peers::Peer;
use crate::suites::primitives::near_cub;
use crate::table::{Table, Times};

const PEERS: [Peer; 2] = [Peer::BoostCompute, Peer::Cub];

pub fn run(bench: &Bench) -> Result {
    let [boost, cub] = PEERS.map(|peer| peer.start(bench));
    let servers = [boost?, cub?];
    let table =
        Table::new(bench, "Algorithms on u32", [&["ferrocl"], &["Boost.Compute"], &["CUB"]]);
    let lengths = [1 << 10, 1 << 16, 1 << 20, 3_000_017, 1 << 24, 1 << 28];
    for len in bench.sizes(&lengths, &[1 << 10, 1 << 20, 1 << 24], 1 << 20) {
        let name = |case: &Case| format!("{} {}", case.name, show_len(len));
        let cases =
            Vec::from_iter(CASES.iter().filter(|case| name(case).contains(&bench.options.only)));
        if cases.is_empty() {
            continue;
        }
        let host = OnHost::new(len);
        let columns = host.upload()?;
        // At the greatest length these take longer than the timing, and some GiB each.
        let digests = cases.chunks(6).flat_map(|some| {
            some.par_iter().map(|case| digest(&(case.expected)(&host))).collect::<Vec<_>>()
        });
        for (case, expected) in cases.iter().zip(digests) {
            let entries = || {
                let peers = PEERS.iter().zip(&servers).map(|(peer, server)| {
                    let server = server.as_ref().filter(|_| case.peers.contains(peer))?;
                    server.entry_with_digest(case.name, len, expected)
                });
                Ok([ours(&bench.queue, case, &columns, expected)?]
                    .into_iter()
                    .chain(peers)
                    .collect())
            };
            let goal = |times: &Times| {
                let goals = case.peers.iter().map(|peer| match peer {
                    Peer::Cub => near_cub(times.ours, times.limits[0]),
                    _ => times.at_least(2.0),
                });
                goals.reduce(|first, second| first.and(second)).filter(|_| bench.on_gpu)
            };
            table.row(&name(case), entries, goal);
        }
    }
    Ok(())
}

fn ours<'a>(queue: &'a Queue, case: &'a Case, x: &'a Uploaded, expected: u64) -> Result<Entry<'a>> {
    let mut copies: Copies = [queue.zeros(x.random.len())?, queue.zeros(x.random.len())?];
    Ok(entry(move |verify| {
        if case.name.starts_with("sort") {
            queue.copy(&x.random, &mut copies[0])?;
            queue.copy(&x.rising, &mut copies[1])?;
            queue.finish()?;
        }
        let (seconds, output) = timed(|| {
            let output = (case.run)(x, &mut copies)?;
            // As for the peers, nothing is left to wait for once the host has the answer.
            if !matches!(output, Output::Word(_)) {
                queue.finish()?;
            }
            Ok(output)
        })?;
        check(!verify || digest(&words(output, &copies)?) == expected).map(|()| seconds)
    }))
}

fn words(output: Output, copies: &Copies) -> ferrocl::Result<Vec<u32>> {
    let narrowed = |wide: Buffer<u64>| wide.convert::<u32>()?.to_vec();
    let parts = match output {
        Output::One(all) => vec![all.to_vec()?],
        Output::Two(keys, values) => vec![keys.to_vec()?, values.to_vec()?],
        Output::Sums(keys, sums) => vec![keys.to_vec()?, narrowed(sums)?],
        Output::Counts(counts) => vec![narrowed(counts)?],
        Output::Word(word) => vec![vec![word]],
        Output::InPlace(count) => {
            copies[..count].iter().map(|copy| copy.to_vec()).collect::<ferrocl::Result<_>>()?
        }
    };
    let join = |mut all: Vec<u32>, part| {
        all.extend(part);
        all
    };
    Ok(parts.into_iter().reduce(join).unwrap_or_default())
}
