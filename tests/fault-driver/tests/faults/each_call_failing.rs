//! Each program runs once for each call that it makes, with that call failing.
//!
//! An error comes back or the result is right, with no panic, hang, double release or leak.

use ferrocl::Result;
use ferrocl::constants::ErrorCode;
use ferrocl::prelude::*;
use ferrocl::program::ProgramCache;
use ferrocl_fault_driver::roles::failing_nth;
use ferrocl_fault_driver::{ledger, play, strict};

use crate::{Live, assert_returns_to, new_queue, on_fault_driver, programs};

/// The first asks the library to free its pool and try again; the second does not.
const CODES: [ErrorCode; 2] = [ErrorCode::OutOfResources, ErrorCode::InvalidOperation];

/// Runs `program` with call 0 failing, then call 1, until it ends before the failure.
fn sweep(
    codes: &[ErrorCode],
    mut program: impl FnMut() -> Result<()>,
    mut after: impl FnMut(&str),
) {
    program().unwrap();
    for &code in codes {
        for n in 0.. {
            let (role, victim) = failing_nth(n, code.code());
            // Shown only if the test fails, which may be by a crash.
            println!("call {n} fails with {code}");
            play(&[role, strict()]);
            let outcome = program();
            play(&[strict()]);
            let Some(victim) = victim.get() else {
                assert!(n > 5, "the program made only {n} calls");
                outcome.unwrap();
                break;
            };
            assert_eq!(ledger().violations(), [""; 0], "after call {n}, {victim}, failed");
            after(&format!("call {n}, {victim}, failed with {code}"));
        }
    }
}

/// Sweeps `program` in new contexts. After an error, a second try must not go wrong either.
fn sweep_in_new_contexts(codes: &[ErrorCode], program: impl Fn(&Queue) -> Result<()>) {
    // PoCL shuts its compiler down with its last context, which is slow.
    let _idle = new_queue().unwrap();
    let idle = ledger().live();
    let twice = || {
        let queue = new_queue()?;
        program(&queue).or_else(|_| program(&queue))
    };
    sweep(codes, twice, |cause| assert_returns_to(&idle, cause));
}

macro_rules! sweeps {
    ($($test:ident: $program:path, $codes:expr;)+) => {$(
        #[test]
        fn $test() {
            on_fault_driver(|| sweep_in_new_contexts($codes, $program));
        }
    )+};
}

sweeps! {
    a_build_and_a_launch_survive: programs::saxpy, &CODES[..1];
    buffers_and_the_pool_survive: programs::buffers, &CODES;
    queues_events_and_futures_survive: programs::two_queues, &CODES;
    staging_survives: programs::staging, &CODES[..1];
    borrowed_memory_is_left_alone_after_a_failed_read: programs::slow_read, &CODES[1..];
    borrowed_memory_is_left_alone_after_a_failed_staged_read: programs::staged_slow_read, &CODES[1..];
    replays_survive: programs::replays, &CODES;
    maps_of_both_halves_survive: programs::mapped_halves, &CODES;
    callbacks_survive: programs::callback, &CODES;
    images_survive: programs::images, &CODES;
    shared_memory_survives: programs::shared_memory, &CODES;
}

/// The platforms are listed once, so each failure needs a new process.
#[test]
fn finding_the_device_survives() {
    for n in 0..12 {
        on_fault_driver(|| {
            let (role, victim) = failing_nth(n, ErrorCode::OutOfHostMemory.code());
            play(&[role, strict()]);
            let program = || with_default(|| programs::buffers(&Queue::current()?));
            if let Err(error) = program().or_else(|_| program()) {
                // A platform that would not tell its version counts as 1.0 from then on.
                assert!(error.to_string().contains("the platform has 1.0"), "{error}");
            }
            assert!(victim.get().is_some());
        });
    }
}

#[test]
fn the_cache_survives_while_it_stores_and_while_it_loads() {
    on_fault_driver(|| {
        let folder = tempfile::tempdir().unwrap();
        let cache = ProgramCache::new(folder.path());
        sweep_in_new_contexts(&CODES[..1], |queue| {
            let source = || Program::source(programs::SAXPY).cache(cache.clone());
            cache.clear()?;
            source().precompile().build_in(queue.context())?;
            programs::saxpy_from(queue, &source().build_in(queue.context())?)
        });
    });
}

/// One context serves the whole sweep, since building the kernels each time would take minutes.
#[test]
fn the_toolbox_survives() {
    on_fault_driver(|| {
        let queue = new_queue().unwrap();
        sweep(
            &CODES[..1],
            || programs::toolbox(&queue),
            |cause| {
                programs::toolbox(&queue).unwrap_or_else(|error| panic!("after {cause}: {error}"));
            },
        );
        drop(queue);
        assert_returns_to(&Live::new(), "the sweep");
    });
}
