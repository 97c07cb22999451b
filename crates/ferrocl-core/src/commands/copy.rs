//! Moving data between buffers, and buffers between devices.

#![allow(unsafe_code)]

use std::ptr::null;

use ferrocl_info::Version;
use ferrocl_info::constants::MigrationFlags;
use ferrocl_info::sys::cl_mem;

use crate::error::require;
use crate::memory::{Buffer, BufferSlice, Svm, View};
use crate::order::{Enqueue, Label, Mode};
use crate::types::ClType;
use crate::{Queue, Result};

/// The arguments of a copy between memory objects.
#[derive(Clone, Copy)]
pub(super) struct LinearCopy {
    pub from: cl_mem,
    pub to: cl_mem,
    pub from_offset: usize,
    pub to_offset: usize,
    pub size: usize,
}

impl LinearCopy {
    /// The views have one size.
    pub fn between(from: &View, to: &View) -> Result<Self> {
        Ok(Self {
            from: from.allocation.object()?.as_raw(),
            to: to.allocation.object()?.as_raw(),
            from_offset: from.offset,
            to_offset: to.offset,
            size: to.size,
        })
    }

    /// # Safety
    ///
    /// The views' allocations are alive.
    pub unsafe fn enqueue(self, with: Enqueue<'_>) -> ferrocl_info::Result<()> {
        let Self { from, to, from_offset, to_offset, size } = self;
        // SAFETY: both views lie within their allocations.
        unsafe { enqueue!(with, clEnqueueCopyBuffer(from, to, from_offset, to_offset, size)) }
    }
}

impl Queue {
    /// Copies `source` into `target`, which has the same length.
    #[doc(alias("clEnqueueCopyBuffer", "clEnqueueSVMMemcpy"))]
    pub fn copy<T: ClType>(
        &self,
        source: &BufferSlice<T>,
        target: &mut BufferSlice<T>,
    ) -> Result<()> {
        target.check_len("copy into", "source", source.len())?;
        self.copy_view(&source.view, &target.view)
    }

    /// A new buffer with a copy of `source`.
    pub fn duplicate<T: ClType>(&self, source: &BufferSlice<T>) -> Result<Buffer<T>> {
        self.written_by(source.len(), |copy| self.copy(source, copy))
    }

    /// The views have one size and do not overlap.
    pub(super) fn copy_view(&self, source: &View, target: &View) -> Result<()> {
        if target.size == 0 {
            return self.submit_nothing();
        }
        let label = Label::Memory("copy", target.size);
        let accesses = [source.access(Mode::Read), target.access(Mode::Overwrite)];
        if let (Some(from), Some(to)) = (source.address(), target.address()) {
            // SAFETY: both views lie within their allocations, which outlive the command.
            return self.submit(label, &accesses, &mut |with| unsafe {
                enqueue!(with, clEnqueueSVMMemcpy(0, to.cast(), from.cast(), target.size))
            });
        }
        let copy = LinearCopy::between(source, target)?;
        // SAFETY: the views keep their allocations alive.
        self.submit(label, &accesses, &mut |with| unsafe { copy.enqueue(with) })
    }

    /// Moves a buffer's memory to this queue's device ahead of its use there.
    #[doc(alias("clEnqueueMigrateMemObjects", "clEnqueueSVMMigrateMem"))]
    pub fn migrate<T: ClType>(&self, buffer: &BufferSlice<T>) -> Result<()> {
        self.migrate_view(&buffer.view, MigrationFlags::empty())
    }

    /// Moves a buffer's memory to the host ahead of mapping it.
    pub fn migrate_to_host<T: ClType>(&self, buffer: &BufferSlice<T>) -> Result<()> {
        self.migrate_view(&buffer.view, MigrationFlags::HOST)
    }

    /// As [`migrate`](Self::migrate), without moving the contents: the buffer is zeros afterwards.
    pub fn migrate_zeroed<T: ClType>(&self, buffer: &mut Buffer<T>) -> Result<()> {
        self.migrate_view(&buffer.view, MigrationFlags::CONTENT_UNDEFINED)?;
        self.zero(&buffer.view)
    }

    pub(crate) fn migrate_view(&self, view: &View, flags: MigrationFlags) -> Result<()> {
        let (needed, feature) = match view.address() {
            Some(_) => (Version::V2_1, "migrating shared virtual memory (OpenCL 2.1)"),
            None => (Version::V1_2, "migrating memory (OpenCL 1.2)"),
        };
        require(self.platform().api_version() >= needed, feature, self.device())?;
        // A migration is only a hint: without it, memory moves when it is used.
        if view.is_shared_as(Svm::System) || self.context().workarounds().crashes_on_late_migration
        {
            return self.submit_nothing();
        }
        let discards = flags.contains(MigrationFlags::CONTENT_UNDEFINED);
        let access = [view.access(if discards { Mode::OrderAsWrite } else { Mode::OrderAsRead })];
        let (label, flags) = (Label::Memory("migrate", view.size), flags.bits());
        if let Some(block) = view.allocation.shared() {
            let mut address = block.address().cast_const().cast();
            // SAFETY: the list is one live allocation, and no sizes means all of it.
            return self.submit(label, &access, &mut |with| unsafe {
                enqueue!(with, clEnqueueSVMMigrateMem(1, &raw mut address, null(), flags))
            });
        }
        let memory = view.allocation.object()?.as_raw();
        // SAFETY: the list is one live memory object.
        self.submit(label, &access, &mut |with| unsafe {
            enqueue!(with, clEnqueueMigrateMemObjects(1, &memory, flags))
        })
    }
}
