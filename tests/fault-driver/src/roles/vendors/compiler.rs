//! Makes the real compiler behave as another.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::ptr::null_mut;
use std::sync::Arc;

use ferrocl_sys::constants::{KernelSubGroupInfo, KernelWorkGroupInfo, ProgramInfo};

use super::LARGEST_REQUIRED_GROUP;
use crate::Role;
use crate::exports::real;

/// Puts `prelude` before every source, whose lines keep their numbers.
pub fn with_prelude(prelude: String) -> Role {
    Arc::new(move |call| {
        (call.name == "clCreateProgramWithSource").then(|| {
            let text = format!("{prelude}\n#line 1\n{}", call.source());
            let (start, len) = (text.as_ptr(), text.len());
            call.set("count", 1);
            call.set("strings", (&raw const start).expose_provenance() as u64);
            call.set("lengths", (&raw const len).expose_provenance() as u64);
            call.forward()
        })
    })
}

/// Adds `option` to every build.
pub fn with_option(option: &'static str) -> Role {
    Arc::new(move |call| {
        matches!(call.name, "clBuildProgram" | "clCompileProgram").then(|| {
            let options = CString::new(format!("{} {option}", call.text("options"))).unwrap();
            call.set("options", options.as_ptr().expose_provenance() as u64);
            call.forward()
        })
    })
}

/// `cl_khr_subgroups`, with one work-item in each sub-group, which the extension allows. `more`
/// defines further functions.
pub fn sub_groups(more: &str) -> [Role; 2] {
    let answers: Role = Arc::new(|call| {
        let asks_size = KernelSubGroupInfo::MaxSubGroupSizeForNdrange.code();
        (call.query("clGetKernelSubGroupInfo")? == asks_size)
            .then(|| call.answer(&1usize.to_ne_bytes()))
    });
    [with_prelude([include_str!("sub_groups.cl"), more].concat()), answers]
}

/// Whether a kernel of the built `program` requires a larger group than [`LARGEST_REQUIRED_GROUP`].
pub fn has_too_large_a_kernel(program: u64) -> bool {
    type Query = unsafe extern "system" fn(u64, u32, usize, *mut u64, *mut usize) -> i32;
    type Create = unsafe extern "system" fn(u64, u32, *mut u64, *mut u32) -> i32;
    type Measure = unsafe extern "system" fn(u64, u64, u32, usize, *mut usize, *mut usize) -> i32;
    let (mut devices, mut kernels, mut count) = ([0; 2], [0; 64], 0);
    let asks_group = KernelWorkGroupInfo::CompileWorkGroupSize.code();
    // SAFETY: those are the signatures in words, and the arrays have the sizes that are passed.
    unsafe {
        let asks_devices = ProgramInfo::Devices.code();
        real::<Query>("clGetProgramInfo")(
            program,
            asks_devices,
            16,
            devices.as_mut_ptr(),
            null_mut(),
        );
        real::<Create>("clCreateKernelsInProgram")(program, 64, kernels.as_mut_ptr(), &mut count);
        let groups = kernels[..count as usize].iter().map(|&kernel| {
            let (mut group, measure) = ([0; 3], real::<Measure>("clGetKernelWorkGroupInfo"));
            measure(kernel, devices[0], asks_group, 24, group.as_mut_ptr(), null_mut());
            real::<unsafe extern "system" fn(u64) -> i32>("clReleaseKernel")(kernel);
            group.iter().product::<usize>()
        });
        groups.max() > Some(LARGEST_REQUIRED_GROUP)
    }
}
