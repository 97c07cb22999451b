//! The process's list of platforms.
//!
//! It is made once, by one thread, and includes a device listing for each platform: PoCL crashes
//! or finds nothing when several threads make its first one.
#![allow(unsafe_code)]

use std::ptr::null_mut;
use std::sync::OnceLock;

use parking_lot::Mutex;

use crate::constants::{DeviceType, ErrorCode, PlatformInfo};
use crate::driver::ProfilingUnit;
use crate::source::counted_list;
use crate::sys::{Api, cl_platform_id};
use crate::{Driver, Error, Platform, Result, Version};

/// What we learn of a platform once.
pub(crate) struct PlatformData {
    pub raw: cl_platform_id,
    pub api: &'static Api,
    pub version: Version,
    pub driver: Driver,
    pub profiling_unit: OnceLock<ProfilingUnit>,
    /// The addresses of its root devices.
    pub roots: OnceLock<Vec<usize>>,
}

// SAFETY: a platform is an id that lives as long as the library, and any thread may use it.
unsafe impl Send for PlatformData {}
// SAFETY: as for `Send`.
unsafe impl Sync for PlatformData {}

/// Every platform, in the loader's order. With a loader but no driver, the list is empty.
#[doc(alias = "clGetPlatformIDs")]
pub fn platforms() -> Result<Vec<Platform>> {
    static PLATFORMS: Mutex<Option<Vec<Platform>>> = Mutex::new(None);
    let mut platforms = PLATFORMS.lock();
    match &*platforms {
        Some(known) => Ok(known.clone()),
        None => Ok(platforms.insert(enumerate()?).clone()),
    }
}

fn enumerate() -> Result<Vec<Platform>> {
    let api = crate::sys::api()?;
    let list = api.clGetPlatformIDs.get()?;
    let list_ids = || {
        counted_list(|len, ids, count| {
            // SAFETY: `counted_list` passes room for `len` ids.
            Error::check("clGetPlatformIDs", unsafe { list(len, ids, count) })
        })
    };
    let ids = cfg_select! {
        unix => crate::driver_list::preserving_driver_list(list_ids),
        _ => list_ids(),
    };
    match ids {
        Err(error) if error.code() == Some(ErrorCode::PlatformNotFoundKhr) => Ok(Vec::new()),
        ids => Ok(ids?.into_iter().map(|raw| describe(api, raw)).collect()),
    }
}

fn describe(api: &'static Api, raw: cl_platform_id) -> Platform {
    let version = text(api, raw, PlatformInfo::Version);
    let driver = Driver::identify(&text(api, raw, PlatformInfo::Name), &version);
    // A platform that will not tell its version gets only the calls that every platform has.
    let version = Version::find(&version).map_or(Version::V1_0, |found| found.max(Version::V1_0));
    let (profiling_unit, roots) = Default::default();
    let data = PlatformData { raw, api, version, driver, profiling_unit, roots };
    let platform = Platform(Box::leak(Box::new(data)));
    let roots = platform.device_ids(DeviceType::ALL).unwrap_or_default();
    platform.0.roots.get_or_init(|| roots.iter().map(|device| device.addr()).collect());
    let vendors = || platform.devices().iter().flatten().flat_map(|each| each.vendor()).collect();
    platform.0.profiling_unit.get_or_init(|| driver.profiling_unit(vendors));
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
        crate::decode::text(&bytes)
    }
}
