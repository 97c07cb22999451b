//! Kernels that report their own failure.

use std::sync::LazyLock;

use ferrocl::prelude::*;
use ferrocl::{Assertions, Error, Result};
use ferrocl_tests::{Capability, allocations_in, block_on, require, scoped};

use super::{add, another_queue, refused};

const SOURCE: &str = "kernel void count_down(global uint* x, uint tag, global uint* reports, uint report) {
    if (x[get_global_id(0)]-- == 0 && atomic_cmpxchg(reports + report, 0, 1) == 0) reports[report + 7] = tag;
}";

static ASSERTIONS: LazyLock<Assertions> =
    LazyLock::new(|| Assertions::new(|report| format!("launch {} found a zero", report[7])));

/// A kernel that takes 1 from each element, and fails on a 0.
struct CountDown(Kernel);

impl CountDown {
    fn new() -> Result<Self> {
        Program::build(SOURCE)?.kernel("count_down").map(Self)
    }

    fn launch(&self, queue: &Queue, x: &mut Buffer<u32>, tag: u32) -> Result<()> {
        // SAFETY: each work-item changes its own element, and the report as described.
        unsafe { queue.launch_checked(&self.0, x.len(), (x, tag), &ASSERTIONS) }
    }
}

#[test]
fn only_the_output_of_a_failed_launch_and_what_follows_from_it_is_unreadable() {
    for has_two_queues in [false, true] {
        scoped(|| {
            let (queue, count_down) = (Queue::current()?, CountDown::new()?);
            let other = if has_two_queues {
                another_queue(QueueProperties::empty())?
            } else {
                queue.clone()
            };
            let [mut before, mut bad, mut after] = [5, 1, 5].map(|n| queue.filled(2, n).unwrap());
            count_down.launch(&queue, &mut before, 1)?;
            count_down.launch(&queue, &mut bad, 2)?;
            let while_good = other.duplicate(&bad)?;
            count_down.launch(&other, &mut bad, 3)?;
            // Where the failure is known already, the copy is refused.
            let derived =
                queue.duplicate(&bad).and_then(|mut copy| add(&mut copy, 1).map(|()| copy));
            count_down.launch(&queue, &mut after, 4)?;

            let error = refused(derived.and_then(|copy| copy.to_vec()), &["launch 3 found a zero"]);
            assert!(matches!(error, Error::Failed { .. }));
            refused(bad.with_mapped(|_| ()), &["launch 3", "overwritten"]);
            assert_eq!(
                [before.to_vec()?, after.to_vec()?, while_good.to_vec()?],
                [[4; 2], [4; 2], [0; 2]]
            );
            bad.write(&[3, 3])?;
            count_down.launch(&queue, &mut bad, 5)?;
            assert_eq!(bad.to_vec()?, [2, 2]);
            Ok(())
        });
    }
}

#[test]
fn a_failure_shows_at_finish_at_an_event_and_at_a_future() {
    scoped(|| {
        let (queue, count_down) = (Queue::current()?, CountDown::new()?);
        count_down.launch(&queue, &mut queue.zeros(1)?, 1)?;
        refused(queue.finish(), &["earlier command", "launch 1"]);
        queue.finish()?;
        let mut x = queue.zeros(1)?;
        let event = queue.event_of(|queue| count_down.launch(queue, &mut x, 2));
        refused(event.and_then(|event| event.wait()), &["launch 2"]);
        let mut x = queue.zeros(1)?;
        count_down.launch(&queue, &mut x, 3)?;
        refused(x.to_vec_async().and_then(block_on), &["launch 3"]);
        Ok(())
    });
}

#[test]
fn the_first_failure_of_a_long_run_is_the_one_reported() {
    scoped(|| {
        let (queue, count_down) = (Queue::current()?, CountDown::new()?);
        let mut x = queue.upload(&[700u32])?;
        let run = (0..3000).try_for_each(|tag| count_down.launch(&queue, &mut x, tag));
        refused(run.and_then(|()| x.to_vec()), &["launch 700 found"]);
        Ok(())
    });
}

#[test]
fn an_earlier_launch_is_read_while_a_later_one_waits_for_a_user_event() {
    scoped(|| {
        let (queue, count_down) = (Queue::current()?, CountDown::new()?);
        let (other, go) =
            (another_queue(QueueProperties::empty())?, UserEvent::new(queue.context())?);
        let (mut free, mut held) = (queue.upload(&[1u32])?, queue.zeros(1)?);
        count_down.launch(&queue, &mut free, 1)?;
        count_down.launch(&queue.after(&[&go]), &mut held, 2)?;
        assert_eq!(other.to_vec(&free)?, [0]);
        go.complete()?;
        refused(held.to_vec(), &["launch 2"]);
        Ok(())
    });
}

#[test]
fn a_steady_loop_of_checked_launches_allocates_nothing() {
    scoped(|| {
        let (queue, count_down) = (Queue::current()?, CountDown::new()?);
        let mut x = queue.upload(&[1000u32])?;
        let mut round = || {
            let count = allocations_in(|| {
                (0..50).for_each(|_| count_down.launch(&queue, &mut x, 0).unwrap())
            });
            queue.finish().map(|()| count)
        };
        let counts = [round()?, round()?, round()?, round()?, round()?];
        assert_eq!(counts[4], 0, "{counts:?}");
        assert_eq!(x.to_vec()?, [750]);
        Ok(())
    });
}

#[test]
fn each_replay_has_an_outcome_of_its_own() {
    require!(Capability::CommandBuffers);
    scoped(|| {
        let (queue, count_down) = (Queue::current()?, CountDown::new()?);
        let mut x = queue.upload(&[1u32])?;
        // SAFETY: the work-item changes its own element, and the report as described.
        let mut commands = queue.record(|recorder| unsafe {
            recorder.launch_checked(&count_down.0, 1, (&mut x, 9u32), &ASSERTIONS)
        })?;
        commands.replay()?;
        assert_eq!(x.to_vec()?, [0]);
        commands.replay()?;
        refused(x.to_vec(), &["launch 9"]);
        x.fill(2)?;
        commands.replay()?;
        assert_eq!(x.to_vec()?, [1]);
        Ok(())
    });
}
