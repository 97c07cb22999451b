//! A panic in any closure, callback or trait of the user's leaves the library usable.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{self, Wake, Waker};

use ferrocl::Error;
use ferrocl::prelude::*;
use ferrocl_tests::*;

use super::{Witness, another_queue, svm_kinds, witness};

fn boom<T>() -> T {
    panic!("on purpose")
}

#[track_caller]
fn assert_unwinds<T>(body: impl FnOnce() -> T) {
    let payload = catch_unwind(AssertUnwindSafe(body)).err().expect("the panic was swallowed");
    assert_eq!(payload.downcast_ref(), Some(&"on purpose"));
}

#[test]
fn a_panic_in_a_scope_restores_the_outer_one() {
    let (outer, inner) = (queue(), queue());
    Scope::from(outer.clone()).run(|| {
        assert_unwinds(|| with_queue::<()>(&inner, boom));
        assert_unwinds(|| with_context::<()>(inner.context(), boom));
        assert_unwinds(|| Scope::from(inner.clone()).run::<()>(boom));
        assert_eq!(Queue::current().unwrap(), outer);
    });
}

#[test]
fn a_panic_while_mapped_unmaps_and_keeps_what_was_written() {
    let queue = queue();
    let mut buffers = vec![queue.zeros::<u32>(2).unwrap(), queue.adopt(vec![0; 2]).unwrap()];
    buffers.extend(svm_kinds().map(|kind| queue.svm(2, kind).unwrap()));
    for mut buffer in buffers {
        assert_unwinds(|| buffer.with_mapped::<()>(|_| boom()));
        assert_unwinds(|| {
            buffer.with_mapped_mut::<()>(|elements| {
                elements[0] = 7;
                boom()
            })
        });
        let mut second = buffer.slice_mut(1..).unwrap();
        another_queue(&queue, false).fill(&mut second, 8).unwrap();
        assert_eq!(buffer.to_vec().unwrap(), [7, 8]);
    }
}

#[test]
fn a_panic_while_an_image_is_mapped_keeps_what_was_written() {
    require!(Capability::Images);
    let mut image = queue().image_zeros(Shape::D2([1, 1]), Format::RGBA8).unwrap();
    assert_unwinds(|| {
        image.with_mapped_mut::<()>(.., |mut pixels| {
            pixels.rows_mut().for_each(|row| row.fill([9; 4]));
            boom()
        })
    });
    assert_eq!(image.to_vec().unwrap(), [[9; 4]]);
}

#[test]
fn a_panic_in_a_queues_closure_keeps_the_commands_before_it() {
    let queue = queue();
    let mut numbers = queue.zeros::<u32>(2).unwrap();
    assert_unwinds(|| queue.event_of(|queue| queue.fill(&mut numbers, 4).and_then(|()| boom())));
    assert_unwinds(|| queue.external::<()>(&mut numbers, boom));
    if Capability::CommandBuffers.is_present_or_skipped() {
        assert_unwinds(|| queue.record(|into| into.fill(&mut numbers, 5).and_then(|()| boom())));
    }
    assert_eq!(another_queue(&queue, true).to_vec(&numbers).unwrap(), [4, 4]);
}

/// Host data that panics when it is looked at, or else when it is dropped.
struct Hostile {
    data: Option<Vec<u32>>,
    _witness: Witness,
}

impl AsMut<[u32]> for Hostile {
    fn as_mut(&mut self) -> &mut [u32] {
        self.data.as_deref_mut().unwrap_or_else(boom)
    }
}

impl Drop for Hostile {
    fn drop(&mut self) {
        if self.data.is_some() {
            boom()
        }
    }
}

#[test]
fn a_panic_in_a_transfers_owner_stops_no_later_transfer() {
    let queue = queue();
    let numbers = queue.upload(&[1u32, 2]).unwrap();
    assert_unwinds(|| queue.read_async(&numbers, Hostile { data: None, _witness: witness().0 }));
    for _ in 0..2 {
        let (_witness, until_dropped) = witness();
        let go = UserEvent::new(queue.context()).unwrap();
        let owner = Hostile { data: Some(vec![0; 2]), _witness };
        drop(queue.after(&[&go]).read_async(&numbers, owner).unwrap());
        go.complete().unwrap();
        until_dropped();
    }
    assert_eq!(block_on(numbers.to_vec_async().unwrap()).unwrap(), [1, 2]);
}

