//! Apple's driver on Apple Silicon, after other projects' reports.

use std::sync::Arc;

use ferrocl_sys::constants::{DeviceInfo, DeviceType, ErrorCode, Version};

use super::compiler::has_too_large_a_kernel;
use super::{CPU, Identity};
use crate::Role;
use crate::roles::{answering, old_platform};

const M1: Identity = Identity {
    platform: "Apple",
    platform_version: "OpenCL 1.2 (Jul 19 2024 22:07:05)",
    vendor: "Apple",
    vendor_id: 0x1027f00,
    device: "Apple M1",
    device_version: "OpenCL 1.2 ",
    driver_version: "1.2 1.0",
    extensions: "cl_APPLE_SetMemObjectDestructor cl_khr_byte_addressable_store \
        cl_khr_global_int32_base_atomics cl_khr_local_int32_base_atomics",
    kind: DeviceType::GPU,
    ..CPU
};

/// The GPU of an M1.
pub fn apple_m1() -> Vec<Role> {
    let resolution = DeviceInfo::ProfilingTimerResolution.code();
    vec![
        M1.role(),
        old_platform(Version::V1_2),
        answering("clGetDeviceInfo", resolution, &1000usize.to_ne_bytes()),
        fills_need_an_event(),
        large_kernels_cannot_be_made(),
        times_in_mach_ticks(),
    ]
}

/// A fill that gives no event is lost (GROMACS, `gpu_utils/devicebuffer_ocl.h`).
fn fills_need_an_event() -> Role {
    Arc::new(|call| (call.name == "clEnqueueFillBuffer" && call.word("event") == 0).then_some(0))
}

/// The program builds, and then its kernels are refused (hashcat, pull request 4210).
fn large_kernels_cannot_be_made() -> Role {
    Arc::new(|call| {
        (call.name.starts_with("clCreateKernel") && has_too_large_a_kernel(call.word("program")))
            .then(|| call.fail(ErrorCode::InvalidKernel.code()))
    })
}

/// Profiling times count ticks of 125/3 ns (OpenMM, issue 2489).
fn times_in_mach_ticks() -> Role {
    Arc::new(|call| {
        call.query("clGetEventProfilingInfo")?;
        let status = call.forward();
        if let (true, Some(nanoseconds)) = (call.succeeded(status), call.words("value", 1).pop()) {
            call.store("value", &[nanoseconds / 125 * 3]);
        }
        Some(status)
    })
}
