//! Which device to use.

use std::cmp::Reverse;
use std::fmt::Write;

use crate::constants::DeviceType;
use crate::sys::variables;
use crate::{Device, Error, Platform, Result, platforms};

/// The environment variable that overrides the default device; see [`select_device`].
pub const DEVICE_VARIABLE: &str = variables::DEVICE.name;

/// The devices of all platforms, in the loader's order. A platform that fails to list its devices
/// is passed over.
pub fn devices() -> Result<Vec<Device>> {
    Ok(platforms()?.iter().flat_map(|platform| platform.devices().unwrap_or_default()).collect())
}

/// The device that `FERROCL_DEVICE` [selects](select_device), or else the best of all platforms.
///
/// The best is an available one: with a compiler if any has one; then a discrete GPU, another GPU,
/// a CPU, Mesa's llvmpipe, an accelerator, and last an emulator; then the most compute units times clock rate.
///
/// ```
/// assert!(ferrocl_info::default_device()?.available()?);
/// # Ok::<(), ferrocl_info::Error>(())
/// ```
pub fn default_device() -> Result<Device> {
    let choice = variables::DEVICE.get().unwrap_or_default();
    select(&choice.to_string_lossy(), &format!("{DEVICE_VARIABLE}="))
}

/// The best device that fits `choice`, in any letter case:
///
/// - a type: `gpu`, `cpu` or `accelerator`;
/// - an index into [`devices`], from 0 to 99 (a longer number, such as `4090`, is part of a name);
/// - part of the name of the device, of its vendor or of its platform.
///
/// If none fits, the error lists the devices.
///
/// ```
/// assert_eq!(ferrocl_info::select_device("0")?, ferrocl_info::devices()?[0]);
/// # Ok::<(), ferrocl_info::Error>(())
/// ```
pub fn select_device(choice: &str) -> Result<Device> {
    select(choice, "")
}

fn select(choice: &str, origin: &str) -> Result<Device> {
    let devices = devices()?;
    let wanted = choice.trim().to_lowercase();
    let fitting =
        devices.iter().enumerate().filter(|(index, device)| fits(&wanted, *index, device));
    match best(fitting.map(|(_, device)| device)) {
        Some(device) => Ok(device),
        None if wanted.is_empty() || devices.is_empty() => Err(no_device(&platforms()?)),
        None => Err(Error::NoMatch {
            wanted: format!("{origin}{choice:?}").into(),
            listing: listing(&devices).into(),
        }),
    }
}

fn fits(wanted: &str, index: usize, device: &Device) -> bool {
    if wanted.is_empty() {
        true
    } else if let Ok(wanted @ 0..100) = wanted.parse::<usize>() {
        index == wanted
    } else if let Ok(types) = wanted.parse::<DeviceType>() {
        device.device_type().is_ok_and(|found| found.intersects(types))
    } else {
        let names = [device.name(), device.vendor(), device.platform().name()];
        names.iter().flatten().any(|name| name.to_lowercase().contains(wanted))
    }
}

/// The best of `devices` that is available, ranked as for [`default_device`].
pub fn best_of(devices: &[Device]) -> Option<Device> {
    if let [only] = devices {
        Some(only.clone()).filter(is_available)
    } else {
        best(devices.iter())
    }
}

/// The first of the highest-ranking available devices.
fn best<'a>(devices: impl Iterator<Item = &'a Device>) -> Option<Device> {
    devices
        .filter(|device| is_available(device))
        .min_by_key(|device| Reverse(rank(device)))
        .cloned()
}

fn is_available(device: &Device) -> bool {
    device.available().unwrap_or(false)
}

/// Kinds of device, the least wanted first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Emulator,
    /// An FPGA or a signal processor is made for some kernels, and a CPU runs them all.
    Accelerator,
    /// It is slower than a CPU driver, and silently ends long loops.
    Llvmpipe,
    Cpu,
    IntegratedGpu,
    DiscreteGpu,
}

fn class(device: &Device) -> Class {
    let types = device.device_type().unwrap_or_default();
    let is_discrete = || !device.host_unified_memory().unwrap_or(true);
    match (types.contains(DeviceType::CPU), types.contains(DeviceType::GPU)) {
        _ if device.platform().driver().is_emulator() => Class::Emulator,
        _ if device.is_llvmpipe() => Class::Llvmpipe,
        // Only a simulator is both.
        (true, true) => Class::Emulator,
        (true, false) => Class::Cpu,
        (false, true) if is_discrete() => Class::DiscreteGpu,
        (false, true) => Class::IntegratedGpu,
        (false, false) => Class::Accelerator,
    }
}

fn rank(device: &Device) -> (bool, Class, u64) {
    let units = u64::from(device.max_compute_units().unwrap_or(1));
    let clock = u64::from(device.max_clock_frequency().unwrap_or(1).max(1));
    (device.compiler_available().unwrap_or(false), class(device), units * clock)
}

fn name_or_blank(name: Result<String>) -> String {
    name.unwrap_or_else(|_| "(no name)".into())
}

fn listing(devices: &[Device]) -> String {
    let mut lines = String::new();
    for (index, device) in devices.iter().enumerate() {
        let types = device.device_type().unwrap_or_default() - DeviceType::DEFAULT;
        let types: Vec<_> = types.iter().map(DeviceType::name).collect();
        let (name, platform) =
            (name_or_blank(device.name()), name_or_blank(device.platform().name()));
        let note = if is_available(device) { "" } else { ", not available" };
        let _ = write!(lines, "\n  {index}: {name} ({}, {platform}{note})", types.join(" "));
    }
    lines
}

fn no_device(platforms: &[Platform]) -> Error {
    let describe = |platform: &Platform| {
        let name = name_or_blank(platform.name());
        match platform.devices() {
            Ok(devices) if devices.is_empty() => format!("the platform {name} has no device"),
            Ok(_) => format!("the platform {name} has no device that is available"),
            Err(error) => format!("the platform {name} cannot list its devices ({error})"),
        }
    };
    let found = match platforms {
        [] => "the OpenCL loader found no driver".into(),
        _ => platforms.iter().map(describe).collect::<Vec<_>>().join(", and "),
    };
    Error::NoDevice { found: found.into() }
}

impl Platform {
    /// This platform's best device, ranked as for [`default_device`]. It ignores `FERROCL_DEVICE`.
    pub fn best_device(&self) -> Result<Device> {
        best(self.devices()?.iter()).ok_or_else(|| no_device(&[*self]))
    }
}

/// Sorts devices by their OpenCL version, newest first, keeping the order of equals.
#[doc(alias = "sort-by-cl-version")]
pub fn sort_by_version(devices: &mut [Device]) {
    devices.sort_by_cached_key(|device| Reverse(device.api_version().ok()));
}

/// The platform of the [`default_device`]: one that is known to have a usable device.
#[doc(alias = "decent-platform")]
pub fn decent_platform() -> Result<Platform> {
    Ok(default_device()?.platform())
}
