//! Code as it arrives from C, ocl and opencl3: valid programs that the checks must let through.

mod arguments;
mod derives;
mod errors;
mod mismatches;
mod typedefs;
mod untyped;

use std::fmt::Debug;

use ferrocl::Result;
use ferrocl::prelude::*;

/// Kernels that several tests share, so that each driver compiles them once.
fn kernel(name: &str) -> Result<Kernel> {
    ferrocl_tests::kernel_of(&Context::current()?, include_str!("kernels.cl"), name)
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T>, expected: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(expected), "`{expected}` is not in:\n{message}");
}
