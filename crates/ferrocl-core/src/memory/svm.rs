//! Shared virtual memory: buffers that have one address on the host and on the device.

#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::sync::{Arc, OnceLock};

use ferrocl_info::constants::{ErrorCode, MemFlags, SvmCapabilities};
use ferrocl_info::{ContextHandle, MemHandle, Version, invoke};
use parking_lot::Mutex;

use super::allocation::{checked_size, create_buffer};
use super::{Allocation, BufferSlice, Storage, free_with};
use crate::context::shortage;
use crate::error::{Attempt, require_version};
use crate::order::persistently;
use crate::types::ClType;
use crate::{Context, Error, Queue, Result};

/// Enough for the widest vector, `long16`.
const ALIGNMENT: usize = 128;
/// NVIDIA's driver can refuse a block while another thread frees one.
static ALLOCATOR: Mutex<()> = Mutex::new(());

/// A kind of shared virtual memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Svm {
    /// The driver moves it when the host maps it.
    Coarse,
    /// Host and device see it without mapping.
    Fine,
    /// As `Fine`, and atomics work across devices.
    FineAtomics,
    /// Ordinary host memory, on devices that can use any.
    System,
}

impl Svm {
    fn needs(self) -> (SvmCapabilities, MemFlags, &'static str) {
        use SvmCapabilities as Has;
        let (plain, fine) =
            (MemFlags::READ_WRITE, MemFlags::READ_WRITE | MemFlags::SVM_FINE_GRAIN_BUFFER);
        match self {
            Self::Coarse => (Has::COARSE_GRAIN_BUFFER, plain, "coarse-grained"),
            Self::Fine => (Has::FINE_GRAIN_BUFFER, fine, "fine-grained"),
            Self::FineAtomics => (
                Has::FINE_GRAIN_BUFFER | Has::ATOMICS,
                fine | MemFlags::SVM_ATOMICS,
                "atomic fine-grained",
            ),
            Self::System => (Has::FINE_GRAIN_SYSTEM, plain, "system"),
        }
    }
}

/// Leaks unless it is given to `free_after_use`.
pub(crate) struct SvmBlock {
    address: NonNull<u8>,
    layout: Layout,
    pub kind: Svm,
    /// For the commands that take only memory objects.
    object: OnceLock<MemHandle>,
}

// SAFETY: the block owns its memory, and the slices over it decide who may touch that.
unsafe impl Send for SvmBlock {}
// SAFETY: as above.
unsafe impl Sync for SvmBlock {}

impl Allocation {
    /// Shared virtual memory for `len` elements of this layout, with unspecified contents.
    pub fn shared_with_host(queue: &Queue, kind: Svm, len: usize, element: Layout) -> Result<Self> {
        let (context, (capabilities, flags, adjective)) = (queue.context(), kind.needs());
        let feature = format!("{adjective} shared virtual memory");
        require_version(Version::V2_0, &feature, queue.device())?;
        context
            .require(&feature, |device| Ok(device.svm_capabilities()?.contains(capabilities)))?;
        let size = checked_size(context, len, element.size())?.max(1);
        let layout = Layout::from_size_align(size, ALIGNMENT.max(element.align()))
            .map_err(|error| Error::invalid(error.to_string()))?;
        let address = shortage::making_room(|| {
            let _alone = ALLOCATOR.lock();
            // SAFETY: the size is not 0, and the handle keeps the context alive.
            let address = unsafe {
                match kind {
                    Svm::System => Ok(alloc::alloc(layout).cast()),
                    _ => invoke!(
                        queue.platform(),
                        clSVMAlloc(context.as_raw(), flags.bits(), size, layout.align() as u32)
                    ),
                }
            };
            let full = ferrocl_info::Error::call(
                "clSVMAlloc",
                ErrorCode::MemObjectAllocationFailure.code(),
            );
            address
                .and_then(|address| NonNull::new(address.cast()).ok_or(full))
                .attempting(|| format!("allocate {size} bytes of shared virtual memory"))
        })?;
        let block = SvmBlock { address, layout, kind, object: OnceLock::new() };
        let mut allocation = Self::new(queue, Storage::Shared(block), size, flags);
        allocation.limit_alignment(address.addr().get());
        Ok(allocation)
    }
}

impl<T: ClType> BufferSlice<T> {
    /// The kind of shared virtual memory that this is, if it is any.
    pub fn svm_kind(&self) -> Option<Svm> {
        self.view.allocation.shared().map(|block| block.kind)
    }

    /// The first element's address in shared virtual memory, for storing where a kernel expects a
    /// pointer.
    pub fn address(&self) -> Result<u64> {
        let missing = || Error::invalid("only a buffer made by `svm` has an address");
        self.view.address().map(|address| address.expose_provenance() as u64).ok_or_else(missing)
    }
}

impl SvmBlock {
    pub fn address(&self) -> *mut u8 {
        self.address.as_ptr()
    }

    pub(super) fn object(&self, context: &Context, size: usize) -> Result<&MemHandle> {
        if let Some(object) = self.object.get() {
            return Ok(object);
        }
        let flags = MemFlags::READ_WRITE | MemFlags::USE_HOST_PTR;
        // SAFETY: the block is freed only after every command that uses this object.
        let object = unsafe { create_buffer(context, flags, size, self.address().cast())? };
        Ok(self.object.get_or_init(|| object))
    }

    pub(super) fn existing_object(&self) -> Option<&MemHandle> {
        self.object.get()
    }

    /// Frees the block after the last command that uses it. If that cannot be known, it leaks.
    pub(super) fn free_after_use(mut self, allocation: &Allocation) {
        let object = self.object.take();
        let context = allocation.home.context();
        // Not with `clEnqueueSVMFree`, after which Intel's driver never destroys the context.
        if context.tracker().faults.count() == 0 {
            let freed = Arc::new(Freed { block: self, context: ContextHandle::clone(context) });
            // A user may still have a handle to the object, and the memory must outlast that too.
            if object
                .as_ref()
                .is_some_and(|object| persistently(|| free_with(object, freed.clone())).is_err())
            {
                return std::mem::forget(freed);
            }
            allocation.drop_after_use((object, freed));
        }
    }
}

/// Frees its block when it is dropped, which must be after the block's last use.
struct Freed {
    block: SvmBlock,
    context: ContextHandle,
}

impl Drop for Freed {
    fn drop(&mut self) {
        let Self { block, context } = self;
        let address = block.address();
        let _alone = ALLOCATOR.lock();
        // SAFETY: the block goes back the way that it came, and its last use has ended.
        unsafe {
            match block.kind {
                Svm::System => alloc::dealloc(address, block.layout),
                _ => _ = invoke!(context.platform(), clSVMFree(context.as_raw(), address.cast())),
            }
        }
    }
}
