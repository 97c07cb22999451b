//! What a driver says about itself.

use std::sync::Arc;

use ferrocl_sys::constants::{DeviceInfo, DeviceType, ErrorCode, PlatformInfo};

use crate::{Call, Role};

/// The answers that tell one platform and its device from another. For an empty text, the real
/// driver answers.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Identity {
    pub platform: &'static str,
    pub platform_version: &'static str,
    pub vendor: &'static str,
    pub vendor_id: u32,
    pub device: &'static str,
    pub device_version: &'static str,
    pub driver_version: &'static str,
    pub profile: &'static str,
    pub extensions: &'static str,
    pub kind: DeviceType,
    pub shares_host_memory: bool,
}

/// The real driver's CPU.
pub const CPU: Identity = Identity {
    platform: "",
    platform_version: "",
    vendor: "",
    vendor_id: 0,
    device: "",
    device_version: "",
    driver_version: "",
    profile: "",
    extensions: "",
    kind: DeviceType::CPU,
    shares_host_memory: true,
};

impl Identity {
    /// Gives these answers for every platform and device.
    pub fn role(self) -> Role {
        Arc::new(move |call| self.answer(call))
    }

    pub(crate) fn answer(&self, call: &Call) -> Option<u64> {
        let text = match call.name {
            "clGetPlatformInfo" => match PlatformInfo::from_code(call.word("name") as u32)? {
                PlatformInfo::Name => self.platform,
                PlatformInfo::Vendor => self.vendor,
                PlatformInfo::Version => self.platform_version,
                PlatformInfo::Profile => self.profile,
                PlatformInfo::NumericVersion => return before_3_0(call, self.platform_version),
                _ => "",
            },
            "clGetDeviceInfo" => match DeviceInfo::from_code(call.word("name") as u32)? {
                DeviceInfo::Name => self.device,
                DeviceInfo::Vendor => self.vendor,
                DeviceInfo::Version => self.device_version,
                DeviceInfo::DriverVersion => self.driver_version,
                DeviceInfo::Profile => self.profile,
                DeviceInfo::Extensions => self.extensions,
                other => return self.answer_in_binary(call, other),
            },
            _ => "",
        };
        (!text.is_empty()).then(|| call.answer(format!("{text}\0").as_bytes()))
    }

    fn answer_in_binary(&self, call: &Call, query: DeviceInfo) -> Option<u64> {
        Some(match query {
            DeviceInfo::Type => call.answer(&self.kind.bits().to_ne_bytes()),
            DeviceInfo::VendorId if self.vendor_id != 0 => {
                call.answer(&self.vendor_id.to_ne_bytes())
            }
            DeviceInfo::HostUnifiedMemory => {
                call.answer(&u32::from(self.shares_host_memory).to_ne_bytes())
            }
            DeviceInfo::NumericVersion => before_3_0(call, self.device_version)?,
            DeviceInfo::ExtensionsWithVersion if !self.extensions.is_empty() => {
                // A `cl_name_version` is a version, here 1.0.0, and a name of 64 bytes.
                let entry = |name| {
                    [&(1u32 << 22).to_ne_bytes(), format!("{name:\0<64}").as_bytes()].concat()
                };
                call.answer(&self.extensions.split(' ').flat_map(entry).collect::<Vec<u8>>())
            }
            _ => return None,
        })
    }
}

/// Refuses a query of OpenCL 3.0 if `version` is an earlier one.
fn before_3_0(call: &Call, version: &str) -> Option<u64> {
    (!version.is_empty() && version < "OpenCL 3").then(|| call.fail(ErrorCode::InvalidValue.code()))
}
