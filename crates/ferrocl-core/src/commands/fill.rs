//! Filling memory with a value of any size.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use ferrocl_info::Version;

use crate::memory::{BufferSlice, MemOptions, Svm, View, bytes_of};
use crate::order::{Access, Enqueue, Label, Mode};
use crate::types::ClType;
use crate::{Queue, Result};

/// NVIDIA's driver takes a fill's offset as a signed 32-bit number, and past that writes elsewhere.
const NATIVE_REACH: usize = i32::MAX as usize;
/// About how much of a pattern is repeated on the host before the device doubles it.
pub(super) const SEED_SIZE: usize = 64 << 10;

impl Queue {
    /// Sets every element of `target` to `value`.
    #[doc(alias("clEnqueueFillBuffer", "clEnqueueSVMMemFill"))]
    pub fn fill<T: ClType>(&self, target: &mut BufferSlice<T>, value: T) -> Result<()> {
        self.fill_view(&target.view, bytes_of(&[value]))
    }

    pub(crate) fn zero(&self, view: &View) -> Result<()> {
        let width = if view.size.is_multiple_of(4) { 4 } else { 1 };
        self.fill_view(view, &[MaybeUninit::new(0); 4][..width])
    }

    fn fill_view(&self, view: &View, pattern: &[MaybeUninit<u8>]) -> Result<()> {
        if view.size == 0 {
            return self.submit_nothing();
        }
        let copy = |from: &View, to: &View| self.copy_view(from, to);
        if self.context().workarounds().tracks_last_store_only {
            return self.fill_by_doubling(view, pattern, view.size, copy);
        }
        if self.can_fill_natively(view, pattern.len()) {
            return self.fill_natively(view, pattern);
        }
        self.fill_by_doubling(view, pattern, SEED_SIZE, copy)
    }

    /// Whether the driver itself can fill `view` with a pattern of `width` bytes.
    pub(super) fn can_fill_natively(&self, view: &View, width: usize) -> bool {
        width.is_power_of_two()
            && width <= 128.min(view.alignment())
            && view.offset + view.size <= NATIVE_REACH
            // PoCL crashes when it fills shared memory that it did not allocate.
            && !view.is_shared_as(Svm::System)
            && self.platform().api_version() >= Version::V1_2
    }

    /// [`submit`](Self::submit) for a fill of a buffer or an image.
    pub(super) fn submit_fill(
        &self,
        bytes: usize,
        access: Access<'_>,
        mut fill: impl FnMut(Enqueue<'_>) -> ferrocl_info::Result<()>,
    ) -> Result<()> {
        let needs_event = self.context().workarounds().fills_need_events;
        self.submit(Label::Memory("fill", bytes), &[access], &mut |with| match needs_event
            && with.event.is_null()
        {
            true => with.with_event(&mut fill).map(drop),
            false => fill(with),
        })
    }

    fn fill_natively(&self, view: &View, pattern: &[MaybeUninit<u8>]) -> Result<()> {
        let (value, width, size) = (pattern.as_ptr().cast(), pattern.len(), view.size);
        let access = view.access(Mode::Overwrite);
        if let Some(address) = view.address()
            && !self.context().workarounds().leaks_on_shared_fill
        {
            // SAFETY: the view lies within its allocation, and the driver copies the pattern.
            return self.submit_fill(size, access, |with| unsafe {
                enqueue!(with, clEnqueueSVMMemFill(address.cast(), value, width, size))
            });
        }
        let (memory, offset) = (view.allocation.object()?.as_raw(), view.offset);
        // SAFETY: the view lies within its allocation, and the driver copies the pattern.
        self.submit_fill(size, access, |with| unsafe {
            enqueue!(with, clEnqueueFillBuffer(memory, value, width, offset, size))
        })
    }

    /// Has `copy` spread a seed of about `seed_size` bytes over `view`.
    pub(super) fn fill_by_doubling(
        &self,
        view: &View,
        pattern: &[MaybeUninit<u8>],
        seed_size: usize,
        mut copy: impl FnMut(&View, &View) -> Result<()>,
    ) -> Result<()> {
        let _unchanged = view.allocation.hold();
        let seed = pattern.repeat((seed_size.min(view.size) / pattern.len()).max(1));
        let mut done = seed.len();
        let seed = View::whole(self.allocate(&MemOptions::default(), done, Some(&seed))?, done);
        copy(&seed, &view.part(0..done))?;
        while done < view.size {
            let more = done.min(view.size - done);
            copy(&view.part(0..more), &view.part(done..done + more))?;
            done += more;
        }
        Ok(())
    }
}
