//! Host memory that the device can reach directly.

#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};
use std::ptr::{NonNull, null_mut};

use ferrocl_info::constants::{ErrorCode, MapFlags, MemFlags};
use ferrocl_info::{ContextHandle, MemHandle, QueueHandle};
use parking_lot::Mutex;

use super::allocation::{checked_size, try_create_buffer};
use crate::error::Attempt;
use crate::order::Slot;
use crate::types::ClType;
use crate::{Context, Error, Result};

/// The addresses of every `Pinned`, so that transfers know not to stage them.
static RANGES: Mutex<Vec<Range<usize>>> = Mutex::new(Vec::new());

/// A host-side buffer, mapped for as long as it lives.
pub(crate) struct PinnedBlock {
    address: NonNull<u8>,
    object: MemHandle,
    queue: QueueHandle,
}

// SAFETY: the block owns its memory, and hands out only raw pointers.
unsafe impl Send for PinnedBlock {}
// SAFETY: as above.
unsafe impl Sync for PinnedBlock {}

impl PinnedBlock {
    /// `queue` is one of the library's own, which no user event can hold up.
    pub fn new(context: &ContextHandle, queue: QueueHandle, size: usize) -> Result<Self> {
        let flags = MemFlags::READ_WRITE | MemFlags::ALLOC_HOST_PTR;
        // SAFETY: there is no host pointer.
        let object = unsafe { try_create_buffer(context, flags, size, null_mut())? };
        let (access, mut address) = ((MapFlags::READ | MapFlags::WRITE).bits(), null_mut());
        let mapped = Slot::on(&queue).and_wait(|s| {
            // SAFETY: the range is the whole buffer.
            address = unsafe {
                enqueue!(s, create clEnqueueMapBuffer(object.as_raw(), 0, access, 0, size))?
            };
            Ok(())
        });
        let null = ferrocl_info::Error::call("clEnqueueMapBuffer", ErrorCode::MapFailure.code());
        let address = mapped
            .and_then(|()| NonNull::new(address.cast()).ok_or(null))
            .attempting(|| format!("pin {size} bytes of host memory"))?;
        Ok(Self { address, object, queue })
    }

    pub fn address(&self) -> *mut u8 {
        self.address.as_ptr()
    }

    /// Whether `address` lies in a user's pinned memory.
    pub fn holds(address: *const u8) -> bool {
        RANGES.lock().iter().any(|range| range.contains(&address.addr()))
    }
}

impl Drop for PinnedBlock {
    fn drop(&mut self) {
        let (memory, address) = (self.object.as_raw(), self.address().cast());
        // SAFETY: the address is this block's mapping, and its users have waited for their commands.
        let _ = Slot::on(&self.queue)
            .and_wait(|s| unsafe { enqueue!(s, clEnqueueUnmapMemObject(memory, address)) });
    }
}

/// A host array in page-locked memory, which transfers at the full rate of the bus with no staging.
///
/// Pinning is slow, about 0.4 s for a GiB, so it pays for arrays that are transferred many times.
///
/// ```
/// use ferrocl_core::{Buffer, Pinned, with_default};
///
/// with_default(|| {
///     let mut frame = Pinned::<u8>::zeros(1024)?;
///     frame.fill(7);
///     let mut on_device = Buffer::zeros(1024)?;
///     let frame = on_device.write_async(frame)?.wait()?;
///     assert_eq!(on_device.to_vec()?, *frame);
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[doc(alias = "CL_MEM_ALLOC_HOST_PTR")]
pub struct Pinned<T> {
    block: PinnedBlock,
    /// Bytes skipped to reach the alignment of `T`.
    skip: usize,
    len: usize,
    _context: Context,
    element: PhantomData<T>,
}

impl<T: ClType> Pinned<T> {
    /// `len` zeros, for transfers in the current scope's context.
    pub fn zeros(len: usize) -> Result<Self> {
        Self::zeros_in(&Context::current()?, len)
    }

    /// `len` zeros, for transfers in `context`.
    pub fn zeros_in(context: &Context, len: usize) -> Result<Self> {
        let size = checked_size(context, len, size_of::<T>())?;
        let room = size.checked_add(align_of::<T>()).ok_or_else(|| Error::invalid("too large"))?;
        let queue = context.shared().staging.service_queue(context, &context.devices()[0])?;
        let block =
            super::shortage::making_room(|| PinnedBlock::new(context, queue.clone(), room))?;
        let start = block.address().addr();
        // SAFETY: the block is `room` bytes that nothing else uses.
        unsafe { block.address().write_bytes(0, room) };
        RANGES.lock().push(start..start + room);
        let skip = start.next_multiple_of(align_of::<T>()) - start;
        Ok(Self { block, skip, len, _context: context.clone(), element: PhantomData })
    }
}

impl<T> Pinned<T> {
    fn elements(&self) -> *mut [T] {
        std::ptr::slice_from_raw_parts_mut(
            self.block.address().wrapping_add(self.skip).cast(),
            self.len,
        )
    }
}

impl<T> Drop for Pinned<T> {
    fn drop(&mut self) {
        RANGES.lock().retain(|range| range.start != self.block.address().addr());
    }
}

impl<T> Deref for Pinned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the elements are aligned, initialised and owned by `self`.
        unsafe { &*self.elements() }
    }
}

impl<T> DerefMut for Pinned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and the borrow is exclusive.
        unsafe { &mut *self.elements() }
    }
}

impl<T> AsRef<[T]> for Pinned<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> AsMut<[T]> for Pinned<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T: fmt::Debug> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
