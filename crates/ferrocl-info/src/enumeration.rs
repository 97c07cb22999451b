//! The process's list of platforms.
//!
//! It is made once, by one thread, and includes a device listing for each platform: PoCL crashes
//! or finds nothing when several threads make its first one.
#![allow(unsafe_code)]

use std::ptr::null_mut;
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::constants::{DeviceType, ErrorCode, PlatformInfo};
use crate::source::counted_list;
use crate::sys::{Api, cl_platform_id};
use crate::{Error, Platform, Result, Version};

/// The loader that ships with CUDA splits this list in place, which would leave a child process only
/// the first driver. It is put back.
const DRIVERS_VARIABLE: &str = "OCL_ICD_FILENAMES";

/// What we learn of a platform once.
pub(crate) struct Facts {
    pub raw: cl_platform_id,
    pub api: &'static Api,
    pub version: Version,
    pub takes_turns: bool,
    /// Whether sub-devices must never be freed: PoCL frees one that a queue still uses.
    pub keeps_sub_devices: bool,
    /// The addresses of its root devices.
    pub roots: OnceLock<Vec<usize>>,
}

// SAFETY: a platform is an id that lives as long as the library, and any thread may use it.
unsafe impl Send for Facts {}
// SAFETY: as for `Send`.
unsafe impl Sync for Facts {}

/// Every platform, in the loader's order. With a loader but no driver, the list is empty.
#[doc(alias = "clGetPlatformIDs")]
pub fn platforms() -> Result<Vec<Platform>> {
    static PLATFORMS: Mutex<Option<Vec<Platform>>> = Mutex::new(None);
    let mut platforms = PLATFORMS.lock().unwrap_or_else(PoisonError::into_inner);
    match &*platforms {
        Some(known) => Ok(known.clone()),
        None => Ok(platforms.insert(enumerate()?).clone()),
    }
}

fn enumerate() -> Result<Vec<Platform>> {
    let api = crate::sys::api()?;
    let list = api.clGetPlatformIDs.get()?;
    let drivers = std::env::var_os(DRIVERS_VARIABLE);
    let ids = counted_list(&mut |len, ids, count| {
        // SAFETY: `counted_list` passes room for `len` ids.
        Error::check("clGetPlatformIDs", unsafe { list(len, ids, count) })
    });
    if let Some(whole) =
        drivers.filter(|whole| std::env::var_os(DRIVERS_VARIABLE).is_some_and(|now| now != *whole))
    {
        // SAFETY: the variable exists, so only its own entry is replaced and nothing is freed: a
        // thread that reads the environment meanwhile is no worse off than the loader left it.
        unsafe { std::env::set_var(DRIVERS_VARIABLE, whole) };
    }
    match ids {
        Err(error) if error.code() == Some(ErrorCode::PlatformNotFoundKhr) => Ok(Vec::new()),
        ids => Ok(ids?.into_iter().map(|raw| meet(api, raw)).collect()),
    }
}

fn meet(api: &'static Api, raw: cl_platform_id) -> Platform {
    let version = text(api, raw, PlatformInfo::Version);
    let takes_turns = [&version, &text(api, raw, PlatformInfo::Name)]
        .iter()
        .any(|text| text.contains("Oclgrind"));
    let keeps_sub_devices = version.to_lowercase().contains("pocl");
    // A platform that will not tell its version gets only the calls that every platform has.
    let version = Version::find(&version).map_or(Version::V1_0, |found| found.max(Version::V1_0));
    let facts = Facts { raw, api, version, takes_turns, keeps_sub_devices, roots: OnceLock::new() };
    let platform = Platform(Box::leak(Box::new(facts)));
    let roots = platform.device_ids(DeviceType::ALL).unwrap_or_default();
    platform.0.roots.get_or_init(|| roots.iter().map(|device| device.addr()).collect());
    platform
}

/// A text of a platform that has no `Platform` yet; empty if the driver gives none.
fn text(api: &Api, raw: cl_platform_id, name: PlatformInfo) -> String {
    let Ok(query) = api.clGetPlatformInfo.get() else { return String::new() };
    let mut size = 0;
    // SAFETY: the loader listed the platform, and the second call has room for `size` bytes.
    unsafe {
        query(raw, name.code(), 0, null_mut(), &mut size);
        let mut bytes = crate::source::zeroed::<u8>(size).unwrap_or_default();
        query(raw, name.code(), bytes.len(), bytes.as_mut_ptr().cast(), null_mut());
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
