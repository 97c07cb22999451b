//! Splitting a device into sub-devices.

#![allow(unsafe_code)]

use std::ptr::null_mut;

use ferrocl_info::constants::{ErrorCode, PartitionProperty};
use ferrocl_info::{Device, Partition, Version, call};

use crate::error::{Attempt, device_name, require, require_version};
use crate::{Error, Result};

/// Adds [`partition`](Self::partition) to [`Device`].
pub trait PartitionDevice {
    /// Splits the device into sub-devices, each usable wherever a device is.
    ///
    /// ```
    /// use ferrocl_core::{Context, Partition, PartitionDevice, info};
    ///
    /// if let Ok(cores) = info::default_device()?.partition(Partition::Equally(1)) {
    ///     let one_core = Context::new(&cores[..1])?;
    ///     assert_eq!(one_core.devices()[0].max_compute_units()?, 1);
    /// }
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    #[doc(alias = "clCreateSubDevices")]
    fn partition(&self, how: Partition) -> Result<Vec<Device>>;
}

impl PartitionDevice for Device {
    fn partition(&self, how: Partition) -> Result<Vec<Device>> {
        check(&how, self)?;
        let properties = how.to_properties();
        let (platform, parent, list) = (self.platform(), self.as_raw(), properties.as_ptr());
        let action = || format!("partition `{}` {how:?}", device_name(self));
        let mut count = 0;
        // SAFETY: the list ends in 0, and the second call has room for the `count` that it is told.
        // Each device that it returns is a new reference, which is ours.
        unsafe {
            call!(platform, clCreateSubDevices(parent, list, 0, null_mut(), &mut count))
                .attempting(action)?;
            let mut raw = vec![null_mut(); count as usize];
            call!(platform, clCreateSubDevices(parent, list, count, raw.as_mut_ptr(), null_mut()))
                .attempting(action)?;
            Ok(raw.into_iter().map(|raw| Device::from_raw(platform, raw)).collect())
        }
    }
}

fn check(how: &Partition, device: &Device) -> Result<()> {
    require_version(Version::V1_2, "sub-devices", device)?;
    let (scheme, feature, counts) = match how {
        Partition::Equally(units) => {
            (PartitionProperty::Equally, "equal sub-devices", std::slice::from_ref(units))
        }
        Partition::ByCounts(counts) => {
            (PartitionProperty::ByCounts, "sub-devices by counts", &counts[..])
        }
        Partition::ByAffinityDomain(domain) => {
            let offered = device.partition_affinity_domain().is_ok_and(|all| all.contains(*domain));
            let feature = format!("sub-devices by affinity to {domain}");
            return require(offered && domain.bits().is_power_of_two(), &feature, device);
        }
        _ => return Err(Error::unsupported(format!("sub-devices by {how:?}"), device)),
    };
    require(device.partition_properties().unwrap_or_default().contains(&scheme), feature, device)?;
    let (units, most) = (device.max_compute_units()?, device.partition_max_sub_devices()?);
    let total: u64 = counts.iter().copied().map(u64::from).sum();
    if total == 0 || counts.contains(&0) || total > units.into() || counts.len() > most as usize {
        let message = format!(
            "cannot partition {how:?}: each count must be at least 1, and the device has {units} \
             compute units for at most {most} sub-devices"
        );
        return Err(Error::misuse(ErrorCode::InvalidDevicePartitionCount, message));
    }
    Ok(())
}
