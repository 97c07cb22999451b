//! Checking a work size against a kernel's and a device's limits.

use ferrocl_info::constants::ErrorCode;
use ferrocl_info::{Device, KernelHandle, Version};

use super::Kernel;
use crate::error::require;
use crate::work_size::Extent;
use crate::{Result, WorkSize};

/// What one kernel may ask of one device.
#[derive(Clone)]
pub(super) struct GroupLimits {
    pub largest_group: usize,
    largest_side: [usize; 3],
    /// The kernel's `reqd_work_group_size`.
    required: Option<[usize; 3]>,
    largest_id: usize,
    pub own_local_memory: u128,
    pub local_memory: u128,
    pub constant_memory: usize,
}

impl GroupLimits {
    pub fn of(kernel: &KernelHandle, device: &Device) -> Result<Self> {
        let sides = device.max_work_item_sizes()?;
        Ok(Self {
            largest_group: kernel.work_group_size(device)?,
            largest_side: [0, 1, 2].map(|axis| sides.get(axis).copied().unwrap_or(1)),
            required: Some(kernel.compile_work_group_size(device)?)
                .filter(|size| !size.contains(&0)),
            largest_id: if device.address_bits()? == 32 { u32::MAX as usize } else { usize::MAX },
            own_local_memory: kernel.local_mem_size(device)?.into(),
            local_memory: device.local_mem_size()?.into(),
            constant_memory: device.max_constant_buffer_size()?.try_into().unwrap_or(usize::MAX),
        })
    }
}

impl Kernel {
    /// Checks `size`, and gives it the kernel's required group size if it names none.
    #[inline]
    pub(super) fn check_size(
        &self,
        size: &mut WorkSize,
        limits: &GroupLimits,
        device: &Device,
    ) -> Result<()> {
        // Every device takes a bare size that fits in 32 bits.
        let is_bare = size.local.is_none() && size.offset.is_none() && limits.required.is_none();
        let fits =
            size.global.product().is_some_and(|items| (1..=u32::MAX as usize).contains(&items));
        if is_bare && fits && size.global.problem.is_none() {
            return Ok(());
        }
        self.check_any_size(size, limits, device)
    }

    fn check_any_size(
        &self,
        size: &mut WorkSize,
        limits: &GroupLimits,
        device: &Device,
    ) -> Result<()> {
        let (global, largest) = (size.global, limits.largest_id);
        let problem_of = |extent: Option<Extent>| extent?.problem;
        if let Some(problem) = global.problem.or(problem_of(size.local)).or(problem_of(size.offset))
        {
            let problem = format_args!("its work size has {problem}");
            return Err(self.misuse(ErrorCode::InvalidGlobalWorkSize, problem));
        }
        if let Some(other) =
            size.local.iter().chain(&size.offset).find(|e| e.dimensions != global.dimensions)
        {
            let what = if size.local == Some(*other) { "local size" } else { "offset" };
            let problem = format_args!(
                "global size {global:?} and {what} {other:?} differ in their dimensions"
            );
            return Err(self.misuse(ErrorCode::InvalidWorkDimension, problem));
        }
        let offset = size.offset.as_ref().map_or(&[0; 3][..global.dimensions], Extent::as_slice);
        let fits = |items: Option<usize>| items.is_some_and(|items| items <= largest);
        let ends_fit =
            global.all.iter().zip(offset).all(|(items, start)| fits(items.checked_add(*start)));
        if !ends_fit || !(fits(global.product()) || global.all.contains(&0)) {
            let problem = format_args!(
                "global size {global:?} from {offset:?} passes the largest id, {largest}"
            );
            return Err(self.misuse(ErrorCode::InvalidGlobalWorkSize, problem));
        }
        if self.context().workarounds().truncates_work_sizes
            && global.all.iter().any(|items| u32::try_from(*items).is_err())
        {
            let problem = format_args!(
                "global size {global:?} passes {}, the most that this driver runs in one dimension; \
                 add a dimension, or launch in parts with `WorkSize::offset`",
                u32::MAX
            );
            return Err(self.misuse(ErrorCode::InvalidGlobalWorkSize, problem));
        }
        size.local = size.local.or(limits.required.map(|all| Extent { all, ..global }));
        size.local.map_or(Ok(()), |local| self.check_group(size, local, limits, device))
    }

    fn check_group(
        &self,
        size: &WorkSize,
        local: Extent,
        limits: &GroupLimits,
        device: &Device,
    ) -> Result<()> {
        let GroupLimits { largest_group, largest_side, .. } = *limits;
        let refuse = |problem: std::fmt::Arguments<'_>| {
            Err(self.misuse(ErrorCode::InvalidWorkGroupSize, problem))
        };
        let unused_are_one = local.all[local.dimensions..].iter().all(|side| *side == 1);
        if let Some(required) = limits.required.filter(|all| *all != local.all || !unused_are_one) {
            return refuse(format_args!(
                "local size {local:?} is not the {required:?} that it requires"
            ));
        }
        if !local.product().is_some_and(|items| (1..=largest_group).contains(&items)) {
            return refuse(format_args!(
                "local size {local:?} is out of range: a group has 1 to {largest_group} work-items here"
            ));
        }
        if local.all.iter().zip(largest_side).any(|(side, largest)| *side > largest) {
            let problem =
                format_args!("local size {local:?} passes the device's largest, {largest_side:?}");
            return Err(self.misuse(ErrorCode::InvalidWorkItemSize, problem));
        }
        let global = size.global;
        if global.as_slice().iter().zip(local.all).all(|(items, side)| items % side == 0) {
            Ok(())
        } else if size.non_uniform {
            require(has_non_uniform_groups(device), "non-uniform work-groups", device)
        } else {
            refuse(format_args!(
                "global size {global:?} is not a multiple of local size {local:?}; \
                 WorkSize::covering rounds it up"
            ))
        }
    }
}

/// OpenCL 2 requires what 3.0 made optional.
fn has_non_uniform_groups(device: &Device) -> bool {
    device
        .non_uniform_work_group_support()
        .unwrap_or_else(|_| device.api_version().is_ok_and(|v| v >= Version::V2_0))
}
