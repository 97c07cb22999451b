//! `finish` and the end of a scope wait for their commands' callbacks.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::channel;
use std::thread::sleep;
use std::time::Duration;

use ferrocl::prelude::*;
use ferrocl::{Error, Result};
use ferrocl_tests::*;

const CALLBACKS: usize = 20;

/// Gives each of some commands a slow callback, which counts itself. `last` ends the last one.
fn add_callbacks(queue: &Queue, last: fn()) -> Result<Arc<AtomicUsize>> {
    let (mut numbers, count) = (queue.zeros::<u32>(4)?, Arc::new(AtomicUsize::new(0)));
    for _ in 0..CALLBACKS {
        let count = count.clone();
        queue.event_of(|queue| queue.fill(&mut numbers, 1))?.on_complete(move |_| {
            sleep(Duration::from_millis(2));
            if count.fetch_add(1, SeqCst) + 1 == CALLBACKS {
                last();
            }
        })?;
    }
    Ok(count)
}

#[test]
fn finish_waits_for_callbacks() -> Result<()> {
    let queue = queue();
    let count = add_callbacks(&queue, || ())?;
    queue.finish()?;
    assert_eq!(count.load(SeqCst), CALLBACKS);
    Ok(())
}

#[test]
fn finish_reports_a_panic_in_the_last_callback() -> Result<()> {
    let queue = queue();
    add_callbacks(&queue, || panic!("on purpose"))?;
    assert!(matches!(queue.finish(), Err(Error::Panicked { .. })));
    queue.finish()
}

#[test]
fn the_end_of_a_scope_waits_for_callbacks_and_reports_a_panic() {
    in_child(&[], || {
        let count = with_default(|| add_callbacks(&Queue::current()?, || ())).unwrap();
        assert_eq!(count.load(SeqCst), CALLBACKS);
        let ended = with_default(|| add_callbacks(&Queue::current()?, || panic!("on purpose")));
        assert!(matches!(ended, Err(Error::Panicked { .. })), "{ended:?}");
    });
}

#[test]
fn a_callback_may_finish_its_queue_while_the_program_does() {
    in_child(&[], || {
        let (queue, (sender, outcomes)) = (queue(), channel());
        for _ in 0..3 {
            let (own, sender) = (queue.clone(), sender.clone());
            queue
                .marker()
                .unwrap()
                .on_complete(move |_| sender.send(own.finish()).unwrap())
                .unwrap();
        }
        queue.finish().unwrap();
        assert_eq!(outcomes.try_iter().map(Result::unwrap).count(), 3);
    });
}

#[test]
fn finish_does_not_wait_for_a_callback_of_another_queue_that_cannot_run_yet() {
    in_child(&[], || {
        let first = queue();
        let second = first.sibling(QueueProperties::empty()).unwrap();
        let (go, (sender, called)) = (UserEvent::new(first.context()).unwrap(), channel());
        second.after(&[&go]).marker().unwrap().notify(&sender, ()).unwrap();
        first.marker().and_then(|_| first.finish()).unwrap();
        go.complete().and_then(|()| second.finish()).unwrap();
        called.try_recv().unwrap().1.unwrap();
    });
}

#[test]
fn callbacks_of_work_that_can_run_are_called_before_the_process_ends() {
    let child = start_child(&[], || _ = add_callbacks(&queue(), || println!("the last one ran")));
    let outcome = child.unwrap().wait();
    outcome.assert_success();
    assert!(outcome.stdout.contains("the last one ran"), "{outcome:?}");
}
