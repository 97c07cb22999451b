//! Mapping a buffer on a queue of the library's own, and moving a transfer that way.

#![allow(unsafe_code)]

use std::ptr::{NonNull, null_mut};

use ferrocl_info::constants::{ErrorCode, MapFlags};
use ferrocl_info::sys::cl_mem;
use ferrocl_info::{Device, QueueHandle, Version};

use super::copy::{HUGE_PAGE, Stores};
use super::{Incomplete, Place, Staging, Transfer};
use crate::order::{Enqueue, persistently};
use crate::threads::copying;

/// A mapped range of a buffer, which its owner unmaps.
pub(super) struct Map {
    address: NonNull<u8>,
    memory: cl_mem,
    queue: QueueHandle,
}

// SAFETY: it hands out only a raw pointer, and the driver's objects are tied to no thread.
unsafe impl Send for Map {}
// SAFETY: as above.
unsafe impl Sync for Map {}

impl Map {
    /// # Safety
    ///
    /// The range lies within `memory`, which is alive until it is unmapped.
    pub unsafe fn new(
        queue: QueueHandle,
        memory: cl_mem,
        flags: MapFlags,
        (offset, size): (usize, usize),
    ) -> ferrocl_info::Result<Self> {
        let mut address = null_mut();
        Enqueue::on(&queue).and_wait(|with| {
            // SAFETY: the caller vouches for the range.
            address = unsafe {
                enqueue!(with, create clEnqueueMapBuffer(memory, 0, flags.bits(), offset, size))?
            };
            Ok(())
        })?;
        let null = || ferrocl_info::Error::call("clEnqueueMapBuffer", ErrorCode::MapFailure.code());
        Ok(Self { address: NonNull::new(address.cast()).ok_or_else(null)?, memory, queue })
    }

    pub fn address(&self) -> *mut u8 {
        self.address.as_ptr()
    }

    /// # Safety
    ///
    /// It is called once, when nothing uses the address any more.
    pub unsafe fn unmap(&self) -> ferrocl_info::Result<()> {
        let (memory, address) = (self.memory, self.address().cast());
        Enqueue::on(&self.queue).and_wait(|with| {
            // SAFETY: the address is this mapping's.
            persistently(|| unsafe { enqueue!(with, clEnqueueUnmapMemObject(memory, address)) })
        })
    }
}

/// # Safety
///
/// As for [`Staging::run`].
pub(super) unsafe fn run(
    staging: &Staging,
    device: &Device,
    transfer: Transfer,
) -> Result<(), Incomplete> {
    let Place::Linear { memory, offset } = transfer.place else { return Err(Incomplete) };
    let queue = staging.queues.on(device).map_err(|_| Incomplete)?;
    let flags = match transfer.upload {
        true if queue.platform().api_version() >= Version::V1_2 => {
            MapFlags::WRITE_INVALIDATE_REGION
        }
        true => MapFlags::WRITE,
        false => MapFlags::READ,
    };
    // SAFETY: the caller vouches for the range.
    let map = unsafe { Map::new(queue, memory, flags, (offset, transfer.bytes())) }
        .map_err(|_| Incomplete)?;
    let pieces = transfer.pieces(HUGE_PAGE);
    copying::for_each(pieces.len(), &|number| {
        if let Some((piece, skip)) = pieces.get(number) {
            // SAFETY: each piece is taken once, and lies within the mapping and the host's side.
            unsafe { piece.copy_through(map.address().add(skip), Stores::Cached) };
        }
    });
    // SAFETY: the copying has ended.
    unsafe { map.unmap() }.map_err(|error| {
        // Memory that is left mapped has undefined contents on the device.
        staging.faults.record_error(&error.into());
        Incomplete
    })
}
