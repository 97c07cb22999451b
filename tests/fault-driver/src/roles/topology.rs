//! Several platforms, made from a real one that has two devices.
#![allow(unsafe_code)]

use std::ptr::null_mut;
use std::sync::Arc;

use ferrocl_sys::constants::{DeviceInfo, DeviceType, ErrorCode};

use super::vendors::{CPU, Identity};
use crate::Role;
use crate::exports::real;

/// The platforms "Empty", with no device; "Processors", with a CPU; and "Graphics", with a GPU.
pub fn empty_then_cpu_then_gpu() -> Role {
    let named = |platform, kind| Identity { platform, kind, ..CPU };
    platforms(&[
        named("Empty", DeviceType::empty()),
        named("Processors", DeviceType::CPU),
        named("Graphics", DeviceType::GPU),
    ])
}

/// A platform for each identity. At most two have a device; the others are of no kind.
pub fn platforms(identities: &[Identity]) -> Role {
    let (real_platform, real_devices) = real_platform_and_devices();
    let (identities, mut real_devices) = (identities.to_vec(), real_devices.into_iter());
    // The made-up handles never reach the real library.
    let handles: Vec<u64> = (1..).map(|number| number * 0x10).take(identities.len()).collect();
    let devices: Vec<Option<u64>> = (identities.iter())
        .map(|each| (!each.kind.is_empty()).then(|| real_devices.next().expect("two at most")))
        .collect();
    Arc::new(move |call| {
        let platform = handles.iter().position(|&each| call.get("platform") == Some(each));
        let device = devices.iter().position(|&each| each.is_some() && call.get("device") == each);
        call.set("platform", real_platform);
        match (call.name, platform.or(device)) {
            ("clGetPlatformIDs", _) => Some(call.list("platforms", "num_platforms", &handles)),
            ("clGetDeviceIDs", Some(index)) => {
                let kinds = identities[index].kind | DeviceType::DEFAULT;
                Some(
                    match devices[index].filter(|_| call.word("device_type") & kinds.bits() != 0) {
                        Some(device) => call.list("devices", "num_devices", &[device]),
                        None => call.fail(ErrorCode::DeviceNotFound.code()),
                    },
                )
            }
            (_, Some(index))
                if call.query("clGetDeviceInfo") == Some(DeviceInfo::Platform.code()) =>
            {
                Some(call.answer(&handles[index].to_ne_bytes()))
            }
            ("clCreateContext", _) => {
                call.set("properties", 0);
                None
            }
            (_, index) => identities[index?].answer(call),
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
