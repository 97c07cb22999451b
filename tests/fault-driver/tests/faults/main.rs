//! ferrocl on a driver that fails, lies or is old.

mod compiling;
mod device_choice;
mod each_call_failing;
mod far_fills;
mod forking;
mod gpu_programs;
mod growth;
mod interleaving;
mod nvidia;
mod odd_answers;
mod old_platforms;
mod out_of_memory;
mod programs;
#[cfg(unix)]
mod sharing;
mod short_reads;
mod staging;
mod streaming;
mod strict;
mod type_checks;
mod vendor_tensors;
mod vendor_toolbox;
mod vendors;

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

use ferrocl::info::{call, create};
use ferrocl::prelude::*;
use ferrocl_fault_driver::{Role, attach, ledger, path, play, strict};
use ferrocl_tests::{Capability, in_child, require};

const POCL: &str = "/etc/OpenCL/vendors/pocl.icd";

/// Runs `test` in a process whose OpenCL library is the fault driver, in front of two PoCL devices.
/// It is strict until the test plays other roles.
fn on_fault_driver(test: impl FnOnce()) {
    on_fault_driver_with(&[], test);
}

fn on_fault_driver_with(more: &[(&str, &str)], test: impl FnOnce()) {
    require!(Capability::File(POCL));
    let library = path();
    let env = [
        ("FERROCL_LIBRARY", &library[..]),
        ("FERROCL_DEVICE", ""),
        ("FERROCL_CACHE", "off"),
        ("FERROCL_TRANSFER", "auto"),
        ("OCL_ICD_VENDORS", POCL),
        ("POCL_DEVICES", "pthread pthread"),
    ];
    in_child(&[&env, more].concat(), || {
        attach();
        play(&[strict()]);
        test();
        assert_eq!(ledger().violations(), [""; 0]);
    });
}

/// Runs `test` on a queue of the driver that `vendor` plays.
fn on_vendor(vendor: impl FnOnce() -> Vec<Role>, test: impl FnOnce(&Queue) -> ferrocl::Result<()>) {
    on_fault_driver(|| {
        play(&[vendor(), vec![strict()]].concat());
        let outcome = new_queue().and_then(|queue| test(&queue));
        assert_eq!(ledger().violations(), [""; 0]);
        outcome.unwrap();
    });
}

fn new_queue() -> ferrocl::Result<Queue> {
    Context::new(&[ferrocl::info::default_device()?])?.default_queue()
}

/// Holds `queue` up, as a long kernel would, until the result is called. The library sees nothing.
fn keep_busy(queue: &Queue) -> ferrocl::Result<impl FnOnce() -> ferrocl::Result<()> + use<>> {
    let (platform, nothing) = (queue.platform(), std::ptr::null_mut());
    // SAFETY: the context and the queue are alive, the list has one event, and that is set once.
    unsafe {
        let busy = create!(platform, clCreateUserEvent(queue.context().as_raw()))?;
        call!(platform, clEnqueueBarrierWithWaitList(queue.as_raw(), 1, &busy, nothing))?;
        Ok(move || Ok(call!(platform, clSetUserEventStatus(busy, 0))?))
    }
}

type Live = BTreeMap<&'static str, usize>;

/// The library's threads release some objects a moment after the program ends.
fn assert_returns_to(idle: &Live, cause: &str) {
    let start = Instant::now();
    while ledger().live() != *idle && start.elapsed() < Duration::from_secs(20) {
        thread::sleep(Duration::from_millis(1));
    }
    let live = ledger().live();
    assert_eq!(live, *idle, "objects leaked after {cause}");
}

/// The message of a call that must fail.
#[track_caller]
fn message<T, E: ToString>(outcome: Result<T, E>) -> String {
    outcome.err().expect("the call should fail").to_string()
}