#[test]
fn a_panic_that_drops_a_user_event_and_a_future_fails_the_dependants() {
    let queue = queue();
    let mut numbers = queue.zeros::<u32>(2).unwrap();
    assert_unwinds::<()>(|| {
        let go = UserEvent::new(queue.context()).unwrap();
        let _pending = queue.after(&[&go]).write_async(&mut numbers, vec![1, 2]).unwrap();
        boom()
    });
    assert!(matches!(numbers.to_vec(), Err(Error::Failed { .. })));
    numbers.write(&[3, 4]).unwrap();
    assert_eq!(numbers.to_vec().unwrap(), [3, 4]);
}

#[test]
fn a_panic_in_a_waker_stops_no_other_future() {
    struct Panicking;
    impl Wake for Panicking {
        fn wake(self: Arc<Self>) {
            boom()
        }
    }
    let queue = queue();
    let numbers = queue.upload(&[1u32, 2]).unwrap();
    let go = UserEvent::new(queue.context()).unwrap();
    let [mut first, second] = [(); 2].map(|()| queue.after(&[&go]).to_vec_async(&numbers).unwrap());
    let waker = Waker::from(Arc::new(Panicking));
    assert!(Pin::new(&mut first).poll(&mut task::Context::from_waker(&waker)).is_pending());
    go.complete().unwrap();
    assert_eq!(block_on(second).unwrap(), [1, 2]);
    assert_eq!(first.wait().unwrap(), [1, 2]);
}

#[test]
fn a_panic_whose_payload_panics_in_turn_stops_no_later_callback() {
    let queue = queue();
    let marker = queue.marker().unwrap();
    // Once the command is over, callbacks run in the order that they are added.
    marker.wait().unwrap();
    let payload = Hostile { data: Some(Vec::new()), _witness: witness().0 };
    marker.on_complete(|_| std::panic::panic_any(payload)).unwrap();
    let (called, until_called) = witness();
    marker.on_complete(|_| drop(called)).unwrap();
    until_called();
    assert!(matches!(queue.finish(), Err(Error::Panicked(_))));
    queue.finish().unwrap();
}

#[test]
fn a_panic_in_a_destructor_callback_stops_no_later_one() {
    let queue = queue();
    for _ in 0..2 {
        let (called, until_called) = witness();
        let buffer = queue.upload(&[1u8]).unwrap();
        buffer.on_destroy(|| (drop(called), boom::<()>()).1).unwrap();
        drop(buffer);
        queue.finish().unwrap();
        until_called();
    }
}

#[test]
fn a_panic_in_a_native_kernel_skips_those_that_depend_on_it() {
    require!(Capability::NativeKernels);
    let queue = queue();
    let (mut first, mut second) = (queue.zeros::<u32>(1).unwrap(), queue.zeros::<u32>(1).unwrap());
    let (go, (ran, has_run)) =
        (UserEvent::new(queue.context()).unwrap(), std::sync::mpsc::channel());
    queue.after(&[&go]).run_native(&mut first, |_| boom()).unwrap();
    queue.run_native((&first, &mut second), move |_| ran.send(()).unwrap()).unwrap();
    go.complete().unwrap();
    assert!(second.to_vec().unwrap_err().to_string().contains("on purpose"));
    assert!(queue.finish().is_ok() && has_run.try_recv().is_err());
}

#[test]
fn a_panic_in_a_locals_default_leaves_the_context_usable() {
    struct Unmakeable;
    impl Default for Unmakeable {
        fn default() -> Self {
            boom()
        }
    }
    let queue = queue();
    assert_unwinds(|| queue.context().local::<Unmakeable>());
    assert_eq!(*queue.context().local::<u32>(), 0);
}

#[test]
fn waiting_for_a_future_that_has_returned_is_an_error() {
    let mut pending = queue().upload(&[1u8]).unwrap().to_vec_async().unwrap();
    assert_eq!(block_on(&mut pending).unwrap(), [1]);
    assert!(block_on(&mut pending).is_err());
    assert!(pending.wait().is_err());
}
