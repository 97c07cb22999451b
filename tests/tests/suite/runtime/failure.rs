//! What follows from a user event that fails.

use std::sync::mpsc::channel;

use ferrocl::prelude::*;
use ferrocl_tests::{PATIENCE, block_on, queue, scoped};

use super::{add, another_queue, kernel, refused};

#[test]
fn everything_that_depends_on_a_failed_event_fails() {
    scoped(|| {
        let (queue, other) = (Queue::current()?, another_queue(QueueProperties::empty())?);
        let [mut source, mut copy, mut apart] =
            [1, 2, 3].map(|n| queue.filled(4, n as u32).unwrap());
        let (gate, (sender, notified)) = (UserEvent::new(queue.context())?, channel());
        let written = queue.after(&[&gate]).write_async(&mut source, vec![9; 4])?;
        written.event().notify(&sender, ())?;
        // SAFETY: each work-item touches its own element of two buffers of that length.
        unsafe { other.launch(&kernel("move")?, 4, (&source, &mut copy))? };
        let read = copy.to_vec_async()?;
        add(&mut apart, 1)?;
        gate.fail(-77)?;

        assert_eq!(
            refused(written.event().status().and(written.event().wait()), &["-77"]).raw_code(),
            Some(-77)
        );
        assert_eq!(written.wait_or_recover().unwrap_err().value, [9; 4]);
        refused(notified.recv_timeout(PATIENCE).unwrap().1, &["user event"]);
        refused(block_on(read), &["user event"]);
        refused(source.to_vec(), &["overwritten"]);
        refused(copy.with_mapped(|_| ()), &["overwritten"]);
        refused(add(&mut copy, 1), &["`add`", "overwritten"]);
        assert_eq!(apart.to_vec()?, [4; 4], "a command that only queued behind it has run");
        queue.finish()
    });
}

#[test]
fn only_the_range_that_a_failed_command_wrote_is_unreadable_and_only_until_overwritten() {
    scoped(|| {
        let (mut numbers, gate) =
            (Buffer::from_slice(&[1u8; 6])?, UserEvent::new(&Context::current()?)?);
        Queue::current()?.after(&[&gate]).fill(&mut *numbers.slice_mut(2..5)?, 0)?;
        drop(gate);
        assert_eq!((numbers.slice(..2)?.to_vec()?, numbers.get(5)?), (vec![1, 1], 1));
        numbers.slice_mut(3..4)?.write(&[3])?;
        assert_eq!(numbers.get(3)?, 3);
        refused(numbers.get(2), &["dropped before it was set"]);
        refused(numbers.get(4), &["dropped before it was set"]);
        numbers.slice_mut(2..5)?.fill(7)?;
        assert_eq!(numbers.to_vec()?, [1, 1, 7, 7, 7, 1]);
        Ok(())
    });
}

#[test]
fn a_command_behind_an_event_that_has_failed_is_refused_and_changes_nothing() {
    scoped(|| {
        let (mut numbers, gate) =
            (Buffer::from_slice(&[1u8])?, UserEvent::new(&Context::current()?)?);
        let event = gate.event();
        refused(gate.fail(0), &["negative"]);
        refused(
            Queue::current()?.after(&[&event]).fill(&mut numbers, 2),
            &["waits for has failed"],
        );
        assert_eq!(numbers.to_vec()?, [1]);
        Ok(())
    });
}

#[test]
fn leaving_a_scope_reports_a_failure_that_nobody_saw_once() {
    let context = queue().context().clone();
    let fail_unseen = || {
        let gate = UserEvent::new(&context)?;
        Queue::current()?.after(&[&gate]).zeros::<u8>(4).map(drop)
    };
    refused(with_context(&context, fail_unseen), &["earlier command", "dropped"]);
    with_context(&context, || Ok(())).unwrap();
}

#[test]
fn leaving_a_scope_does_not_wait_behind_an_unset_event() {
    let context = queue().context().clone();
    let (gate, before, behind) = with_context(&context, || {
        let (queue, gate) = (Queue::current()?, UserEvent::new(&context)?);
        let before = queue.event_of(|queue| queue.zeros::<u8>(1 << 16).map(drop))?;
        let behind = queue.after(&[&gate]).filled(2, 5u8)?;
        Ok((gate, before, behind))
    })
    .unwrap();
    assert_eq!(
        before.command_execution_status().unwrap(),
        ferrocl::constants::ExecutionStatus::Complete
    );
    gate.complete().unwrap();
    assert_eq!(behind.to_vec().unwrap(), [5, 5]);
}
