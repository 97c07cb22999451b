//! The functions of `cl_khr_command_buffer`, which a program gets by address and not by symbol.

use std::collections::BTreeMap;
use std::ptr::null_mut;
use std::sync::Mutex;

use ferrocl_sys::constants::{DeviceInfo, DeviceType};

use super::*;

/// The real functions that have been asked for. A test process sees one driver.
static ADDRESSES: Mutex<BTreeMap<String, u64>> = Mutex::new(BTreeMap::new());

/// The address of our form of the function `name`, whose real one is `address`.
pub fn intercept(platform: u64, name: &str, address: u64) -> u64 {
    let recording = || match revision(platform)? >= RecordApi::FIRST_REVISION {
        true => rows::RecordApi::find(name),
        false => rows::LegacyRecordApi::find(name),
    };
    ADDRESSES.lock().unwrap().insert(name.into(), address);
    rows::CommandBufferApi::find(name).or_else(recording).unwrap_or(address)
}

/// # Safety
///
/// `F` is the pointer type of `name`.
unsafe fn intercepted<F: Copy>(name: &str) -> F {
    // SAFETY: the caller vouches for the type.
    unsafe { from_word(ADDRESSES.lock().unwrap()[name]) }
}

fn revision(platform: u64) -> Option<Version> {
    type List = unsafe extern "system" fn(u64, u64, u32, *mut u64, *mut u32) -> i32;
    type Query = unsafe extern "system" fn(u64, u32, usize, *mut u8, *mut usize) -> i32;
    // Each entry is a version and a name of 64 bytes.
    let (mut device, mut entries) = (0, [[0u8; 68]; 256]);
    let (query, room) = (DeviceInfo::ExtensionsWithVersion.code(), size_of_val(&entries));
    // SAFETY: those are the signatures in words, and there is the room that is passed.
    unsafe {
        real::<List>("clGetDeviceIDs")(
            platform,
            DeviceType::ALL.bits(),
            1,
            &mut device,
            null_mut(),
        );
        real::<Query>("clGetDeviceInfo")(
            device,
            query,
            room,
            entries.as_mut_ptr().cast(),
            null_mut(),
        );
    }
    let entry = entries.iter().find(|entry| entry[4..].starts_with(b"cl_khr_command_buffer\0"))?;
    Some(Version::from_code(u32::from_ne_bytes(*entry.first_chunk()?)))
}

macro_rules! functions {
    (
        $(#[$meta:meta])* $Table:ident;
        $($(#[$doc:meta])* $since:ident fn $name:ident($($param:ident: $type:ty),*) -> $result:ty;)+
    ) => {
        pub mod $Table {
            use super::*;

            $(entry!(intercepted, $since, $name($($param: $type),*) -> $result);)+

            pub fn find(name: &str) -> Option<u64> {
                match name {
                    $(stringify!($name) => Some(to_word($name as *const ())),)+
                    _ => None,
                }
            }
        }
    };
}

#[path = "command_buffer_rows.rs"]
mod rows;
