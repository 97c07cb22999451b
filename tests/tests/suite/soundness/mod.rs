//! Safe code under random programs, threads, load, leaks, panics and exits.

mod callbacks;
mod drivers;
mod exits;
mod faulted;
mod first_uses;
mod forgetting;
mod lifetimes;
mod load;
mod model;
mod overwriting;
mod panics;
mod rectangles;
mod replays;
mod side_by_side;
mod threads;

use std::sync::mpsc::{RecvTimeoutError, channel};

use ferrocl::prelude::*;
use ferrocl::{FromStart, Result};
use ferrocl_tests::*;

/// `quick`, or `long` under `FERROCL_TEST_LONG=1`.
fn by_mode<T>(quick: T, long: T) -> T {
    if is_long() { long } else { quick }
}

/// Runs `body` in a process where glibc overwrites memory as it is freed, so that a use after free
/// shows even inside the driver.
fn with_poisoned_heap(body: impl FnOnce()) {
    in_child(
        &[("MALLOC_PERTURB_", "163"), ("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0")],
        body,
    );
}

/// Another queue on the device of `first`: out of order if `wanted` and the device has those.
fn another_queue(first: &Queue, out_of_order: bool) -> Queue {
    queue_on(first.context(), first.device(), out_of_order)
}

fn queue_on(context: &Context, device: &Device, out_of_order: bool) -> Queue {
    let mut properties = QueueProperties::empty();
    let out_of_order = out_of_order && Capability::OutOfOrder.is_present();
    properties.set(QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE, out_of_order);
    Queue::new(context, device, properties).unwrap()
}

/// The kinds of shared virtual memory that the device has.
fn svm_kinds() -> impl Iterator<Item = Svm> {
    let kinds = [
        (Svm::Coarse, Capability::SvmCoarse),
        (Svm::Fine, Capability::SvmFine),
        (Svm::System, Capability::SvmSystem),
    ];
    kinds.into_iter().filter(|(_, needs)| needs.is_present_or_skipped()).map(|(kind, _)| kind)
}

/// Tells the test when it is dropped.
struct Witness(#[allow(dead_code)] std::sync::mpsc::Sender<()>);

/// A witness, and a function that waits until it has been dropped.
fn witness() -> (Witness, impl FnOnce()) {
    let (sender, receiver) = channel();
    let wait = move || {
        let outcome = receiver.recv_timeout(PATIENCE);
        assert_eq!(outcome, Err(RecvTimeoutError::Disconnected), "it was never dropped");
    };
    (Witness(sender), wait)
}

/// The one kernel of these tests. Its result depends on the order of its launches.
#[derive(Clone)]
struct Mix(Kernel);

impl Mix {
    fn new(context: &Context) -> Self {
        let program = Program::source(include_str!("mix.cl")).build_in(context).unwrap();
        Self(program.kernel("mix_in").unwrap())
    }

    fn on_host(x: u32, y: u32, salt: u32) -> u32 {
        y.wrapping_mul(31).wrapping_add(x).wrapping_add(salt)
    }

    /// Mixes `x` into `y` after `delay` idle rounds. Slices that can be sub-buffers go as such.
    fn launch(
        &self,
        queue: &Queue,
        x: &BufferSlice<u32>,
        y: &mut BufferSlice<u32>,
        salt: u32,
        delay: u32,
    ) -> Result<()> {
        assert_eq!(x.len(), y.len());
        let (len, x_at, y_at) = (x.len() as u32, x.offset() as u32, y.offset() as u32);
        // SAFETY: one work-item reads `len` elements of `x` and changes as many of `y`.
        unsafe {
            if (x_at | y_at).is_multiple_of(SUB_BUFFER_STEP as u32) {
                return queue.launch(&self.0, 1, (x, 0u32, y, 0u32, len, salt, delay));
            }
            queue.launch(&self.0, 1, (FromStart(x), x_at, FromStart(y), y_at, len, salt, delay))
        }
    }
}

/// A number of `u32`s that every tested device takes as the start of a sub-buffer.
const SUB_BUFFER_STEP: usize = 128;
