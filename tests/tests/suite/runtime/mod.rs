//! Scopes, queues, memory, launches and events, as a program uses them.

mod assertions;
mod buffers;
mod command_buffers;
mod contexts;
mod events;
mod failure;
mod first_program;
mod images;
mod launches;
mod native;
mod pool;
mod rectangles;
mod scopes;
mod shared_memory;
mod staging;
mod trace;
mod trace_times;

use std::fmt::Debug;

use ferrocl::prelude::*;
use ferrocl::{Error, Result};

/// Kernels that many tests share, so that each driver compiles them once.
const KERNELS: &str = include_str!("kernels.cl");

fn kernel(name: &str) -> Result<Kernel> {
    ferrocl_tests::kernel_of(&Context::current()?, KERNELS, name)
}

/// Adds `amount` to each element, on the current queue.
fn add(numbers: &mut BufferSlice<u32>, amount: u32) -> Result<()> {
    // SAFETY: each work-item changes its own element.
    unsafe { kernel("add")?.launch(numbers.len(), (numbers, amount)) }
}

/// Another queue on the current context and device.
fn another_queue(properties: QueueProperties) -> Result<Queue> {
    let current = Queue::current()?;
    Queue::new(current.context(), current.device(), properties)
}

/// Checks that a call failed with a message that has each of `words`.
#[track_caller]
fn refused<T: Debug>(outcome: Result<T, impl Into<Error>>, words: &[&str]) -> Error {
    let error: Error = outcome.map_err(Into::into).expect_err("the call should have failed");
    let message = error.to_string();
    for word in words {
        assert!(message.contains(word), "`{word}` is missing from: {message}");
    }
    error
}

/// Checks that a feature is there if the driver has it, and is otherwise refused by name.
#[track_caller]
fn works_or_is_named<T: Debug>(has: ferrocl_tests::Capability, outcome: Result<T>, feature: &str) {
    if has.is_present_or_skipped() {
        outcome.unwrap();
    } else {
        assert!(matches!(refused(outcome, &[feature]), Error::Unsupported { .. }));
    }
}
