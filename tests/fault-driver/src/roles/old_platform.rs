//! A platform of OpenCL 1.1 or 1.2, behind a loader that exports every function.
#![allow(unsafe_code)]

use std::sync::Arc;

use ferrocl_sys::constants::{DeviceInfo, ErrorCode, MapFlags, MemFlags, PlatformInfo, Version};

use crate::exports::real;
use crate::{Call, Role, ledger};

/// The first query code of each function that 1.1 lacks, and that 1.2 lacks.
const FIRST_UNKNOWN_QUERIES: [(&str, [u32; 2]); 10] = [
    ("clGetPlatformInfo", [0x0905, 0x0905]),
    ("clGetDeviceInfo", [0x103E, 0x104C]),
    ("clGetCommandQueueInfo", [0x1094, 0x1094]),
    ("clGetMemObjectInfo", [0x1109, 0x1109]),
    ("clGetImageInfo", [0x1117, 0x111B]),
    ("clGetProgramInfo", [0x1167, 0x1169]),
    ("clGetProgramBuildInfo", [0x1184, 0x1185]),
    ("clGetKernelInfo", [0x1195, 0x1196]),
    ("clGetKernelWorkGroupInfo", [0x11B5, 0x11B6]),
    ("clGetEventProfilingInfo", [0x1284, 0x1284]),
];

/// A platform of `version`, 1.1 or 1.2. A newer function is a violation: it would jump to null.
pub fn old_platform(version: Version) -> Role {
    Arc::new(move |call| {
        if call.since > version {
            ledger().violation(format!("{} was called on OpenCL {version}", call.name));
            return Some(call.fail(ErrorCode::InvalidOperation.code()));
        }
        query(call, version).or_else(|| if version < Version::V1_2 { as_1_1(call) } else { None })
    })
}

fn query(call: &Call, version: Version) -> Option<u64> {
    let (_, firsts) = FIRST_UNKNOWN_QUERIES.iter().find(|(function, _)| *function == call.name)?;
    let name = call.word("name") as u32;
    let number = format!("{}.{}", version.major(), version.minor());
    if name == PlatformInfo::Version.code() || name == DeviceInfo::Version.code() {
        Some(call.answer(format!("OpenCL {number} old\0").as_bytes()))
    } else if Some(name) == "CL_DEVICE_OPENCL_C_VERSION".parse().ok().map(DeviceInfo::code) {
        Some(call.answer(format!("OpenCL C {number} \0").as_bytes()))
    } else {
        let first_unknown = firsts[usize::from(version >= Version::V1_2)];
        (name >= first_unknown).then(|| call.fail(ErrorCode::InvalidValue.code()))
    }
}

/// Refuses the flags and options of 1.2, and serves what PoCL has dropped.
fn as_1_1(call: &Call) -> Option<u64> {
    let host_access =
        MemFlags::HOST_WRITE_ONLY | MemFlags::HOST_READ_ONLY | MemFlags::HOST_NO_ACCESS;
    let has = |name, bits: u64| call.get(name).is_some_and(|flags| flags & bits != 0);
    if has("flags", host_access.bits())
        || has("map_flags", MapFlags::WRITE_INVALIDATE_REGION.bits())
    {
        return Some(call.fail(ErrorCode::InvalidValue.code()));
    }
    let options = call.text("options");
    if ["-cl-kernel-arg-info", "CL1.2", "CL2.0", "CL3.0"].iter().any(|new| options.contains(new)) {
        return Some(call.fail(ErrorCode::InvalidBuildOptions.code()));
    }
    (call.name == "clEnqueueWaitForEvents").then(|| {
        let [queue, count, events] =
            ["queue", "num_events", "event_list"].map(|name| call.word(name));
        // SAFETY: that is the successor's signature in words, and it takes the same arguments.
        let status = unsafe {
            let barrier = "clEnqueueBarrierWithWaitList";
            real::<unsafe extern "system" fn(u64, u32, u64, u64) -> u32>(barrier)(
                queue,
                count as u32,
                events,
                0,
            )
        };
        status.into()
    })
}
