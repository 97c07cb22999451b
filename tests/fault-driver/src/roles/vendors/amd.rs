//! AMD's ROCm driver, after the sources in ROCm/clr 6.2.

use std::sync::Arc;

use ferrocl_sys::constants::{DeviceInfo, DeviceType, ErrorCode, EventInfo, FpConfig};

use super::compiler::{sub_groups, with_option};
use super::{CPU, Identity};
use crate::roles::{answering, saving_sources};
use crate::{Role, ledger};

const GFX90A: Identity = Identity {
    platform: "AMD Accelerated Parallel Processing",
    platform_version: "OpenCL 2.1 AMD-APP (3625.0)",
    vendor: "Advanced Micro Devices, Inc.",
    vendor_id: 0x1002,
    device: "gfx90a:sramecc+:xnack-",
    device_version: "OpenCL 2.0 ",
    driver_version: "3625.0 (HSA1.1,LC)",
    extensions: "cl_khr_fp64 cl_khr_global_int32_base_atomics cl_khr_local_int32_base_atomics \
        cl_khr_int64_base_atomics cl_khr_byte_addressable_store cl_khr_subgroups",
    kind: DeviceType::GPU,
    shares_host_memory: false,
    ..CPU
};

/// An Instinct MI210. It has sub-group scans, but no shuffles.
pub fn amd_gfx90a() -> Vec<Role> {
    let mut roles =
        vec![GFX90A.role(), saving_sources("amd"), events_need_their_queue(), sizes_of_32_bits()];
    roles.extend(sub_groups(""));
    roles
}

/// A Radeon RX 580, which has no sub-groups, and flushes denormal floats to zero.
pub fn amd_gfx803() -> Vec<Role> {
    let floats = FpConfig::INF_NAN | FpConfig::ROUND_TO_NEAREST | FpConfig::FMA;
    let extensions = GFX90A.extensions.trim_end_matches(" cl_khr_subgroups");
    vec![
        Identity { device: "gfx803", device_version: "OpenCL 1.2 ", extensions, ..GFX90A }.role(),
        events_need_their_queue(),
        sizes_of_32_bits(),
        answering(
            "clGetDeviceInfo",
            DeviceInfo::SingleFpConfig.code(),
            &floats.bits().to_ne_bytes(),
        ),
        with_option("-cl-denorms-are-zero"),
    ]
}

/// An event points to its queue and does not keep it (`opencl/amdocl/cl_event.cpp`). So a call that
/// follows that pointer after the program's last release of the queue is a violation.
pub fn events_need_their_queue() -> Role {
    let through_the_queue = [EventInfo::Context.code(), EventInfo::CommandQueue.code()];
    Arc::new(move |call| {
        let mut events = call.awaited();
        let query = call.query("clGetEventInfo");
        if call.name == "clSetEventCallback"
            || query.is_some_and(|name| through_the_queue.contains(&name))
        {
            events.push(call.word("event"));
        }
        let mut ledger = ledger();
        let objects = ledger.objects();
        events
            .iter()
            .filter_map(|event| objects.get(event))
            .find(|event| event.has_lost_its_queue())?;
        ledger.violation(format!("{} was given an event whose queue is gone", call.name));
        Some(call.fail(ErrorCode::InvalidEvent.code()))
    })
}

/// A launch keeps the low 32 bits of each global size (`rocclr/device/rocm/rocvirtual.cpp`).
fn sizes_of_32_bits() -> Role {
    Arc::new(|call| {
        (call.name == "clEnqueueNDRangeKernel").then(|| {
            let mut sizes = call.words("global_work_size", call.word("work_dim"));
            sizes.iter_mut().for_each(|size| *size &= u64::from(u32::MAX));
            call.set("global_work_size", sizes.as_ptr().expose_provenance() as u64);
            call.forward()
        })
    })
}
