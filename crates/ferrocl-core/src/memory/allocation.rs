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

use super::pool::Block;
use super::shortage;
use super::sub_buffer::SubBuffers;
use super::svm::SvmBlock;
use crate::background::watch;
use crate::error::Attempt;
use crate::order::{History, Mark};
use crate::{Context, Error, Queue, Result};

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
    pub history: Mutex<History>,
    /// How many [`HostUse`]s there are.
    mappings: AtomicUsize,
    /// Map commands that may not have run yet. Locked while a map or an unmap is enqueued.
    pub(super) maps: Mutex<Vec<Arc<Mark>>>,
    /// Counted by the pool as in use.
    from_pool: bool,
    /// Set once code that we cannot see may know the handle.
    exported: AtomicBool,
    pub(super) sub_buffers: Mutex<SubBuffers>,
    /// Takes the storage at the end, where dropping it could free memory that commands still use.
    pub(super) retire: Option<fn(&Self, Storage)>,
    pub home: Queue,
}

/// Says that the host may be touching the memory itself, which commands that hold no borrow must
/// not. They look under the context's lock, so make this before the command that gives the host its
/// turn: each is then ordered before that command, or refused.
pub(crate) struct HostUse<'a>(&'a Allocation);

impl Drop for HostUse<'_> {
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
            history: Mutex::new(context.tracker().new_history()),
            mappings: 0.into(),
            maps: Mutex::default(),
            from_pool: false,
            exported: false.into(),
            sub_buffers: Mutex::default(),
            retire: None,
            home: queue.bare(),
        }
    }

    /// At least `size` bytes with unspecified contents, from the pool if it has them. Also says
    /// whether they are new from the driver.
    pub fn pooled(queue: &Queue, size: usize) -> Result<(Arc<Self>, bool)> {
        let (context, flags) = (queue.context(), MemFlags::READ_WRITE);
        // Drivers refuse an empty buffer.
        let size = size.max(1);
        let lane = queue.core().in_order.then_some(queue.core().id);
        let used = context.shared().pool.take(size, lane);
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
        (allocation.history, allocation.from_pool) = (Mutex::new(history), true);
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
            allocation.set_host_memory(host.map_or(0, |host| host.addr().get()));
        }
        Ok(allocation)
    }

    /// Notes that the memory object lies over the host's memory at `address`.
    pub fn set_host_memory(&mut self, address: usize) {
        self.limit_alignment(address);
        // rusticl reports an object as destroyed while a launch has yet to read the host's memory.
        self.retire = Some(|allocation, storage| allocation.drop_after_use(storage));
    }

    /// Notes that the memory starts at a host `address`.
    pub(super) fn limit_alignment(&mut self, address: usize) {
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

    pub fn use_on_host(&self) -> HostUse<'_> {
        self.mappings.fetch_add(1, Ordering::AcqRel);
        HostUse(self)
    }

    pub fn is_mapped(&self) -> bool {
        self.mappings.load(Ordering::Acquire) > 0
    }

    /// Keeps the memory out of the pool, so that dropping it releases it.
    pub fn export(&self) {
        self.exported.store(true, Ordering::Relaxed);
    }

    /// Drops `value` once every command that uses this memory is over, and holds up no queue for
    /// that. If it cannot be known, `value` leaks.
    pub fn drop_after_use(&self, value: impl Send + Sync + 'static) {
        let (context, value) = (self.home.context(), ManuallyDrop::new(Arc::new(value)));
        let share_among_uses = || -> Option<()> {
            for mark in context.tracker().last_uses(&self.history).ok()? {
                let (share, last_use) = (Arc::clone(&value), mark.clone());
                let give_up_share = move || {
                    if !last_use.is_complete() {
                        std::mem::forget(share);
                    }
                };
                watch::when(context, &mark, ExecutionStatus::Complete, give_up_share).ok()?;
            }
            Some(())
        };
        // A drop has nobody to tell of a refusal, so it tries again.
        if share_among_uses().or_else(share_among_uses).is_some() {
            drop(ManuallyDrop::into_inner(value));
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
        match std::mem::replace(&mut self.storage, Storage::Released) {
            Storage::Object(handle) if self.from_pool => {
                let shared = self.home.context().shared();
                let history = std::mem::take(self.history.get_mut());
                let reusable =
                    !*self.exported.get_mut() && history.is_sound(&shared.tracker.health);
                shared.pool.give_back(Block { handle, size: self.size, history }, reusable);
            }
            storage if let Some(retire) = self.retire => retire(self, storage),
            // The driver keeps a memory object until the commands that use it are over.
            _ => {}
        }
    }
}

/// The size in bytes of `len` elements, if the context's devices can allocate that.
pub(crate) fn checked_size(context: &Context, len: usize, element: usize) -> Result<usize> {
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
pub(super) unsafe fn create_buffer(
    context: &ContextHandle,
    flags: MemFlags,
    size: usize,
    host: *mut c_void,
) -> Result<MemHandle> {
    // SAFETY: the caller's promise is the same.
    shortage::making_room(|| unsafe { try_create_buffer(context, flags, size, host) })
}

/// # Safety
///
/// As for [`create_buffer`].
pub(super) unsafe fn try_create_buffer(
    context: &ContextHandle,
    flags: MemFlags,
    size: usize,
    host: *mut c_void,
) -> Result<MemHandle> {
    let platform = context.platform();
    // SAFETY: the caller vouches for `host`, and the new reference is ours.
    unsafe {
        create!(platform, clCreateBuffer(context.as_raw(), flags.bits(), size, host))
            .map(|raw| MemHandle::from_raw(platform, raw))
    }
    .attempting(|| format!("allocate {size} bytes"))
}

fn new_block(context: &Context, flags: MemFlags, size: usize) -> Result<MemHandle> {
    if !context.tracker().quirks.tracks_last_store_only {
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
