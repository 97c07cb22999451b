//! Lending device memory to the host as a slice, for the length of a closure.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::null_mut;

use ferrocl_info::constants::{ErrorCode, MapFlags};
use ferrocl_info::sys::cl_mem;

use super::allocation::HostUse;
use super::{BufferSlice, Svm, View};
use crate::order::{Label, Mode, Slot};
use crate::types::ClType;
use crate::{Error, Event, Queue, Result};

/// What the host does with mapped memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MapUse {
    Read,
    Modify,
}

/// Memory that is mapped, and whose earlier commands are over. Dropping it unmaps it.
pub(crate) struct Mapping<'a> {
    pub address: *mut u8,
    queue: &'a Queue,
    view: &'a View,
    /// None for shared virtual memory.
    object: Option<cl_mem>,
    writes: bool,
    is_open: bool,
    _use: HostUse<'a>,
}

impl Queue {
    /// Waits for the commands that write `source`, and lends its elements to `body`.
    ///
    /// On a CPU device, and for shared virtual memory, nothing is copied.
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
        let mapping = Mapping::of_buffer(self, &slice.view, usage)?;
        let value = body(std::ptr::slice_from_raw_parts_mut(mapping.aligned()?, slice.len()));
        mapping.close().map(|()| value)
    }
}

impl<'a> Mapping<'a> {
    fn of_buffer(queue: &'a Queue, view: &'a View, usage: MapUse) -> Result<Self> {
        let View { offset, size, .. } = *view;
        if let Some(address) = view.address() {
            // SAFETY: the view lies within its allocation.
            return Self::open(queue, view, usage, None, &mut |s, flags| unsafe {
                match view.is_shared_as(Svm::Coarse) {
                    true => enqueue!(s, clEnqueueSVMMap(0, flags, address.cast(), size)),
                    false => s.marker(),
                }
                .map(|()| address.cast())
            });
        }
        let memory = view.allocation.object()?.as_raw();
        // SAFETY: the view lies within its allocation.
        Self::open(queue, view, usage, Some(memory), &mut |s, flags| unsafe {
            enqueue!(s, create clEnqueueMapBuffer(memory, 0, flags, offset, size))
        })
    }

    /// `map` enqueues a non-blocking map of `object` with the flags that it is given.
    pub fn open(
        queue: &'a Queue,
        view: &'a View,
        usage: MapUse,
        object: Option<cl_mem>,
        map: &mut dyn FnMut(Slot<'_>, u64) -> ferrocl_info::Result<*mut c_void>,
    ) -> Result<Self> {
        let (flags, mode) = match usage {
            MapUse::Read => (MapFlags::READ, Mode::Read),
            MapUse::Modify => (MapFlags::READ | MapFlags::WRITE, Mode::Modify),
        };
        view.allocation.check_host_may(false)?;
        if mode.writes() {
            view.allocation.check_host_may(true)?;
        }
        let (label, mut address) = (Label::Memory("map", view.size), null_mut());
        let _use = view.allocation.use_on_host();
        let mut maps = view.allocation.maps.lock();
        let mark = queue.submit_marked(label, &[view.access(mode)], None, &mut |slot| {
            address = map(slot, flags.bits())?.cast();
            Ok(())
        })?;
        maps.push(mark.clone());
        drop(maps);
        let mapping =
            Self { address, queue, view, object, writes: mode.writes(), is_open: true, _use };
        mark.wait(&|| format!("could not {label}"))?;
        Ok(mapping)
    }

    /// The address, if a `T` may live there.
    pub fn aligned<T>(&self) -> Result<*mut T> {
        let address = self.address.cast::<T>();
        if !address.is_null() && address.is_aligned() {
            return Ok(address);
        }
        let message = format!(
            "the driver mapped the memory at {address:?}, which is not aligned to {} bytes; use \
             `read` or `write`",
            align_of::<T>()
        );
        Err(Error::misuse(ErrorCode::MapFailure, message))
    }

    pub fn close(mut self) -> Result<()> {
        self.unmap()
    }

    fn unmap(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.is_open) {
            return Ok(());
        }
        let Self { view, object, .. } = *self;
        if object.is_some() || view.is_shared_as(Svm::Coarse) {
            self.enqueue_unmap()
        } else {
            Ok(())
        }
    }

    fn enqueue_unmap(&self) -> Result<()> {
        let Self { view, object, .. } = *self;
        let (address, mut queue) = (self.address.cast(), self.queue.bare());
        // Maps can share an address, and PoCL may free the record of one that has yet to run.
        let mut maps = view.allocation.maps.lock();
        maps.retain(|map| !map.is_over());
        for map in maps.iter() {
            queue = queue.after(&[&Event::new(queue.context(), map.for_order_only())]);
        }
        let access = [view.access(if self.writes { Mode::Touch } else { Mode::Hold })];
        let unmap = || {
            // SAFETY: the address is this mapping's, and no slice of it is left.
            queue.submit(Label::Memory("unmap", view.size), &access, &mut |s| unsafe {
                match object {
                    Some(memory) => enqueue!(s, clEnqueueUnmapMemObject(memory, address)),
                    None => enqueue!(s, clEnqueueSVMUnmap(address)),
                }
            })
        };
        // Memory left mapped has undefined contents on the device, so it is worth a second try.
        unmap().or_else(|_| unmap()).inspect_err(|error| queue.spoil(error))
    }
}

impl Drop for Mapping<'_> {
    fn drop(&mut self) {
        let _ = self.unmap();
    }
}
