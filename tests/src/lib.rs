//! The test harness. `docs/testing.md` shows how tests use it.
//!
//! It holds no path from build time, so a test binary also runs alone on another machine.
#![deny(unsafe_code)]

mod capability;
mod child;
mod device;
mod executor;
mod known_bugs;
mod memory;
mod rng;
pub mod workloads;

use std::io::{self, Write};
use std::thread;
use std::time::Duration;

pub use capability::Capability;
pub use child::{Child, Outcome, in_child, is_parent, pass_on, start_child};
pub use device::*;
pub use executor::block_on;
pub use known_bugs::{Bug, known_bug};
pub use memory::{allocations_in, bytes_allocated_in, heap_bytes, resident_bytes, thread_count};
pub use rng::Rng;
pub use workloads::kernel_of;

/// How long to wait for something before calling it a hang.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// Whether `FERROCL_TEST_LONG` asks for the long form of the tests.
pub fn is_long() -> bool {
    match std::env::var_os("FERROCL_TEST_LONG").unwrap_or_default().to_str() {
        Some("1") => true,
        Some("0" | "") => false,
        other => panic!("FERROCL_TEST_LONG is {other:?}; it takes 0 or 1"),
    }
}

/// Says that the test, or a part of it, does not run, since it `needs` something.
pub fn skip(needs: &str) {
    notice("skipped", &format!("needs {needs}"));
}

/// The standard test runner names each test's thread after it.
fn test_name() -> String {
    thread::current().name().expect("call this on the test's own thread").to_owned()
}

/// Prints a line that shows although the test passes: only `eprintln!` is captured.
fn notice(kind: &str, text: &str) {
    _ = io::stderr().write_all(format!("{kind}: {}: {text}\n", test_name()).as_bytes());
}
