//! The GPUs of phones and small boards.

use std::sync::Arc;

use ferrocl_sys::constants::{DeviceType, ErrorCode, Version};

use super::compiler::{has_too_large_a_kernel, with_prelude};
use super::{CPU, Identity};
use crate::Role;
use crate::roles::old_platform;

const ADRENO: Identity = Identity {
    platform: "QUALCOMM Snapdragon(TM)",
    vendor: "QUALCOMM",
    vendor_id: 0x5143,
    device: "QUALCOMM Adreno(TM)",
    device_version: "OpenCL 3.0 Adreno(TM) 740",
    driver_version: "OpenCL 3.0 QUALCOMM build: Compiler E031.41.03.44",
    extensions: "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics \
        cl_khr_local_int32_base_atomics",
    kind: DeviceType::GPU,
    ..CPU
};

const VIDEOCORE: Identity = Identity {
    platform: "OpenCL for the Raspberry Pi VideoCore IV GPU",
    vendor: "Broadcom",
    vendor_id: 0x14e4,
    device: "VideoCore IV GPU",
    device_version: "OpenCL 1.2 VC4CL 0.4",
    driver_version: "0.4",
    profile: "EMBEDDED_PROFILE",
    ..ADRENO
};

/// Qualcomm's GPU, whose build fails if a kernel requires a group that does not fit.
pub fn adreno() -> Vec<Role> {
    let builds: Role = Arc::new(|call| {
        (call.name == "clBuildProgram").then(|| match call.forward() {
            0 if has_too_large_a_kernel(call.word("program")) => {
                call.fail(ErrorCode::BuildProgramFailure.code())
            }
            status => status,
        })
    });
    vec![ADRENO.role(), builds]
}

/// A device of the embedded profile that lacks `cles_khr_int64`, and so `long` and `ulong`.
pub fn videocore() -> Vec<Role> {
    let no_long = with_prelude("#pragma GCC poison long ulong".into());
    vec![VIDEOCORE.role(), old_platform(Version::V1_2), no_long]
}
