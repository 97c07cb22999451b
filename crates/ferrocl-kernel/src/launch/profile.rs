//! What matters about a device, and the groups that suit it.

use ferrocl_core::constants::DeviceType;
use ferrocl_core::{Device, Result, Workarounds};

use super::size::{Size, padded};
use crate::target;

pub(super) struct Profile {
    /// The most work-items of a group, in all and along each axis, with the fastest first.
    pub largest_group: usize,
    pub longest_sides: [usize; 3],
    pub local_memory: usize,
    pub options: String,
    /// The largest group that the library tries.
    pub usual_group: usize,
    /// How wide it makes a group of several dimensions: a GPU's warp, or a few of a CPU's vectors.
    usual_width: usize,
}

impl Profile {
    pub fn of(device: &Device) -> Result<Self> {
        let workarounds = Workarounds::of(device)?;
        Ok(Self {
            largest_group: device.max_work_group_size()?,
            longest_sides: padded(&device.max_work_item_sizes()?),
            local_memory: usize::try_from(device.local_mem_size()?).unwrap_or(usize::MAX),
            options: target::options(device)?.join(" "),
            usual_group: if workarounds.overstates_group_size { 32 } else { usize::MAX },
            usual_width: if device.device_type()?.contains(DeviceType::CPU) { 64 } else { 32 },
        })
    }

    /// A group of at most `most` work-items, with the slowest axis first.
    pub fn group(&self, size: &Size, most: usize) -> [usize; 3] {
        // Neighbours along the fastest axis read neighbouring memory. The other axes get what is left.
        let mut left = most.min(256);
        let mut group = [1; 3];
        for (fastest, axis) in (0..size.dimensions).rev().enumerate() {
            let wanted = match (axis, fastest) {
                (0, _) => left,
                (_, 0) => size.shape[axis].min(self.usual_width).next_power_of_two(),
                _ => size.shape[axis].min(4).next_power_of_two(),
            };
            group[axis] = wanted.min(left).min(self.longest_sides[fastest]).max(1);
            left /= group[axis];
        }
        group
    }
}
