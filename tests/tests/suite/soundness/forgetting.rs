//! No guarantee rests on a destructor: `mem::forget` only leaks.

use std::mem::forget;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{self, Waker};

use ferrocl::TransferMode;
use ferrocl::prelude::*;
use ferrocl_tests::*;

use super::{another_queue, witness};

const LEN: usize = 4096;

fn poll_once(future: &mut (impl Future + Unpin)) {
    assert!(Pin::new(future).poll(&mut task::Context::from_waker(Waker::noop())).is_pending());
}

#[test]
fn a_forgotten_read_touches_no_other_memory() {
    for mode in [TransferMode::Plain, TransferMode::Staged] {
        let queue = queue();
        queue.context().set_transfer_mode(mode);
        let source = queue.filled(LEN, 7u32).unwrap();
        let go = UserEvent::new(queue.context()).unwrap();
        let held = queue.after(&[&go]);
        forget(held.read_async(&source, vec![0; LEN]).unwrap());
        forget(held.read_async(&source, [0; LEN]).unwrap());
        let mut polled = held.to_vec_async(&source).unwrap();
        poll_once(&mut polled);
        forget(polled);
        drop(held.to_vec_async(&source).unwrap());

        // These would take the place of any vector that was freed.
        let others = vec![vec![1u32; LEN]; 8];
        go.complete().unwrap();
        queue.finish().unwrap();
        assert!(others.iter().flatten().all(|value| *value == 1));
    }
}

#[test]
fn a_forgotten_write_keeps_its_data_and_its_place_in_the_order() {
    let queue = queue();
    let (mut target, data) = (queue.zeros::<u32>(LEN).unwrap(), Arc::<[u32]>::from([5; LEN]));
    let go = UserEvent::new(queue.context()).unwrap();
    forget(queue.after(&[&go]).write_async(&mut target, data.clone()).unwrap());
    let read = another_queue(&queue, true).to_vec_async(&target).unwrap();
    go.complete().unwrap();
    assert_eq!(read.wait().unwrap(), *data);
    assert_eq!(Arc::strong_count(&data), 2);
}

#[test]
fn a_forgotten_slice_leaves_its_buffer_whole_and_ordered() {
    let queue = queue();
    let mut numbers = queue.zeros::<u32>(4).unwrap();
    let go = UserEvent::new(queue.context()).unwrap();
    let (front, mut back) = numbers.split_at_mut(2).unwrap();
    queue.after(&[&go]).fill(&mut back, 9).unwrap();
    forget((front, back));
    let read = another_queue(&queue, false).to_vec_async(&numbers).unwrap();
    drop(numbers);
    let next = another_queue(&queue, false).filled(4, 1u32).unwrap();
    go.complete().unwrap();
    assert_eq!(read.wait().unwrap(), [0, 0, 9, 9]);
    assert_eq!(next.to_vec().unwrap(), [1; 4]);
}

#[test]
fn a_forgotten_user_event_holds_up_only_its_dependants() {
    // The work that it holds up stays with the driver for the life of the process.
    in_child(&[], || {
        let other = with_default(|| {
            let queue = Queue::current()?;
            let (mut held, go) = (Buffer::<u32>::zeros(4)?, UserEvent::new(queue.context())?);
            queue.after(&[&go]).fill(&mut held, 1)?;
            forget(go);
            another_queue(&queue, false).filled(4, 2u32)
        });
        assert_eq!(other.unwrap().to_vec().unwrap(), [2; 4]);
    });
}

#[test]
fn a_forgotten_event_future_does_not_keep_others_from_waking() {
    let queue = queue();
    let go = UserEvent::new(queue.context()).unwrap();
    let marker = queue.after(&[&go]).marker().unwrap();
    let mut polled = marker.clone().into_future();
    poll_once(&mut polled);
    forget(polled);
    let (called, until_called) = witness();
    marker.on_complete(|_| drop(called)).unwrap();
    go.complete().unwrap();
    block_on(marker).unwrap();
    until_called();
}

#[test]
fn forgotten_memory_is_never_handed_out_again() {
    let queue = queue();
    let buffer = queue.filled(LEN, 3u32).unwrap();
    let read = queue.to_vec_async(&buffer).unwrap();
    forget(buffer);
    let pinned = Pinned::<u32>::zeros_in(queue.context(), LEN).unwrap();
    let address = pinned.as_ptr();
    forget(pinned);

    assert_eq!(queue.zeros::<u32>(LEN).unwrap().to_vec().unwrap(), [0; LEN]);
    assert_eq!(queue.context().pool_stats().hits, 0);
    assert_ne!(Pinned::<u32>::zeros_in(queue.context(), LEN).unwrap().as_ptr(), address);
    assert_eq!(read.wait().unwrap(), [3; LEN]);
}
