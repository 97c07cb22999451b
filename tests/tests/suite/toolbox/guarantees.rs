//! What holds for every primitive: under replays, where loops are cut short, and in a trace.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use ferrocl::prelude::*;
use ferrocl::{Result, trace};
use ferrocl_tests::{Capability, Driver, Rng, in_child, queue, require, scoped};

use super::cases::*;

/// Runs `check` on a buffer again and again, while another thread replays copies of each of
/// `contents` into it.
fn under_replays(
    contents: [&[u32]; 2],
    mut check: impl FnMut(&mut Buffer<u32>) -> Result<()>,
) -> Result<()> {
    let queue = Queue::current()?;
    let mut buffer = queue.upload(contents[0])?;
    let mut copies = Vec::new();
    for content in contents {
        let source = queue.upload(content)?;
        copies.push(queue.record(|recorder| recorder.copy(&source, &mut buffer))?);
    }
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            for turn in (0..).take_while(|_| !is_over.load(Ordering::Relaxed)) {
                copies[turn % 2].replay().unwrap();
                queue.finish().unwrap();
            }
        });
        let checks = std::panic::AssertUnwindSafe(|| (0..60).try_for_each(|_| check(&mut buffer)));
        let outcome = std::panic::catch_unwind(checks);
        is_over.store(true, Ordering::Relaxed);
        outcome.unwrap()
    })
}

#[test]
fn no_replay_changes_an_operand_between_two_commands_of_a_primitive() {
    require!(Capability::CommandBuffers);
    if skips_turn(1) {
        return;
    }
    on_own_path(|| {
        let len = 40_000;
        let (valid, wild) =
            (Vec::from_iter(0..len as u32), Rng::new(1).vec(len, |rng| rng.u32() | 1 << 31));
        let (values, mut target) = (Buffer::from_slice(&valid)?, Buffer::<u32>::zeros(len)?);
        let mut keys = Buffer::from_slice(&valid)?;
        under_replays([&valid, &wild], |x| {
            match target.scatter(x, &values) {
                Ok(()) => assert_holds(&target, &valid),
                refused => assert_refused(refused, &["out of range"]),
            }
            match keys.sort_segments(x) {
                Ok(()) => assert_holds(&keys, &valid),
                refused => assert_refused(refused, &["segment 0"]),
            }
            let kept = x.filter(|v| v.gt(len as u32))?.to_vec()?;
            assert!(kept.is_empty() || kept == wild);
            Ok(())
        })?;

        let mut sorted = wild.clone();
        sorted.sort();
        under_replays([&valid, &wild], |x| {
            x.sort()?;
            let found = x.to_vec()?;
            assert!([&valid, &wild, &sorted].contains(&&found));
            Ok(())
        })
    });
}

#[test]
fn a_remainder_in_a_histogram_loses_no_element() {
    require!(Capability::FullSpeed);
    on_own_path(|| {
        let times = Buffer::from_fn(1 << 23, |i| (i % 4096).cast::<f32>() + 500_000.0)?;
        assert_eq!(times.histogram(24, |t| (t % 24.0).cast::<u32>())?.sum()?, 1 << 23);
        Ok(())
    });
}

/// Four work-items go through all these empty segments, as they lie in one tile.
#[test]
fn a_loop_that_the_driver_cuts_short_is_an_error() -> Result<()> {
    if Capability::FullSpeed.skips_test() {
        return Ok(());
    }
    let queue = queue();
    "portable,group=4".parse::<ferrocl::toolbox::Tuning>()?.apply(queue.context());
    let (x, mut offsets) = (queue.upload(&[5u32])?, queue.zeros::<u32>(300_000)?);
    offsets.slice_mut(299_999..)?.fill(1)?;
    let sums = x.segments(&offsets).sum().and_then(|sums| sums.to_vec());
    match Driver::current() {
        Driver::Rusticl => assert_refused(sums, &["`sum`", "65,535 turns"]),
        _ => assert_eq!(sums?[299_997..], [0, 5]),
    }
    Ok(())
}

#[test]
fn a_trace_names_each_primitive_with_its_callers_file_and_line() {
    in_child(&[], || {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("trace.json");
        let recording = trace::start(&path).unwrap();
        let first_line = line!() + 2;
        scoped(|| {
            let x = Buffer::<u32>::iota(3)?;
            let doubled = x.map(|v| v * 2)?;
            doubled.rows([1, 3]).sum()
        });
        recording.finish().unwrap();
        let events: Vec<serde_json::Value> =
            serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        for (line, primitive) in (first_line..).zip(["from_fn", "map", "sum"]) {
            let name = format!("{primitive} {}:{line}", file!());
            assert!(events.iter().any(|event| event["name"] == *name), "no `{name}` in {events:?}");
        }
    });
}
