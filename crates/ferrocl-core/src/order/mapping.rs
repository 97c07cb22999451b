//! Memory that the library maps on a queue of its own.

#![allow(unsafe_code)]

use std::ptr::{NonNull, null_mut};

use ferrocl_info::constants::{ErrorCode, MapFlags, MemFlags};
use ferrocl_info::sys::cl_mem;
use ferrocl_info::{ContextHandle, MemHandle, QueueHandle, create};

use super::{Enqueue, persistently};
use crate::error::{Attempt, Result};
use crate::threads::exit::is_forked_child;

/// A mapped range of a buffer, which its owner unmaps.
pub(crate) struct Map {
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

/// A buffer in the host's memory, mapped for as long as it lives.
pub(crate) struct PinnedBlock {
    map: Map,
    _object: MemHandle,
}

impl PinnedBlock {
    /// `queue` is one of the library's own, which no user event can hold up.
    pub fn new(context: &ContextHandle, queue: QueueHandle, size: usize) -> Result<Self> {
        let (platform, flags) =
            (context.platform(), MemFlags::READ_WRITE | MemFlags::ALLOC_HOST_PTR);
        // SAFETY: there is no host pointer, the new reference is ours, and the block keeps it while
        // the whole buffer is mapped.
        let pin = || unsafe {
            let raw = create!(
                platform,
                clCreateBuffer(context.as_raw(), flags.bits(), size, null_mut())
            )?;
            let object = MemHandle::from_raw(platform, raw);
            let map = Map::new(queue, raw, MapFlags::READ | MapFlags::WRITE, (0, size))?;
            Ok(Self { map, _object: object })
        };
        pin().attempting(|| format!("pin {size} bytes of host memory"))
    }

    pub fn address(&self) -> *mut u8 {
        self.map.address()
    }
}

impl Drop for PinnedBlock {
    fn drop(&mut self) {
        // The driver's threads are not in a forked child, so its wait would never end.
        if !is_forked_child() {
            // SAFETY: the block's users have waited for their commands.
            let _ = unsafe { self.map.unmap() };
        }
    }
}
