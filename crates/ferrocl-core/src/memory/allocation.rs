//! One piece of device memory, shared by every slice and image that looks at it.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use ferrocl_info::constants::{ErrorCode, ExecutionStatus, MemFlags, MemObjectType};
use ferrocl_info::sys::cl_mem;
use ferrocl_info::{ContextHandle, MemHandle, create};
use parking_lot::Mutex;

use super::hold::Holds;
use super::sub_buffer::SubBuffers;
use super::svm::SvmBlock;
use crate::context::shortage::{self, PendingFree};
use crate::error::Attempt;
use crate::order::{Command, History, persistently};
use crate::pool::Block;
use crate::{Context, Error, Queue, Result, watcher};

pub(crate) enum Storage {
    Object(MemHandle),
    Shared(SvmBlock),
    /// Only while the allocation is being dropped.
    Released,
}

pub(crate) struct Allocation {
    pub storage: Storage,
    /// In bytes. A block from the pool may be larger than its buffer.
    pub size: usize,
    pub flags: MemFlags,
    /// What the first byte's address is known to be a multiple of.
    pub alignment: usize,
    pub history: History,
    /// How many [`MappedOnHost`]s there are.
    mappings: AtomicUsize,
    /// Shared with another API, which has it now.
    is_released: AtomicBool,
    /// Map commands that may not have run yet. Locked while a map or an unmap is enqueued.
    pub(super) maps: Mutex<Vec<Arc<Command>>>,
    /// Counted by the pool as in use.
    from_pool: bool,
    /// Set once code that we cannot see may know the handle.
    exported: AtomicBool,
    pub(super) sub_buffers: Mutex<SubBuffers>,
    /// How many command buffers use it, which they do with no borrow.
    pub recordings: AtomicUsize,
    pub(super) holds: Holds,
    pub home: Queue,
}

/// Says that the memory is lent to the host, so commands that hold no borrow must not use it. They
/// look under the tracker's lock, so make this before the map command: each is then ordered before
/// that, or refused.
pub(crate) struct MappedOnHost<'a>(&'a Allocation);

impl Drop for MappedOnHost<'_> {
    fn drop(&mut self) {
        self.0.mappings.fetch_sub(1, Ordering::AcqRel);
    }
}

impl Allocation {
    pub fn new(queue: &Queue, storage: Storage, size: usize, flags: MemFlags) -> Self {
        let context = queue.context();
        Self {
            storage,
            size,
            flags,
            alignment: context.shared().limits.base_alignment,
            history: context.tracker().new_history(),
            mappings: 0.into(),
            is_released: false.into(),
            maps: Mutex::default(),
            from_pool: false,
            exported: false.into(),
            sub_buffers: Mutex::default(),
            recordings: 0.into(),
            holds: Holds::default(),
            home: queue.bare(),
        }
    }

    /// At least `size` bytes with unspecified contents, from the pool if it has them. Also says
    /// whether they are new from the driver.
    pub fn pooled(queue: &Queue, size: usize) -> Result<(Arc<Self>, bool)> {
        let (context, flags) = (queue.context(), MemFlags::READ_WRITE);
        // Drivers refuse an empty buffer.
        let size = size.max(1);
        let used = context.shared().pool.take(context.tracker(), queue.core(), size);
        let is_new = used.is_none();
        let Block { handle, size, history } = match used {
            Some(block) => block,
            None => {
                let handle = new_block(context, flags, size)?;
                context.shared().pool.count_new(size);
                Block { handle, size, history: context.tracker().new_history() }
            }
        };
        let mut allocation = Self::new(queue, Storage::Object(handle), size, flags);
        (allocation.history, allocation.from_pool) = (history, true);
        Ok((Arc::new(allocation), is_new))
    }

