//! Checking a whole launch, and handing its arguments to the driver.

#![allow(unsafe_code)]

use std::ptr::null;

use ferrocl_info::constants::ErrorCode;

use super::{Kernel, Value};
use crate::work_size::Extent;
use crate::{Queue, Result, WorkSize};

impl Kernel {
    /// Runs every check, and says whether there are any work-items.
    #[inline]
    pub(crate) fn check_launch(
        &self,
        queue: &Queue,
        size: &mut WorkSize,
        values: &[Value<'_>],
    ) -> Result<bool> {
        if queue.context() != self.context() {
            return Err(self.misuse(
                ErrorCode::InvalidContext,
                format_args!("the queue belongs to another context"),
            ));
        }
        let limits = self.limits(queue.device())?;
        self.check_args(values, limits)?;
        self.check_size(size, limits, queue.device())?;
        Ok(!size.global.all.contains(&0))
    }

    /// # Safety
    ///
    /// The values have passed `check_launch`, and the context's ordering lock is held.
    #[inline]
    pub(crate) unsafe fn set_args(&self, values: &[Value<'_>]) -> ferrocl_info::Result<()> {
        let platform = self.platform();
        let (set_arg, _turn) = platform.enter(&platform.api().clSetKernelArg)?;
        for (value, index) in values.iter().filter(|value| value.indirect().is_none()).zip(0..) {
            // SAFETY: the caller's promise is the same.
            unsafe { value.set(self, index, set_arg)? };
        }
        if values.len() > self.signature().len() { self.name_indirect(values) } else { Ok(()) }
    }
}

impl WorkSize {
    /// Dimensions, offset, global and local size, as the C API takes them.
    pub(crate) fn as_raw(&self) -> (u32, *const usize, *const usize, *const usize) {
        let optional = |extent: &Option<Extent>| extent.as_ref().map_or(null(), |e| e.all.as_ptr());
        (
            self.global.dimensions as u32,
            optional(&self.offset),
            self.global.all.as_ptr(),
            optional(&self.local),
        )
    }
}
