//! Ten times as many objects or pending commands cost about ten times as much, and no more threads.

use std::cell::Cell;
use std::sync::Arc;

use ferrocl::prelude::*;
use ferrocl_fault_driver::{Role, ledger, play};
use ferrocl_tests::workloads::{WORKLOADS, Workload};
use ferrocl_tests::{bytes_allocated_in, heap_bytes, is_long, thread_count};

use crate::{assert_returns_to, new_queue, on_fault_driver};

thread_local! {
    static CALLS: Cell<usize> = const { Cell::new(0) };
    static LAST_POLLED: Cell<Option<u64>> = const { Cell::new(None) };
}

/// Counts each thread's calls, and the events in their wait lists. To ask again about one event is
/// to wait, which takes as many calls as the machine is slow.
fn counting() -> Role {
    Arc::new(|call| {
        let polled = call.query("clGetEventInfo").map(|_| call.word("event"));
        if LAST_POLLED.replace(polled) != polled || polled.is_none() {
            let waits = call.get("num_waits").or(call.get("num_events")).unwrap_or(0);
            CALLS.set(CALLS.get() + 1 + waits as usize);
        }
        None
    })
}

#[derive(Debug)]
struct Cost {
    calls: usize,
    allocated: usize,
    held: usize,
    threads: usize,
}

fn cost(workload: Workload, n: usize) -> Cost {
    let queue = new_queue().unwrap();
    let (calls, heap, threads) = (CALLS.get(), heap_bytes(), thread_count());
    let mut at_peak = None;
    let mut peak = || at_peak = Some((heap_bytes(), thread_count()));
    let allocated = bytes_allocated_in(|| {
        with_queue(&queue, || workload(&queue, n, &mut peak))
            .and_then(|()| queue.finish())
            .unwrap();
    });
    let (peak_heap, peak_threads) = at_peak.unwrap();
    Cost {
        calls: CALLS.get() - calls,
        allocated,
        held: peak_heap.saturating_sub(heap),
        threads: peak_threads.unwrap().saturating_sub(threads.unwrap()),
    }
}

#[test]
fn every_cost_is_linear_and_threads_are_bounded() {
    on_fault_driver(|| {
        play(&[counting()]);
        let n = if is_long() { 1000 } else { 100 };
        let most_threads = 4 + 2 * std::thread::available_parallelism().unwrap().get();
        let (idle, mut faults) = (ledger().live(), Vec::new());
        for &(name, workload) in WORKLOADS {
            let [small, large] = [n, 10 * n].map(|n| {
                let cost = cost(workload, n);
                // Memory that was freed during the next run would hide what that one holds.
                assert_returns_to(&idle, name);
                cost
            });
            // A vector that has just doubled makes the factor 20. How much is over before the
            // next command depends on the machine, for which each item gets some slack.
            let is_linear = large.calls <= 20 * small.calls + 50 * n
                && large.allocated <= 20 * small.allocated + 5000 * n
                && large.held <= 20 * small.held + 10_000 * n;
            if !is_linear || large.threads > most_threads {
                faults.push(format!("{name}: {small:?}, then {large:?}"));
            }
        }
        assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    });
}
