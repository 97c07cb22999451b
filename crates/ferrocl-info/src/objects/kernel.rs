//! A kernel's parameters, work-groups and sub-groups.
#![allow(unsafe_code)]

use std::ptr::null_mut;

use crate::constants::{ErrorCode, KernelSubGroupInfo};
use crate::queries::program::{ARGUMENT, KERNEL, SUB_GROUP, WORK_GROUP};
use crate::queries::query;
use crate::source::{Source, Subject};
use crate::{Device, Error, KernelHandle, Report, Result};

impl KernelHandle {
    /// The most work-items in a sub-group, at this local size of 1 to 3 dimensions.
    #[doc(alias = "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE")]
    pub fn max_sub_group_size_for_ndrange(
        &self,
        device: &Device,
        local: &[usize],
    ) -> Result<usize> {
        check_local_size(local)?;
        self.sub_groups_with(device, local)?.fixed(query!(
            KernelSubGroupInfo::MaxSubGroupSizeForNdrange,
            "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE"
        ))
    }

    /// The number of sub-groups in a work-group, at this local size of 1 to 3 dimensions.
    #[doc(alias = "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE")]
    pub fn sub_group_count_for_ndrange(&self, device: &Device, local: &[usize]) -> Result<usize> {
        check_local_size(local)?;
        self.sub_groups_with(device, local)?.fixed(query!(
            KernelSubGroupInfo::SubGroupCountForNdrange,
            "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE"
        ))
    }

    /// A local size of 1 to 3 `dimensions` that has `count` whole sub-groups, if there is one.
    #[doc(alias = "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT")]
    pub fn local_size_for_sub_group_count(
        &self,
        device: &Device,
        count: usize,
        dimensions: usize,
    ) -> Result<Option<Vec<usize>>> {
        check_dimensions(dimensions)?;
        let query = query!(
            KernelSubGroupInfo::LocalSizeForSubGroupCount,
            "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT",
            since V2_1
        );
        let source = self.sub_groups_with(device, std::slice::from_ref(&count))?;
        source.check_offered(query)?;
        let mut local = [0usize; 3];
        if (1..=self.work_group_size(device)?).contains(&count) {
            let size = size_of_val(&local[..dimensions]);
            // SAFETY: `local` has room for the most dimensions.
            unsafe { source.call(query, size, local.as_mut_ptr().cast(), null_mut())? };
        }
        Ok((local[0] != 0).then(|| local[..dimensions].to_vec()))
    }

    /// The answers to all its own queries.
    pub fn report(&self) -> Report {
        Report::of(self.subject(), KERNEL)
    }

    /// The answers to all the queries of one parameter.
    pub fn arg_report(&self, index: u32) -> Report {
        Report::of(self.argument(index), ARGUMENT)
    }

    /// The answers to the queries of its work-groups and sub-groups on one device.
    pub fn work_group_report(&self, device: &Device) -> Report {
        Report::of(self.work_group(device), WORK_GROUP).with(self.sub_groups(device), SUB_GROUP)
    }

    pub(crate) fn argument(&self, index: u32) -> Result<Source<'_>> {
        let count = self.num_args()?;
        if index >= count {
            let reason = format!(
                "kernel `{}` has {count} parameters, so none at index {index}",
                self.function_name()?
            );
            return Err(Error::misuse(ErrorCode::InvalidArgIndex, reason));
        }
        Ok(Source { platform: self.platform(), subject: Subject::Argument(self.as_raw(), index) })
    }

    pub(crate) fn work_group<'a>(&'a self, device: &'a Device) -> Result<Source<'a>> {
        let platform = self.platform();
        super::check_platform(platform, device)?;
        let subject =
            Subject::OnDevice(&platform.api().clGetKernelWorkGroupInfo, self.as_raw(), device);
        Ok(Source { platform, subject })
    }

    pub(crate) fn sub_groups<'a>(&'a self, device: &'a Device) -> Result<Source<'a>> {
        self.sub_groups_with(device, &[])
    }

    fn sub_groups_with<'a>(&'a self, device: &'a Device, input: &'a [usize]) -> Result<Source<'a>> {
        super::check_platform(self.platform(), device)?;
        if !device.has_sub_groups() {
            return Err(Error::Unsupported {
                query: "clGetKernelSubGroupInfo",
                feature: "sub-groups",
            });
        }
        Ok(Source {
            platform: self.platform(),
            subject: Subject::SubGroups(self.as_raw(), device, input),
        })
    }
}

fn check_dimensions(dimensions: usize) -> Result<()> {
    if (1..=3).contains(&dimensions) {
        return Ok(());
    }
    let reason = format!("a local size has 1 to 3 dimensions, not {dimensions}");
    Err(Error::misuse(ErrorCode::InvalidWorkDimension, reason))
}

/// Drivers divide by these sizes and by their product.
fn check_local_size(local: &[usize]) -> Result<()> {
    check_dimensions(local.len())?;
    let items =
        local.iter().try_fold(1u32, |items, &size| items.checked_mul(size.try_into().ok()?));
    if items.is_some_and(|items| items != 0) {
        return Ok(());
    }
    let reason = format!("the local size {local:?} is empty or larger than any work-group");
    Err(Error::misuse(ErrorCode::InvalidWorkGroupSize, reason))
}
