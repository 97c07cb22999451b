//! The cost of a launch with four arguments.
#![allow(unsafe_code)]

use std::mem::swap;

use ferrocl::Buffer;

use crate::Result;
use crate::bench::Bench;
use crate::data::{Affine, random_words, source};
use crate::libraries::{Explicit, Libraries, Library, Opencl3, Raw, Scoped, entries};
use crate::measure::{Entry, entry, timed};
use crate::table::{Goal, Table};

pub(super) const LEN: usize = 256;
pub(super) const BATCH: usize = 200;

pub fn run(bench: &Bench) -> Result {
    let libraries =
        Libraries { opencl3: Opencl3::sharing(&bench.queue), ..Libraries::open(&bench.queue)? };
    let raw = Raw(&libraries.opencl3);
    let table = Table::new(bench, "Launch", [Libraries::OURS, Libraries::PEERS, &["raw calls"]]);
    for (case, batch) in [("one of 200 in a row", BATCH), ("launch and finish", 1)] {
        let entries = || {
            let mut entries = entries!(libraries, launches(batch));
            entries.push(launches(&raw, batch)?);
            Ok(entries)
        };
        table.row(case, entries, |times| {
            let mut goal = Goal::within(1.05, times.ours, times.limits[0], "raw");
            if batch == BATCH {
                let ratio = times.peers[1] / times.ours;
                let text = format!("1.4x as fast as opencl3 (is {ratio:.2})");
                goal = goal.and(Goal { text, met: ratio >= 1.4 });
            }
            bench.gpu_goal(goal)
        });
    }

    other_forms(bench, &raw)?;

    let count = allocations(&libraries.explicit)? + allocations(&Scoped)?;
    let goal = Goal { text: "none".into(), met: count == 0 };
    println!(
        "\nHeap allocations in {} launches: {count}. The goal is {}: {}.",
        2 * BATCH,
        goal.text,
        goal.verdict()
    );
    Ok(())
}

/// Each launch reads what the one before it wrote, so that none can be lost unnoticed.
pub(super) fn launches<L: Library>(library: &L, batch: usize) -> Result<Entry<'_>> {
    let kernel = library.build(&source(0))?;
    let input = random_words(LEN);
    let (mut x, mut y) = (library.upload(&input)?, library.allocate(LEN)?);
    let mut launched = 0;
    Ok(entry(move |verify| {
        let (seconds, ()) = timed(|| {
            for _ in 0..batch {
                library.launch(&kernel, LEN, &x, &mut y)?;
                swap(&mut x, &mut y);
            }
            library.finish()
        })?;
        launched += batch;
        if verify {
            Affine::check(&input, launched, &library.download(&x, LEN)?)?;
        }
        Ok(seconds / batch as f64)
    }))
}

/// The other ways to launch, beside the raw calls of an ordinary launch.
fn other_forms(bench: &Bench, raw: &Raw) -> Result {
    let title = "Other ways to launch, one of 200 in a row";
    let table = Table::new(bench, title, [&["ferrocl"], &[], &["raw calls"]]);
    let queue = &bench.queue;
    let kernel = Explicit(queue.clone()).build(&source(0))?;
    let input = random_words(LEN);
    let (x, Affine { a, b }) = (queue.upload(&input)?, Affine::STEP);

    let row =
        |case, y: Buffer<u32>, batch: &mut dyn FnMut(&mut Buffer<u32>) -> ferrocl::Result<()>| {
            let (mut y, input) = (y, &input);
            let ours = entry(move |verify| {
                let (seconds, ()) = timed(|| Ok(batch(&mut y).and(queue.finish())?))?;
                if verify {
                    Affine::check(input, 1, &y.to_vec()?)?;
                }
                Ok(seconds / BATCH as f64)
            });
            table.row(case, || Ok(vec![ours, launches(raw, BATCH)?]), |_| None);
        };

    let mut y = Buffer::zeros(LEN)?;
    let bound = kernel.bind((a, b, &x, &mut y))?;
    // SAFETY: each work-item touches its own element of two buffers of that length.
    let launch = |_| unsafe { bound.launch(LEN) };
    row("arguments that stay set", y, &mut |_| (0..BATCH).try_for_each(launch));

    // SAFETY: as above.
    let with_event =
        |y: &mut Buffer<u32>| unsafe { kernel.launch_event(LEN, (a, b, &x, y)) }.map(drop);
    row("with an event", Buffer::zeros(LEN)?, &mut |y| (0..BATCH).try_for_each(|_| with_event(y)));

    let mut y = Buffer::zeros(LEN)?;
    let recorded = queue.record(|recorder| {
        // SAFETY: as above.
        (0..BATCH).try_for_each(|_| unsafe { recorder.launch(&kernel, LEN, (a, b, &x, &mut y)) })
    });
    match recorded {
        Ok(mut commands) => row("from a command buffer", y, &mut |_| commands.replay()),
        Err(ferrocl::Error::Unsupported { .. }) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

fn allocations(library: &impl Library) -> Result<u64> {
    let kernel = library.build(&source(0))?;
    let (x, mut y) = (library.allocate(LEN)?, library.allocate(LEN)?);
    let mut launch = || library.launch(&kernel, LEN, &x, &mut y);
    launch()?;
    let mut outcome = Ok(());
    let counts = allocation_counter::measure(|| outcome = (0..BATCH).try_for_each(|_| launch()));
    outcome.map(|()| counts.count_total)
}
