//! Three platforms, made from a real one that has two devices.
#![allow(unsafe_code)]

use std::ptr::null_mut;
use std::sync::Arc;

use ferrocl_sys::constants::{DeviceInfo, DeviceType, ErrorCode, PlatformInfo};

use crate::Role;
use crate::exports::real;

const NAMES: [&str; 3] = ["Empty\0", "Processors\0", "Graphics\0"];
const TYPES: [DeviceType; 2] = [DeviceType::CPU, DeviceType::GPU];
/// The made-up handles never reach the real library.
const PLATFORMS: [u64; 3] = [0x10, 0x20, 0x30];

/// The platforms "Empty", with no device; "Processors", with a CPU; and "Graphics", with a GPU.
pub fn empty_then_cpu_then_gpu() -> Role {
    let (real_platform, devices) = real_platform_and_devices();
    Arc::new(move |call| {
        let platform = PLATFORMS.iter().position(|&each| call.get("platform") == Some(each));
        let device = devices.iter().position(|&each| call.get("device") == Some(each));
        call.set("platform", real_platform);
        let asks = |name| call.get("name") == Some(u64::from(name));
        match (call.name, platform, device) {
            ("clGetPlatformIDs", ..) => Some(call.list("platforms", "num_platforms", &PLATFORMS)),
            ("clGetPlatformInfo", Some(index), _) if asks(PlatformInfo::Name.code()) => {
                Some(call.answer(NAMES[index].as_bytes()))
            }
            ("clGetDeviceIDs", Some(index), _) => {
                let wanted = call.word("device_type");
                let is_wanted =
                    |&own: &usize| wanted & (TYPES[own] | DeviceType::DEFAULT).bits() != 0;
                Some(match index.checked_sub(1).filter(is_wanted) {
                    Some(own) => call.list("devices", "num_devices", &[devices[own]]),
                    None => call.fail(ErrorCode::DeviceNotFound.code()),
                })
            }
            ("clGetDeviceInfo", _, Some(index)) if asks(DeviceInfo::Type.code()) => {
                Some(call.answer(&TYPES[index].bits().to_ne_bytes()))
            }
            ("clGetDeviceInfo", _, Some(index)) if asks(DeviceInfo::Platform.code()) => {
                Some(call.answer(&PLATFORMS[index + 1].to_ne_bytes()))
            }
            ("clCreateContext", ..) => {
                call.set("properties", 0);
                None
            }
            _ => None,
        }
    })
}

fn real_platform_and_devices() -> (u64, [u64; 2]) {
    type ListPlatforms = unsafe extern "system" fn(u32, *mut u64, *mut u32) -> i32;
    type ListDevices = unsafe extern "system" fn(u64, u64, u32, *mut u64, *mut u32) -> i32;
    let (mut platform, mut devices) = (0, [0; 2]);
    // SAFETY: those are the signatures in words, and the arrays have the lengths that are passed.
    unsafe {
        real::<ListPlatforms>("clGetPlatformIDs")(1, &mut platform, null_mut());
        let list_devices = real::<ListDevices>("clGetDeviceIDs");
        list_devices(platform, DeviceType::CPU.bits(), 2, devices.as_mut_ptr(), null_mut());
    }
    assert!(!devices.contains(&0), "this role needs a platform with two devices");
    (platform, devices)
}
