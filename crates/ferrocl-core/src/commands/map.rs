//! Lending a buffer to the host as a slice, for the length of a closure.

#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::memory::{BufferSlice, MapUse, Mapping, Svm};
use crate::types::ClType;
use crate::{Error, Queue, Result};

impl Queue {
    /// Waits for the commands that write `source`, and lends its elements to `body`.
    ///
    /// On a CPU device, and for shared virtual memory, nothing is copied, unless the slice comes from
    /// [`split_at_mut`](BufferSlice::split_at_mut).
    #[doc(alias("clEnqueueMapBuffer", "clEnqueueSVMMap"))]
    pub fn with_mapped<T: ClType, R>(
        &self,
        source: &BufferSlice<T>,
        body: impl FnOnce(&[T]) -> R,
    ) -> Result<R> {
        // SAFETY: the elements are mapped and initialised, and the shared borrow keeps writers away.
        self.map_elements(source, MapUse::Read, |elements| body(unsafe { &*elements }))
    }

    /// Waits for the commands that use `target`, and lends its elements to `body` to change.
    ///
    /// ```
    /// use ferrocl_core::Context;
    ///
    /// let queue = Context::builder().build()?.default_queue()?;
    /// let mut numbers = queue.upload(&[3, 1, 2])?;
    /// queue.with_mapped_mut(&mut numbers, |numbers| numbers.sort())?;
    /// assert_eq!(queue.to_vec(&numbers)?, [1, 2, 3]);
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    #[doc(alias("clEnqueueUnmapMemObject", "clEnqueueSVMUnmap"))]
    pub fn with_mapped_mut<T: ClType, R>(
        &self,
        target: &mut BufferSlice<T>,
        body: impl FnOnce(&mut [T]) -> R,
    ) -> Result<R> {
        // SAFETY: the elements are mapped and initialised, and the borrow is exclusive.
        self.map_elements(target, MapUse::Modify, |elements| body(unsafe { &mut *elements }))
    }

    fn map_elements<T: ClType, R>(
        &self,
        slice: &BufferSlice<T>,
        usage: MapUse,
        body: impl FnOnce(*mut [T]) -> R,
    ) -> Result<R> {
        if slice.is_empty() {
            self.wait_for_wait_list()?;
            return Ok(body(&mut []));
        }
        let is_lent_without_a_map = slice.svm_kind().is_some_and(|kind| kind != Svm::Coarse);
        if slice.view.is_split && !is_lent_without_a_map {
            return self.lend_a_copy(slice, usage, body);
        }
        let mapping = Mapping::of_buffer(self, &slice.view, usage)?;
        let value = body(std::ptr::slice_from_raw_parts_mut(mapping.aligned()?, slice.len()));
        mapping.close().map(|()| value)
    }

    /// OpenCL allows no command on a buffer while any part of it is mapped, and the borrower of another
    /// part may enqueue one at any time.
    fn lend_a_copy<T: ClType, R>(
        &self,
        slice: &BufferSlice<T>,
        usage: MapUse,
        body: impl FnOnce(*mut [T]) -> R,
    ) -> Result<R> {
        usage.check(&slice.view)?;
        let _mapped = slice.view.allocation.map_on_host();
        let mut copy = self.to_vec(slice)?;
        // What it changed before a panic stays changed, as in a mapping.
        let value = catch_unwind(AssertUnwindSafe(|| body(copy.as_mut_slice())));
        let written = match usage {
            MapUse::Read => Ok(()),
            // Like an unmap, this must not block: `body` may have put the queue behind a user event.
            MapUse::Modify => {
                self.bare().start_write(&slice.view, copy).map(drop).map_err(Error::from)
            }
        };
        let value = value.unwrap_or_else(|panic| resume_unwind(panic));
        written.map(|()| value)
    }
}
