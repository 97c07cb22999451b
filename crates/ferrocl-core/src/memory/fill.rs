//! Filling memory with a value of any size.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use ferrocl_info::Version;

use super::{BufferSlice, MemOptions, Svm, View};
use crate::order::{Label, Mode};
use crate::types::ClType;
use crate::{Queue, Result};

/// NVIDIA's driver takes a fill's offset as a signed 32-bit number, and past that writes elsewhere.
const NATIVE_REACH: usize = i32::MAX as usize;
/// About how much of a pattern is repeated on the host before the device doubles it.
const SEED_SIZE: usize = 64 << 10;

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
        if self.context().tracker().quirks.tracks_last_store_only {
            return self.fill_by_doubling(view, pattern, view.size);
        }
        // PoCL crashes when it fills shared memory that it did not allocate.
        if view.is_shared_as(Svm::System)
            || view.offset + view.size > NATIVE_REACH
            || !is_native_pattern(view, pattern.len())
            || self.platform().api_version() < Version::V1_2
        {
            return self.fill_by_doubling(view, pattern, SEED_SIZE);
        }
        self.fill_natively(view, pattern)
    }

    fn fill_natively(&self, view: &View, pattern: &[MaybeUninit<u8>]) -> Result<()> {
        let (value, width, size) = (pattern.as_ptr().cast(), pattern.len(), view.size);
        let (label, access) = (Label::Memory("fill", size), [view.access(Mode::Overwrite)]);
        if let Some(address) = view.address()
            && !self.context().tracker().quirks.leaks_on_shared_fill
        {
            // SAFETY: the view lies within its allocation, and the driver copies the pattern.
            return self.submit(label, &access, &mut |s| unsafe {
                enqueue!(s, clEnqueueSVMMemFill(address.cast(), value, width, size))
            });
        }
        let (memory, offset) = (view.allocation.object()?.as_raw(), view.offset);
        // SAFETY: the view lies within its allocation, and the driver copies the pattern.
        self.submit(label, &access, &mut |s| unsafe {
            enqueue!(s, clEnqueueFillBuffer(memory, value, width, offset, size))
        })
    }

    fn fill_by_doubling(
        &self,
        view: &View,
        pattern: &[MaybeUninit<u8>],
        seed_size: usize,
    ) -> Result<()> {
        let seed = pattern.repeat((seed_size.min(view.size) / pattern.len()).max(1));
        let mut done = seed.len();
        let seed = View::whole(self.allocate(&MemOptions::default(), done, Some(&seed))?, done);
        self.copy_view(&seed, &view.part(0..done))?;
        while done < view.size {
            let more = done.min(view.size - done);
            self.copy_view(&view.part(0..more), &view.part(done..done + more))?;
            done += more;
        }
        Ok(())
    }
}

/// Whether the driver itself can fill `view` with a pattern of this many bytes.
pub(crate) fn is_native_pattern(view: &View, width: usize) -> bool {
    width.is_power_of_two() && width <= 128 && view.alignment() >= width
}

/// The bytes of `values`, padding included.
pub(crate) fn bytes_of<T: Copy>(values: &[T]) -> &[MaybeUninit<u8>] {
    // SAFETY: any memory is valid as `MaybeUninit` bytes, and the borrow carries over.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}
