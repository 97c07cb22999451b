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

use std::io::{self, Write};
use std::thread;
use std::time::Duration;

pub use capability::Capability;
pub use child::{Child, Outcome, in_child, is_parent, start_child};
pub use device::*;
pub use executor::block_on;
pub use known_bugs::{Bug, known_bug};
pub use memory::{allocations_in, heap_bytes, resident_bytes};
pub use rng::Rng;

/// How long to wait for something before calling it a hang.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// The standard test runner names each test's thread after it.
fn test_name() -> String {
    thread::current().name().expect("call this on the test's own thread").to_owned()
}

/// Prints a line that shows although the test passes: only `eprintln!` is captured.
fn notice(kind: &str, text: &str) {
    _ = io::stderr().write_all(format!("{kind}: {}: {text}\n", test_name()).as_bytes());
}
