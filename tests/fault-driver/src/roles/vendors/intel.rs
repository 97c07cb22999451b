//! Intel's GPU driver, after the sources in intel/compute-runtime, and its FPGA emulator.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use ferrocl_sys::constants::{DeviceType, ErrorCode, MapFlags};

use super::compiler::sub_groups;
use super::{CPU, Identity};
use crate::Role;
use crate::roles::saving_sources;

const UHD_630: Identity = Identity {
    platform: "Intel(R) OpenCL Graphics",
    platform_version: "OpenCL 3.0 ",
    vendor: "Intel(R) Corporation",
    vendor_id: 0x8086,
    device: "Intel(R) UHD Graphics 630",
    device_version: "OpenCL 3.0 NEO ",
    driver_version: "23.17.26241.33",
    extensions: "cl_khr_fp64 cl_khr_global_int32_base_atomics cl_khr_local_int32_base_atomics \
        cl_khr_int64_base_atomics cl_khr_byte_addressable_store cl_khr_subgroups cl_intel_subgroups",
    kind: DeviceType::GPU,
    ..CPU
};

/// An accelerator that is far slower than the CPU that it runs on. oneAPI installs it.
pub const INTEL_FPGA_EMULATOR: Identity = Identity {
    platform: "Intel(R) FPGA Emulation Platform for OpenCL(TM)",
    platform_version: "OpenCL 1.2 Intel(R) FPGA SDK for OpenCL(TM), Version 20.3",
    vendor_id: 0x1172,
    device: "Intel(R) FPGA Emulation Device",
    device_version: "OpenCL 1.2 ",
    driver_version: "2023.16.6.0.22_223734",
    profile: "EMBEDDED_PROFILE",
    extensions: "cl_khr_byte_addressable_store cl_intel_fpga_host_pipe cles_khr_int64",
    kind: DeviceType::ACCELERATOR,
    ..UHD_630
};

/// The integrated GPU of a Core processor.
pub fn intel_gpu() -> Vec<Role> {
    let shuffle = "#define cl_intel_subgroups 1\n#define intel_sub_group_shuffle(x, lane) (x)";
    let mut roles = vec![UHD_630.role(), saving_sources("intel"), touching_maps_overlap()];
    roles.extend(sub_groups(shuffle));
    roles
}

struct Mapping {
    buffer: u64,
    bytes: Range<u64>,
    pointer: Option<u64>,
}

/// A range cannot be mapped for writing if it ends where a mapped one begins, or overlaps it
/// (`map_operations_handler.cpp`).
fn touching_maps_overlap() -> Role {
    let mapped = Mutex::new(Vec::<Mapping>::new());
    Arc::new(move |call| match call.name {
        "clEnqueueMapBuffer" => {
            let (buffer, start) = (call.word("buffer"), call.word("offset"));
            let bytes = start..start + call.word("size");
            let touches = |other: &Mapping| {
                other.buffer == buffer && start < other.bytes.end && bytes.end >= other.bytes.start
            };
            let mut all = mapped.lock().unwrap();
            if call.word("map_flags") != MapFlags::READ.bits() && all.iter().any(touches) {
                return Some(call.fail(ErrorCode::InvalidOperation.code()));
            }
            all.push(Mapping { buffer, bytes: bytes.clone(), pointer: None });
            drop(all);
            let pointer = call.forward();
            let mut all = mapped.lock().unwrap();
            let is_own =
                |each: &Mapping| (each.buffer, &each.bytes, each.pointer) == (buffer, &bytes, None);
            let own = all.iter().position(is_own).expect("it was added above");
            match pointer {
                0 => _ = all.remove(own),
                _ => all[own].pointer = Some(pointer),
            }
            Some(pointer)
        }
        "clEnqueueUnmapMemObject" => {
            let (mut all, ended) =
                (mapped.lock().unwrap(), (call.word("memobj"), call.get("mapped_ptr")));
            let index = all.iter().position(|each| (each.buffer, each.pointer) == ended)?;
            all.remove(index);
            None
        }
        _ => None,
    })
}
