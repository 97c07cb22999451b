//! Binding a queue for a closure, a thread or the process.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use ferrocl::Error;
use ferrocl::prelude::*;
use ferrocl_tests::{device, in_child, queue};

use super::{add, refused};

#[test]
fn outside_any_scope_the_error_names_with_default() {
    assert!(matches!(refused(Buffer::<u8>::zeros(1), &["with_default"]), Error::NoScope));
}

#[test]
fn scopes_nest_and_are_restored_after_a_panic() {
    let (outer, inner) = (queue(), queue());
    with_queue(&outer, || {
        let panicked = catch_unwind(AssertUnwindSafe(|| {
            with_context::<()>(inner.context(), || {
                assert_eq!(Context::current()?, *inner.context());
                panic!("on purpose")
            })
        }));
        assert_eq!(*panicked.unwrap_err().downcast::<&str>().unwrap(), "on purpose");
        assert_eq!(Queue::current()?, outer);
        Ok(())
    })
    .unwrap();
    assert!(Queue::current().is_err());
}

#[test]
fn entering_the_default_again_reuses_its_queue_and_buffers() {
    let (first, mut numbers) =
        with_default(|| Ok((Queue::current()?, Buffer::from_slice(&[1, 2])?))).unwrap();
    with_default(|| {
        assert_eq!((&Queue::current()?, first.device()), (&first, &device()));
        add(&mut numbers, 1)
    })
    .unwrap();
    assert_eq!(numbers.to_vec().unwrap(), [2, 3]);
}

#[test]
fn a_platform_scope_gets_its_best_device() {
    let platform = device().platform();
    let scope = with_platform(&platform, Scope::current).unwrap();
    assert_eq!((scope.platform(), scope.device()), (platform, &platform.best_device().unwrap()));
}

#[test]
fn a_buffer_in_a_foreign_scope_uses_the_queue_that_made_it() {
    let (home, other) = (queue(), queue());
    let numbers = home.upload(&[5u8]).unwrap();
    with_queue(&other, || {
        assert_eq!((numbers.queue(), numbers.to_vec()?), (home.clone(), vec![5]));
        refused(other.to_vec(&numbers), &["another context"]);
        Ok(())
    })
    .unwrap();
}

#[test]
fn a_new_thread_has_no_binding_until_it_enters_a_snapshot() {
    let scope = Scope::from(queue());
    let seen = scope.run(|| {
        let scope = Scope::current().unwrap();
        thread::spawn(move || (Queue::current().is_err(), scope.run(Queue::current)))
            .join()
            .unwrap()
    });
    assert_eq!((seen.0, &seen.1.unwrap()), (true, scope.queue()));
}

#[test]
fn a_users_own_error_leaves_a_scope() {
    let outcome = with_default(|| "x".parse::<u8>().map_err(Error::other));
    refused(outcome, &["invalid digit"]);
    refused(with_default(|| Ok(std::io::read_to_string(&[0xff][..])?)), &["UTF-8"]);
}

#[test]
fn the_process_binding_serves_every_thread_and_yields_to_a_threads_own() {
    in_child(&[], || {
        let on_new_thread = || thread::spawn(Queue::current).join().unwrap();
        set_default().unwrap();
        assert_eq!(on_new_thread().unwrap(), with_default(Queue::current).unwrap());
        set_platform(&device().platform()).unwrap();
        assert_eq!(on_new_thread().unwrap().platform(), device().platform());

        let (first, second) = (queue(), queue());
        set_context(first.context()).unwrap();
        assert_eq!(on_new_thread().unwrap().context(), first.context());
        set_queue(&second);
        assert_eq!(on_new_thread().unwrap(), second);
        assert_eq!(with_queue(&first, Queue::current).unwrap(), first);

        let numbers = Buffer::from_slice(&[7u8]).unwrap();
        release_context().unwrap();
        assert!(on_new_thread().is_err());
        assert_eq!(numbers.to_vec().unwrap(), [7]);
    });
}

#[test]
fn a_device_variable_that_matches_nothing_lists_the_devices() {
    in_child(&[("FERROCL_DEVICE", "no such thing")], || {
        let name = ferrocl::info::devices().unwrap()[0].name().unwrap();
        refused(with_default(|| Ok(())), &["no such thing", &name]);
    });
}

#[test]
fn a_child_process_still_sees_every_platform() {
    let count = || ferrocl::info::platforms().unwrap().len().to_string();
    in_child(&[("PARENTS_PLATFORMS", &count())], || {
        assert_eq!(count(), std::env::var("PARENTS_PLATFORMS").unwrap());
    });
}
