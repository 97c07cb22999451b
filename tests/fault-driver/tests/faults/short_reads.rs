//! On NVIDIA's driver, a context that makes many short reads takes them through pinned memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use ferrocl::Result;
use ferrocl::constants::ErrorCode;
use ferrocl::prelude::*;
use ferrocl_fault_driver::roles::{failing, failing_nth};
use ferrocl_fault_driver::{Call, Role, ledger, play, strict};

use crate::nvidia::name;
use crate::{assert_returns_to, message, new_queue, on_fault_driver, on_vendor};

const LONGEST: usize = 8 << 10;
const PLAIN_READS: usize = 127;

fn is_blocking_read(call: &Call) -> bool {
    call.name == "clEnqueueReadBuffer" && call.word("blocking_read") != 0
}

fn counting_blocking_reads(count: &Arc<AtomicUsize>) -> Role {
    let count = count.clone();
    Arc::new(move |call| {
        count.fetch_add(is_blocking_read(call).into(), Ordering::Relaxed);
        None
    })
}

/// Gives a buffer and its contents, in a context whose next short read pins memory.
fn about_to_pin(queue: &Queue) -> Result<(Buffer<u8>, Vec<u8>)> {
    let data = Vec::from_iter((0..2 * LONGEST).map(|k| (k % 251) as u8));
    let buffer = queue.upload(&data)?;
    for (k, &byte) in data[..PLAIN_READS].iter().enumerate() {
        assert_eq!(queue.get(&buffer, k)?, byte);
    }
    Ok((buffer, data))
}

#[test]
fn reads_up_to_the_limit_and_reports_of_failure_take_it() {
    let blocking = Arc::default();
    let roles = || vec![name(), counting_blocking_reads(&blocking)];
    on_vendor(roles, |queue| {
        let (buffer, data) = about_to_pin(queue)?;
        assert_eq!(blocking.swap(0, Ordering::Relaxed), PLAIN_READS);
        for range in [5..6, 3..3 + LONGEST, LONGEST..2 * LONGEST, 100..107] {
            assert_eq!(queue.to_vec(&*buffer.slice(range.clone())?)?, data[range]);
        }
        let gathered =
            |index: u32| queue.to_vec(&buffer.on(queue).gather(&queue.upload(&[index])?)?);
        assert_eq!(gathered(300)?, [data[300]]);
        assert!(message(gathered(99_999)).contains("index 99999"));
        assert_eq!(gathered(301)?, [data[301]]);
        assert_eq!(blocking.load(Ordering::Relaxed), 0);
        assert_eq!(queue.to_vec(&*buffer.slice(..=LONGEST)?)?, data[..=LONGEST]);
        assert_eq!(blocking.load(Ordering::Relaxed), 1);
        Ok(())
    });
}

#[test]
fn threads_get_their_own_bytes_and_memory_stays_flat() {
    const THREADS: usize = 4;
    on_vendor(
        || vec![name()],
        |queue| {
            let (buffer, data) = &about_to_pin(queue)?;
            let before: usize = ledger().live().values().sum();
            let read_from = |first| {
                (first..first + 1000)
                    .for_each(|k| assert_eq!(queue.get(buffer, k).unwrap(), data[k]));
            };
            thread::scope(|scope| {
                (0..THREADS).for_each(|k| _ = scope.spawn(move || read_from(1000 * k)));
            });
            // A block for each thread at most, and the library's own queue.
            let grown = ledger().live().values().sum::<usize>() - before;
            assert!((2..=THREADS + 1).contains(&grown), "{:?}", ledger().live());
            Ok(())
        },
    );
}

#[test]
fn a_failed_call_gives_an_error_or_the_right_bytes_and_leaks_nothing() {
    on_fault_driver(|| {
        play(&[name(), strict()]);
        let _idle = new_queue().unwrap();
        let idle = ledger().live();
        for n in 0.. {
            let queue = new_queue().unwrap();
            let (buffer, data) = about_to_pin(&queue).unwrap();
            let (role, victim) = failing_nth(n, ErrorCode::InvalidOperation.code());
            play(&[role, name(), strict()]);
            let first = queue.get(&buffer, 200);
            play(&[name(), strict()]);
            assert_eq!(first.or_else(|_| queue.get(&buffer, 200)).unwrap(), data[200]);
            assert_eq!(queue.get(&buffer, 201).unwrap(), data[201]);
            drop((buffer, queue));
            let Some(victim) = victim.get() else { return assert!(n > 5, "only {n} calls") };
            assert_returns_to(&idle, &format!("call {n}, {victim}, failed"));
        }
    });
}

#[test]
fn a_faulting_kernel_is_reported_as_by_a_plain_read() {
    let after_a_fault = |plain_reads| {
        play(&[name()]);
        let queue = new_queue().unwrap();
        let buffer = queue.upload(&[1u8]).unwrap();
        (0..plain_reads).for_each(|_| assert_eq!(queue.get(&buffer, 0).unwrap(), 1));
        let out_of_resources: Role = Arc::new(|call| {
            is_blocking_read(call).then(|| call.fail(ErrorCode::OutOfResources.code()))
        });
        play(&[name(), out_of_resources, failing("clWaitForEvents", -9999)]);
        message(queue.get(&buffer, 0))
    };
    on_fault_driver(|| {
        let plain = after_a_fault(0);
        assert!(plain.contains("out of bounds"), "{plain}");
        assert_eq!(after_a_fault(2 * PLAIN_READS), plain);
    });
}
