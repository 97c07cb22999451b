//! Rust closures as commands.

use std::sync::Arc;

use ferrocl::prelude::*;
use ferrocl_tests::{Capability, require, scoped};

use super::{add, refused, works_or_is_named};

#[test]
fn a_closure_runs_in_order_with_kernels() {
    scoped(|| {
        let (queue, offset) = (Queue::current()?, 100);
        let (mut numbers, mut sums) =
            (Buffer::from_slice(&[1, 2, 3, 4])?, Buffer::<u64>::zeros(1)?);
        add(&mut numbers, 1)?;
        let (front, mut back) = numbers.split_at_mut(2)?;
        let ran = queue.run_native((&front, &mut back, &mut sums), move |(front, back, sums)| {
            back.copy_from_slice(front);
            sums[0] = offset + u64::from(front[0] + front[1]);
        });
        if ran.is_ok() {
            add(&mut numbers, 1)?;
            assert_eq!((numbers.to_vec()?, sums.get(0)?), (vec![3, 4, 3, 4], 105));
        }
        works_or_is_named(Capability::NativeKernels, ran, "native kernels");
        Ok(())
    });
}

#[test]
fn a_panic_in_the_closure_fails_what_it_wrote_and_drops_it_once() {
    require!(Capability::NativeKernels);
    scoped(|| {
        let (queue, mut numbers, witness) =
            (Queue::current()?, Buffer::<u8>::zeros(2)?, Arc::new(()));
        let held = witness.clone();
        queue.run_native(&mut numbers, move |numbers| {
            let _held = held;
            numbers[0] = 1;
            panic!("on purpose")
        })?;
        refused(numbers.to_vec(), &["native kernel panicked", "on purpose"]);
        assert_eq!(Arc::strong_count(&witness), 1);
        queue.finish()
    });
}

#[test]
fn a_closure_behind_a_failed_event_does_not_run() {
    require!(Capability::NativeKernels);
    scoped(|| {
        let (queue, (sender, ran)) = (Queue::current()?, std::sync::mpsc::channel());
        let gate = UserEvent::new(queue.context())?;
        queue.after(&[&gate]).run_native((), move |()| sender.send(()).unwrap())?;
        drop(gate);
        refused(queue.finish(), &["dropped"]);
        assert!(ran.recv().is_err());
        Ok(())
    });
}
