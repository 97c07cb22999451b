//! A byte range of an allocation: what buffers, slices, images and pipes are made of.

use std::ops::{Bound, Range};
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use ferrocl_info::MemHandle;

use super::{Allocation, Svm};
use crate::order::{Access, Mode};
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct View {
    pub allocation: Arc<Allocation>,
    pub offset: usize,
    pub size: usize,
    /// Whether the allocation's own object stands for this view.
    pub is_whole: bool,
    /// Whether it comes from `split_at_mut`, so that other borrows may be writing other parts of the allocation.
    pub is_split: bool,
    /// A sub-buffer, made when a kernel first needs it, or an image over the allocation.
    own: OnceLock<MemHandle>,
}

impl View {
    pub fn whole(allocation: Arc<Allocation>, size: usize) -> Self {
        Self { allocation, offset: 0, size, is_whole: true, is_split: false, own: OnceLock::new() }
    }

    pub fn split(self) -> Self {
        Self { is_split: true, ..self }
    }

    /// Whether borrowing the view keeps all conflicting commands away from its allocation. OpenCL leaves
    /// it undefined to use even another part of a buffer beside a write.
    pub fn is_alone(&self) -> bool {
        !self.is_split && self.allocation.recordings.load(Ordering::Relaxed) == 0
    }

    /// The same bytes, seen through another memory object.
    pub fn through(&self, object: MemHandle) -> Self {
        Self { is_whole: false, own: object.into(), ..self.clone() }
    }

    /// `bytes` lie within this view.
    pub fn part(&self, bytes: Range<usize>) -> Self {
        if bytes == (0..self.size) {
            return self.clone();
        }
        let (offset, size) = (self.offset + bytes.start, bytes.len());
        Self {
            allocation: self.allocation.clone(),
            offset,
            size,
            is_whole: false,
            is_split: self.is_split,
            own: OnceLock::new(),
        }
    }

    /// The part that holds `range`, counted in elements of `element` bytes.
    pub fn elements(&self, range: (Bound<usize>, Bound<usize>), element: usize) -> Result<Self> {
        let len = self.size / element;
        let start = match range.0 {
            Bound::Included(start) => start as u128,
            Bound::Excluded(start) => start as u128 + 1,
            Bound::Unbounded => 0,
        };
        let end = match range.1 {
            Bound::Included(end) => end as u128 + 1,
            Bound::Excluded(end) => end as u128,
            Bound::Unbounded => len as u128,
        };
        if start > end || end > len as u128 {
            return Err(Error::invalid(format!(
                "the range {start}..{end} is not within a buffer of {len} elements"
            )));
        }
        Ok(self.part(start as usize * element..end as usize * element))
    }

    #[inline]
    pub fn access(&self, mode: Mode) -> Access<'_> {
        let (history, objects) =
            (&self.allocation.history, [self.own.get(), self.allocation.existing_object()]);
        Access { history, bytes: self.offset..self.offset + self.size, mode, objects }
    }

    /// What the first byte's address is known to be a multiple of.
    pub fn alignment(&self) -> usize {
        1 << (self.allocation.alignment | self.offset).trailing_zeros()
    }

    /// The address of the first byte, if this is shared virtual memory.
    pub fn address(&self) -> Option<*mut u8> {
        self.allocation.shared().map(|block| block.address().wrapping_add(self.offset))
    }

    /// As `address`, if the driver allocated the memory: some take no other in commands on shared memory.
    pub fn driver_address(&self) -> Option<*mut u8> {
        self.address().filter(|_| !self.is_shared_as(Svm::System))
    }

    /// Whether this is shared virtual memory of that kind.
    pub fn is_shared_as(&self, kind: Svm) -> bool {
        self.allocation.shared().is_some_and(|block| block.kind == kind)
    }

    /// A memory object that starts at this view's first byte.
    pub fn object(&self) -> Result<&MemHandle> {
        match self.own.get() {
            Some(own) => Ok(own),
            // A sub-buffer cannot be empty, and nothing may be read through this one anyway.
            None if self.is_whole || self.size == 0 => self.allocation.object(),
            None => {
                let made = self.allocation.sub_buffer(self.offset, self.size)?;
                Ok(self.own.get_or_init(|| made))
            }
        }
    }
}
