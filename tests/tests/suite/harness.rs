//! The harness must fail when it should, or the other tests prove nothing.

use std::hint::black_box;
use std::panic::catch_unwind;
use std::task::Poll;
use std::time::Duration;
use std::{env, future, process, thread};

use ferrocl_tests::*;

#[test]
fn a_child_has_its_own_environment_and_children() {
    for value in ["first", "second"] {
        in_child(&[("OUTER", value)], || {
            in_child(&[("INNER", "set")], || {
                assert_eq!(
                    [env::var("OUTER").unwrap(), env::var("INNER").unwrap()],
                    [value, "set"]
                );
            });
            assert!(env::var("INNER").is_err());
        });
    }
    assert!(env::var("OUTER").is_err());
}

#[test]
fn a_childs_panic_fails_the_test() {
    let failure = catch_unwind(|| in_child(&[], || panic!("on purpose"))).unwrap_err();
    assert!(failure.downcast::<String>().unwrap().contains("on purpose"));
}

#[test]
fn a_childs_exit_code_is_reported_and_its_hang_is_ended() {
    let exiting = start_child(&[], || process::exit(7));
    let hanging = start_child(&[], || thread::sleep(PATIENCE));
    assert_eq!(exiting.unwrap().wait().code(), Some(7));
    assert_eq!(hanging.unwrap().wait_at_most(Duration::from_millis(20)).status, None);
}

#[test]
fn a_known_bug_must_fail_on_its_driver_and_nowhere_else() {
    let unexpected_pass = catch_unwind(|| known_bug(Bug::LongLoops, || ())).is_err();
    assert_eq!(unexpected_pass, Driver::current() == Driver::Rusticl);
    assert!(catch_unwind(|| known_bug(Bug::LongLoops, || panic!("for another cause"))).is_err());
}

#[test]
fn a_missing_capability_is_announced_and_ends_the_test() {
    let child = start_child(&[], || {
        require!(Capability::Extension("cl_no_such_extension"));
        panic!("the test went on");
    });
    let outcome = child.unwrap().wait();
    assert_eq!(outcome.code(), Some(0));
    assert!(outcome.stderr.contains("skipped: harness::a_missing_capability"), "{outcome:?}");
}

#[test]
fn only_1_turns_the_long_tests_on() {
    for (value, expected) in
        [("1", Some(true)), ("0", Some(false)), ("", Some(false)), ("yes", None)]
    {
        in_child(&[("FERROCL_TEST_LONG", value)], || {
            assert_eq!(catch_unwind(is_long).ok(), expected)
        });
    }
}

#[test]
fn allocations_and_held_bytes_are_counted() {
    in_child(&[], || {
        assert_eq!(allocations_in(|| _ = black_box(1)), 0);
        assert_eq!(allocations_in(|| _ = black_box(Box::new(1))), 1);
        let before = heap_bytes();
        let held = black_box(vec![1u8; 10 << 20]);
        assert_eq!((heap_bytes() - before + (1 << 19)) >> 20, 10);
        drop(held);
        assert!(heap_bytes() < before + (1 << 19));
    });
}

#[test]
fn block_on_polls_once_for_each_wake_up() {
    let mut polls = 0;
    let future = future::poll_fn(|context| {
        polls += 1;
        if polls == 3 {
            return Poll::Ready(polls);
        }
        let waker = context.waker().clone();
        thread::spawn(|| waker.wake());
        Poll::Pending
    });
    assert_eq!(block_on(future), 3);
}
