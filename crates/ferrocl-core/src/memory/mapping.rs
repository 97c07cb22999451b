//! Memory that is mapped for the host, in program order.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::null_mut;

use ferrocl_info::constants::{ErrorCode, MapFlags};
use ferrocl_info::sys::cl_mem;

use super::allocation::MappedOnHost;
use super::{Svm, View};
use crate::order::{Enqueue, Label, Mode, persistently};
use crate::{Error, Queue, Result};

/// What the host does with mapped memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MapUse {
    Read,
    Modify,
}

impl MapUse {
    /// Refuses a use that the memory's flags forbid.
    pub fn check(self, view: &View) -> Result<()> {
        view.allocation.check_host_may(false)?;
        if self == Self::Modify { view.allocation.check_host_may(true) } else { Ok(()) }
    }
}

/// Memory that is mapped, and whose earlier commands have ended. Dropping it unmaps it.
pub(crate) struct Mapping<'a> {
    pub address: *mut u8,
    queue: &'a Queue,
    view: &'a View,
    /// None for shared virtual memory.
    object: Option<cl_mem>,
    writes: bool,
    /// Whether it has yet to be unmapped.
    is_open: bool,
    _mapped: MappedOnHost<'a>,
}

impl<'a> Mapping<'a> {
    pub fn of_buffer(queue: &'a Queue, view: &'a View, usage: MapUse) -> Result<Self> {
        let View { offset, size, .. } = *view;
        if let Some(address) = view.address() {
            // SAFETY: the view lies within its allocation.
            return Self::open(queue, view, usage, None, &mut |with, flags| unsafe {
                match view.is_shared_as(Svm::Coarse) {
                    true => enqueue!(with, clEnqueueSVMMap(0, flags, address.cast(), size)),
                    false => with.marker(),
                }
                .map(|()| address.cast())
            });
        }
        let memory = view.allocation.object()?.as_raw();
        // SAFETY: the view lies within its allocation.
        Self::open(queue, view, usage, Some(memory), &mut |with, flags| unsafe {
            enqueue!(with, create clEnqueueMapBuffer(memory, 0, flags, offset, size))
        })
    }

    /// `map` enqueues a non-blocking map of `object` with the flags that it is given.
    pub fn open(
        queue: &'a Queue,
        view: &'a View,
        usage: MapUse,
        object: Option<cl_mem>,
        map: &mut dyn FnMut(Enqueue<'_>, u64) -> ferrocl_info::Result<*mut c_void>,
    ) -> Result<Self> {
        let (flags, mode) = match usage {
            MapUse::Read => (MapFlags::READ, Mode::Read),
            MapUse::Modify => (MapFlags::READ | MapFlags::WRITE, Mode::Modify),
        };
        usage.check(view)?;
        // Fine-grained shared memory needs no map, only a marker to wait for.
        let (is_open, mut address) =
            (object.is_some() || view.is_shared_as(Svm::Coarse), null_mut());
        let label =
            if is_open { Label::Memory("map", view.size) } else { Label::OnHost("map", view.size) };
        let _mapped = view.allocation.map_on_host();
        let mut maps = view.allocation.maps.lock();
        let command = queue.submit_awaited(label, &[view.access(mode)], &mut |with| {
            address = map(with, flags.bits())?.cast();
            Ok(())
        })?;
        maps.extend(is_open.then(|| command.clone()));
        drop(maps);
        let mapping =
            Self { address, queue, view, object, writes: mode.writes(), is_open, _mapped };
        queue.wait_for(&command, label)?;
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
        let address = self.address.cast();
        // Maps can share an address, and PoCL may free the record of one that has yet to run.
        let mut maps = view.allocation.maps.lock();
        maps.retain(|map| !map.has_ended());
        let mut queue = self.queue.bare();
        if !maps.is_empty() {
            queue = queue
                .after_commands(maps.iter().map(|map| map.with_same_blockers(map.event.clone())));
        }
        let access =
            [view.access(if self.writes { Mode::OrderAsWrite } else { Mode::OrderAsRead })];
        let unmap = || {
            // SAFETY: the address is this mapping's, and no slice of it is left.
            queue.submit(Label::Memory("unmap", view.size), &access, &mut |with| unsafe {
                match object {
                    Some(memory) => enqueue!(with, clEnqueueUnmapMemObject(memory, address)),
                    None => enqueue!(with, clEnqueueSVMUnmap(address)),
                }
            })
        };
        // Memory left mapped has undefined contents on the device.
        persistently(unmap)
            .inspect_err(|error| _ = queue.context().tracker().faults.record_error(error))
    }
}

impl Drop for Mapping<'_> {
    fn drop(&mut self) {
        let _ = self.unmap();
    }
}
