//! The device limits that hot paths check, read once per context.

use ferrocl_info::Device;
use ferrocl_info::constants::DeviceType;

use crate::Result;

/// The strictest value over a context's devices.
pub(crate) struct Limits {
    pub max_allocation: usize,
    pub memory: usize,
    /// The byte boundary that a sub-buffer starts on.
    pub base_alignment: usize,
    /// Whether device memory is the host's own, so that no bus lies between them.
    pub host_memory: bool,
}

impl Limits {
    pub fn of(devices: &[Device]) -> Result<Self> {
        let bytes = |size: u64| usize::try_from(size).unwrap_or(usize::MAX);
        let most = isize::MAX as usize;
        let mut all =
            Self { max_allocation: most, memory: most, base_alignment: 1, host_memory: true };
        for device in devices {
            all.max_allocation = all.max_allocation.min(bytes(device.max_mem_alloc_size()?));
            all.memory = all.memory.min(bytes(device.global_mem_size()?));
            all.base_alignment = all.base_alignment.max(device.mem_base_addr_align()? as usize / 8);
            all.host_memory &= device.device_type()?.contains(DeviceType::CPU)
                || device.host_unified_memory().unwrap_or(false);
        }
        Ok(all)
    }
}
