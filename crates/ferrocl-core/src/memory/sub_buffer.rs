//! Memory objects for parts of an allocation.

#![allow(unsafe_code)]

use ferrocl_info::constants::{BufferCreateType, ErrorCode};
use ferrocl_info::sys::cl_buffer_region;
use ferrocl_info::{MemHandle, create};

use super::{Allocation, Buffer, LinearCopy, View, shortage};
use crate::error::Attempt;
use crate::order::{Label, Mode, Slot};
use crate::{Error, Queue, Result};

const PREPARING: &str = "give a new buffer memory on the device";
/// How many sub-buffers an allocation keeps before it looks for unused ones.
const FEWEST_TO_PRUNE: usize = 64;

/// Sorted by offset and size, on a driver whose own threads must never free one while its parent is in use.
pub(super) type SubBuffers = Vec<((usize, usize), MemHandle)>;

impl Queue {
    /// Makes sure that sub-buffers will share a new buffer's memory. No command has used it yet.
    pub(super) fn prepare_for_sub_buffers(&self, view: &View) -> Result<()> {
        let (context, tracker) = (self.context(), self.context().tracker());
        // The buffer's first use must not wait for a user event that it has nothing to do with.
        if !(tracker.quirks.detaches_early_sub_buffers && tracker.is_blocked(self.core().id)) {
            return self.prepare_in_order(view);
        }
        let service = context.shared().staging.service_queue(context, self.device())?;
        let memory = view.allocation.object()?.as_raw();
        shortage::making_room(|| {
            Slot::on(&service)
                // SAFETY: the list is one live memory object.
                .and_wait(|s| unsafe { enqueue!(s, clEnqueueMigrateMemObjects(1, &memory, 0)) })
                .attempting(|| PREPARING.into())
        })
    }

    /// The same by reading one byte, which suits a buffer that commands may be using already.
    pub(super) fn prepare_in_order(&self, view: &View) -> Result<()> {
        if !self.context().tracker().quirks.detaches_early_sub_buffers || view.size == 0 {
            return Ok(());
        }
        let queue = self.bare();
        let read_into = |byte: &mut Buffer<u8>| {
            let LinearCopy { from, to, .. } = LinearCopy::between(view, &byte.view)?;
            let accesses = [view.access(Mode::Touch), byte.view.access(Mode::Overwrite)];
            // SAFETY: both buffers have a first byte.
            queue.submit(Label::Other(PREPARING), &accesses, &mut |s| unsafe {
                enqueue!(s, clEnqueueCopyBuffer(from, to, 0, 0, 1))
            })
        };
        queue.written_by(1, read_into).map(drop)
    }
}

impl Allocation {
    /// An object for `size` bytes at `offset`, which lie within the allocation.
    #[cold]
    pub(super) fn sub_buffer(&self, offset: usize, size: usize) -> Result<MemHandle> {
        let tracker = self.home.context().tracker();
        if !tracker.quirks.revives_sub_buffers {
            return self.create_sub_buffer(offset, size);
        }
        // From the pool, the parent would be in use again while they are being freed.
        self.export();
        let mut kept = self.sub_buffers.lock();
        // The driver covers any gaps with sub-buffers of its own, and uses those after freeing them.
        let whole = (0, self.size);
        if kept.is_empty() {
            kept.push((whole, self.create_sub_buffer(0, self.size)?));
        }
        let find = |kept: &SubBuffers| kept.binary_search_by_key(&(offset, size), |sub| sub.0);
        if let Ok(known) = find(&kept) {
            return Ok(kept[known].1.clone());
        }
        if kept.len() >= FEWEST_TO_PRUNE && kept.len().is_power_of_two() {
            let is_unused = |sub: &MemHandle| sub.reference_count().is_ok_and(|count| count == 1);
            tracker.exclusively(|| kept.retain(|(part, sub)| *part == whole || !is_unused(sub)));
        }
        let made = self.create_sub_buffer(offset, size)?;
        let (Ok(place) | Err(place)) = find(&kept);
        kept.insert(place, ((offset, size), made.clone()));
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