    /// # Safety
    ///
    /// `raw` is a valid memory object on the queue's platform.
    pub unsafe fn from_raw(
        queue: &Queue,
        raw: cl_mem,
        is_expected: impl Fn(MemObjectType) -> bool,
    ) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { MemHandle::retain_raw(queue.platform(), raw)? };
        let kind = handle.mem_type()?;
        if !is_expected(kind) || handle.context()? != **queue.context() {
            let message = format!("the raw {kind} is of another kind, or of another context");
            return Err(Error::misuse(ErrorCode::InvalidMemObject, message));
        }
        let (size, flags, host) = (handle.size()?, handle.flags()?, handle.host_ptr()?);
        let mut allocation = Self::new(queue, Storage::Object(handle), size, flags);
        if flags.contains(MemFlags::USE_HOST_PTR) {
            allocation.limit_alignment(host.map_or(0, |host| host.addr().get()));
        }
        Ok(allocation)
    }

    /// Notes that the memory starts at a host `address`.
    pub fn limit_alignment(&mut self, address: usize) {
        self.alignment = 1 << (self.alignment | address).trailing_zeros();
    }

    /// The memory object. Shared virtual memory gets one the first time that it is needed.
    pub fn object(&self) -> Result<&MemHandle> {
        match &self.storage {
            Storage::Object(handle) => Ok(handle),
            Storage::Shared(block) => block.object(self.home.context(), self.size),
            Storage::Released => Err(Error::misuse(ErrorCode::InvalidMemObject, "it was released")),
        }
    }

    /// The address, if this is shared virtual memory.
    pub fn shared(&self) -> Option<&SvmBlock> {
        if let Storage::Shared(block) = &self.storage { Some(block) } else { None }
    }

    pub fn map_on_host(&self) -> MappedOnHost<'_> {
        self.mappings.fetch_add(1, Ordering::AcqRel);
        MappedOnHost(self)
    }

    /// Notes that another API has the memory, or has it no longer. Set it before the release command.
    pub fn set_released(&self, is_released: bool) {
        self.is_released.store(is_released, Ordering::Release);
    }

    /// Whether the host or another API has the memory, so that commands with no borrow must not use it.
    pub fn is_lent(&self) -> bool {
        self.mappings.load(Ordering::Acquire) > 0 || self.is_released.load(Ordering::Acquire)
    }

    /// Keeps the memory out of the pool, so that dropping it releases it.
    pub fn export(&self) {
        self.exported.store(true, Ordering::Relaxed);
    }

    /// Drops `value` once every command that uses this memory has ended, and holds up no queue for
    /// that. If it cannot be known, `value` leaks.
    pub(super) fn drop_after_use(&self, value: impl Send + Sync + 'static) {
        let (tracker, value) = (
            self.home.context().tracker(),
            ManuallyDrop::new(Arc::new((value, PendingFree::new()))),
        );
        let share_among_uses = || -> Result<()> {
            for command in tracker.last_uses(&self.history)? {
                let (share, last_use) = (Arc::clone(&value), command.clone());
                let give_up_share = move || {
                    if !last_use.is_complete() {
                        std::mem::forget(share);
                    }
                };
                watcher::when(tracker, &command, ExecutionStatus::Complete, give_up_share)?;
            }
            Ok(())
        };
        if persistently(share_among_uses).is_ok() {
            drop(ManuallyDrop::into_inner(value));
        }
    }

    /// The memory object, if there is one yet.
    #[inline]
    pub fn existing_object(&self) -> Option<&MemHandle> {
        match &self.storage {
            Storage::Object(handle) => Some(handle),
            Storage::Shared(block) => block.existing_object(),
            Storage::Released => None,
        }
    }

    /// Refuses host access that the memory's flags forbid.
    pub fn check_host_may(&self, write: bool) -> Result<()> {
        let (other_way, verb) = match write {
            true => (MemFlags::HOST_READ_ONLY, "write"),
            false => (MemFlags::HOST_WRITE_ONLY, "read"),
        };
        let forbidding = self.flags & (other_way | MemFlags::HOST_NO_ACCESS);
        if forbidding.is_empty() {
            return Ok(());
        }
        let message = format!("the host cannot {verb} memory that was made with {forbidding}");
        Err(Error::misuse(ErrorCode::InvalidOperation, message))
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let (context, storage) =
            (self.home.context(), std::mem::replace(&mut self.storage, Storage::Released));
        let tracker = context.tracker();
        match storage {
            Storage::Object(handle) if self.from_pool => {
                let block = Block { handle, size: self.size, history: self.history.take() };
                let is_reusable = !*self.exported.get_mut() && tracker.faults.count() == 0;
                return context.shared().pool.give_back(tracker, block, is_reusable);
            }
            Storage::Shared(block) => block.free_after_use(self),
            // rusticl reports an object as destroyed while a launch has yet to read the host's memory.
            Storage::Object(handle) if self.flags.contains(MemFlags::USE_HOST_PTR) => {
                self.drop_after_use(handle)
            }
            // The driver keeps a memory object until the commands that use it have ended.
            _ => {}
        }
        tracker.count_dropped(self.size, &self.history);
    }
}

/// The size in bytes of `len` new elements, if the context's devices can allocate that. Since every
/// allocation asks, this is where a program waits if its commands hold too much dropped memory.
pub(crate) fn checked_size(context: &Context, len: usize, element: usize) -> Result<usize> {
    context.tracker().wait_for_dropped_memory();
    let most = context.shared().limits.max_allocation;
    len.checked_mul(element).filter(|bytes| *bytes <= most).ok_or_else(|| {
        let message = format!(
            "cannot allocate {len} elements of {element} bytes: the device's largest allocation is \
             {most} bytes"
        );
        Error::misuse(ErrorCode::InvalidBufferSize, message)
    })
}

/// # Safety
///
/// `host` is what `flags` call for: null, or `size` bytes that last as long as the driver needs them.
pub(crate) unsafe fn create_buffer(
    context: &ContextHandle,
    flags: MemFlags,
    size: usize,
    host: *mut c_void,
) -> Result<MemHandle> {
    let platform = context.platform();
    shortage::making_room(|| {
        // SAFETY: the caller vouches for `host`, and the new reference is ours.
        unsafe {
            create!(platform, clCreateBuffer(context.as_raw(), flags.bits(), size, host))
                .map(|raw| MemHandle::from_raw(platform, raw))
        }
        .attempting(|| format!("allocate {size} bytes"))
    })
}

fn new_block(context: &Context, flags: MemFlags, size: usize) -> Result<MemHandle> {
    if !context.workarounds().tracks_last_store_only {
        // SAFETY: there is no host pointer.
        return unsafe { create_buffer(context, flags, size, std::ptr::null_mut()) };
    }
    // Not zeros, which would hide a read of memory that nothing wrote.
    let mut junk = vec![0xa5u8; size];
    // SAFETY: the driver copies these `size` bytes during the call.
    unsafe {
        create_buffer(context, flags | MemFlags::COPY_HOST_PTR, size, junk.as_mut_ptr().cast())
    }
}
