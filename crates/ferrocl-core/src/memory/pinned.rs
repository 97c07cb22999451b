//! Host arrays that the device can reach directly.

#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::checked_size;
use crate::context::shortage;
use crate::order::PinnedBlock;
use crate::staging::UserPinned;
use crate::types::ClType;
use crate::{Context, Error, Result};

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
    block: UserPinned,
    /// Bytes skipped to reach the alignment of `T`.
    skip: usize,
    len: usize,
    _context: Context,
    element: PhantomData<T>,
}

impl<T: ClType> Pinned<T> {
    /// `len` zeros, for transfers in `context`.
    pub fn zeros_in(context: &Context, len: usize) -> Result<Self> {
        let size = checked_size(context, len, size_of::<T>())?;
        let room = size.checked_add(align_of::<T>()).ok_or_else(|| Error::invalid("too large"))?;
        let queue = context.tracker().internal_queues.on(&context.devices()[0])?;
        let block = shortage::making_room(|| PinnedBlock::new(context, queue.clone(), room))?;
        let start = block.address().addr();
        // SAFETY: the block is `room` bytes that nothing else uses.
        unsafe { block.address().write_bytes(0, room) };
        let block = UserPinned::new(block, room);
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
