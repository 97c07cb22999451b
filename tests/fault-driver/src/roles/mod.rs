//! The ways in which the driver can misbehave.

#[cfg(unix)]
pub mod graphics;
mod memory;
mod old_platform;
mod sources;
mod topology;
pub mod vendors;

use std::sync::Arc;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use ferrocl_sys::constants::{DeviceInfo, ErrorCode};

pub use memory::{Refusal, limited_memory, no_early_sub_buffers};
pub use old_platform::old_platform;
pub use sources::saving_sources;
pub use topology::{empty_then_cpu_then_gpu, platforms};

use crate::Role;

/// Answers the query `name` of `function` with `value`.
pub fn answering(function: &'static str, name: u32, value: &[u8]) -> Role {
    let value = value.to_vec();
    Arc::new(move |call| (call.query(function)? == name).then(|| call.answer(&value)))
}

/// Fails the query `name` of `function` with `code`.
pub fn refusing(function: &'static str, name: u32, code: i32) -> Role {
    Arc::new(move |call| (call.query(function)? == name).then(|| call.fail(code)))
}

/// Fails every call of `function` with `code`.
pub fn failing(function: &'static str, code: i32) -> Role {
    Arc::new(move |call| (call.name == function).then(|| call.fail(code)))
}

/// Fails call number `n`, from 0, with `code`. The cell is given that call's name.
pub fn failing_nth(n: usize, code: i32) -> (Role, Arc<OnceLock<&'static str>>) {
    let (calls, victim) = (AtomicUsize::new(0), Arc::new(OnceLock::new()));
    let report = victim.clone();
    let role: Role = Arc::new(move |call| {
        // Without its release function, an extension's object could only leak.
        if call.text("func_name").starts_with("clRelease")
            || calls.fetch_add(1, Ordering::Relaxed) != n
        {
            return None;
        }
        victim.get_or_init(|| call.name);
        // Nobody can repeat a release safely, so one that reports failure still takes effect.
        if call.name.starts_with("clRelease") || call.name == "clSVMFree" {
            call.forward();
        }
        Some(call.fail(code))
    });
    (role, report)
}

/// A device that can only load binaries.
pub fn no_compiler() -> Role {
    let absent = [DeviceInfo::CompilerAvailable.code(), DeviceInfo::LinkerAvailable.code()];
    Arc::new(move |call| match call.name {
        "clGetDeviceInfo" if absent.contains(&(call.word("name") as u32)) => {
            Some(call.answer(&[0; 4]))
        }
        "clCreateProgramWithSource" | "clCompileProgram" => {
            Some(call.fail(ErrorCode::CompilerNotAvailable.code()))
        }
        "clLinkProgram" => Some(call.fail(ErrorCode::LinkerNotAvailable.code())),
        _ => None,
    })
}
