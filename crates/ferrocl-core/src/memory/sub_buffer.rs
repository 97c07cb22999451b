//! Memory objects for parts of an allocation.

#![allow(unsafe_code)]

use std::collections::BTreeMap;

use ferrocl_info::constants::{BufferCreateType, ErrorCode};
use ferrocl_info::sys::cl_buffer_region;
use ferrocl_info::{MemHandle, create};

use super::Allocation;
use crate::error::Attempt;
use crate::{Error, Result};

/// How many sub-buffers an allocation keeps before it looks for unused ones.
const FEWEST_TO_PRUNE: usize = 64;

/// An allocation's sub-buffers, on a driver whose own threads must never free one while its parent is in use.
#[derive(Default)]
pub(super) struct SubBuffers {
    /// By offset and size.
    kept: BTreeMap<(usize, usize), MemHandle>,
    left_by_last_pruning: usize,
}

impl Allocation {
    /// An object for `size` bytes at `offset`, which lie within the allocation.
    #[cold]
    pub(super) fn sub_buffer(&self, offset: usize, size: usize) -> Result<MemHandle> {
        let tracker = self.home.context().tracker();
        if !tracker.workarounds.revives_sub_buffers {
            return self.create_sub_buffer(offset, size);
        }
        // From the pool, the parent would be in use again while they are being freed.
        self.export();
        let SubBuffers { kept, left_by_last_pruning } = &mut *self.sub_buffers.lock();
        // The driver covers any gaps with sub-buffers of its own, and uses those after freeing them.
        let whole = (0, self.size);
        if kept.is_empty() {
            kept.insert(whole, self.create_sub_buffer(0, self.size)?);
        }
        if let Some(known) = kept.get(&(offset, size)) {
            return Ok(known.clone());
        }
        if kept.len() >= FEWEST_TO_PRUNE.max(2 * *left_by_last_pruning) {
            let is_unused = |sub: &MemHandle| sub.reference_count().is_ok_and(|count| count == 1);
            tracker.exclusively(|| kept.retain(|part, sub| *part == whole || !is_unused(sub)));
            *left_by_last_pruning = kept.len();
        }
        let made = self.create_sub_buffer(offset, size)?;
        kept.insert((offset, size), made.clone());
        Ok(made)
    }

    fn create_sub_buffer(&self, offset: usize, size: usize) -> Result<MemHandle> {
        let alignment = self.home.context().shared().limits.base_alignment;
        if !offset.is_multiple_of(alignment) {
            let message = format!(
                "a slice for a kernel must start at a multiple of {alignment} bytes on this device, \
                 and this one starts at byte {offset}; `FromStart` passes any slice"
            );
            return Err(Error::misuse(ErrorCode::MisalignedSubBufferOffset, message));
        }
        let parent = self.object()?;
        let (platform, kind) = (parent.platform(), BufferCreateType::Region.code());
        let region = cl_buffer_region { origin: offset, size };
        // SAFETY: the region lies within the parent, and the new reference is ours.
        unsafe {
            create!(
                platform,
                clCreateSubBuffer(parent.as_raw(), 0, kind, (&raw const region).cast())
            )
            .map(|raw| MemHandle::from_raw(platform, raw))
        }
        .attempting(|| format!("make a sub-buffer of {size} bytes at byte {offset}"))
    }
}
