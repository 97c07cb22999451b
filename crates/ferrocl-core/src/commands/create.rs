//! Making buffers.

#![allow(unsafe_code)]

use std::alloc::Layout;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::sync::Arc;

use ferrocl_info::constants::{MemFlags, MemObjectType};
use ferrocl_info::sys::cl_mem;
use ferrocl_info::{MemHandle, create};

use crate::context::shortage;
use crate::error::Attempt;
use crate::memory::{
    Allocation, Buffer, MemOptions, Storage, Svm, bytes_of, checked_size, create_buffer, free_with,
};
use crate::types::ClType;
use crate::{Queue, Result};

/// On a CPU device, a smaller buffer is quicker to make with its contents than to take from the pool.
const SMALLEST_POOLED_UPLOAD: usize = 4 << 20;

impl Queue {
    /// A buffer of `len` elements whose bytes are all zero.
    pub fn zeros<T: ClType>(&self, len: usize) -> Result<Buffer<T>> {
        self.written_by(len, |buffer| self.zero(&buffer.view))
    }

    /// A buffer of `len` copies of `value`.
    pub fn filled<T: ClType>(&self, len: usize, value: T) -> Result<Buffer<T>> {
        self.written_by(len, |buffer| self.fill(buffer, value))
    }

    /// A buffer that holds a copy of `data`.
    pub fn upload<T: ClType>(&self, data: &[T]) -> Result<Buffer<T>> {
        let shared = self.context().shared();
        // Copying at creation saves the round trip through a CPU driver's thread.
        let is_quicker = shared.limits.host_memory && size_of_val(data) < SMALLEST_POOLED_UPLOAD;
        // A write would wait for a user event that this buffer has nothing to do with.
        let is_held_up = self.waits().is_empty() && shared.tracker.is_blocked(self.core());
        if (is_quicker && self.needs_no_events()) || is_held_up {
            return self.upload_with(data, &MemOptions::default());
        }
        self.written_by(data.len(), |buffer| self.write(buffer, data))
    }

    /// A buffer that `write` overwrites whole, which also prepares it for sub-buffers.
    pub(super) fn written_by<T: ClType>(
        &self,
        len: usize,
        write: impl FnOnce(&mut Buffer<T>) -> Result<()>,
    ) -> Result<Buffer<T>> {
        let size = checked_size(self.context(), len, size_of::<T>())?;
        let mut buffer = Buffer::over(Allocation::pooled(self, size)?.0, len);
        // A block that is not prepared must stay out of the pool.
        write(&mut buffer).inspect_err(|_| buffer.view.allocation.export())?;
        Ok(buffer)
    }

    /// A buffer of `len` elements that holds whatever was there before, for a kernel to fill.
    ///
    /// # Safety
    ///
    /// Each element is written before it is read, by the host or by a kernel.
    pub unsafe fn uninit<T: ClType>(&self, len: usize) -> Result<Buffer<T>> {
        let size = checked_size(self.context(), len, size_of::<T>())?;
        let (allocation, is_new) = Allocation::pooled(self, size)?;
        if is_new { self.prepared(allocation, len) } else { Ok(Buffer::over(allocation, len)) }
    }

    /// As [`zeros`](Self::zeros), with memory flags or properties. The memory is not pooled.
    pub fn zeros_with<T: ClType>(&self, len: usize, options: &MemOptions) -> Result<Buffer<T>> {
        let size = checked_size(self.context(), len, size_of::<T>())?;
        let buffer = Buffer::over(self.allocate(options, size, None)?, len);
        self.zero(&buffer.view)?;
        Ok(buffer)
    }

    /// As [`upload`](Self::upload), with memory flags or properties. The memory is not pooled.
    pub fn upload_with<T: ClType>(&self, data: &[T], options: &MemOptions) -> Result<Buffer<T>> {
        let size = checked_size(self.context(), data.len(), size_of::<T>())?;
        let allocation = self.allocate(options, size, Some(bytes_of(data)))?;
        self.prepared(allocation, data.len())
    }

    /// A buffer whose storage is `data` itself, so that a CPU device and
    /// [`with_mapped`](Self::with_mapped) work on it with no copy. It is freed once the driver has
    /// done with it. Kernels may rely on the alignment of `T`, and no more.
    #[doc(alias = "CL_MEM_USE_HOST_PTR")]
    pub fn adopt<T: ClType>(&self, mut data: Vec<T>) -> Result<Buffer<T>> {
        let (len, host) = (data.len(), data.as_mut_ptr());
        let size = checked_size(self.context(), len, size_of::<T>())?;
        if size == 0 {
            return self.zeros(0);
        }
        let flags = MemFlags::READ_WRITE | MemFlags::USE_HOST_PTR;
        // SAFETY: the vector is freed only by the destructor callback. If that cannot be registered
        // it goes at once, and so does the buffer, which no command has used.
        let handle = unsafe { create_buffer(self.context(), flags, size, host.cast())? };
        let data = Arc::new(data);
        if let Err(error) = free_with(&handle, data.clone()) {
            drop(handle);
            return Err(error);
        }
        let mut allocation = Allocation::new(self, Storage::Object(handle), size, flags);
        allocation.limit_alignment(host.addr());
        self.prepared(Arc::new(allocation), len)
    }

    /// A buffer of `len` zeros in shared virtual memory.
    ///
    /// It works as any buffer does, and also has an [`address`](crate::BufferSlice::address) that kernels
    /// can follow from other memory; name it in such a launch with [`Indirect`](crate::Indirect). It
    /// is freed after the last command that uses it.
    ///
    /// ```
    /// use ferrocl_core::{Context, Svm};
    ///
    /// let queue = Context::builder().build()?.default_queue()?;
    /// if let Ok(mut shared) = queue.svm::<u32>(4, Svm::Coarse) {
    ///     let seen_by_host = shared.with_mapped_mut(|numbers| numbers.as_ptr().addr() as u64)?;
    ///     assert_eq!(shared.address()?, seen_by_host);
    /// }
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    #[doc(alias("clSVMAlloc", "clSVMFree", "clEnqueueSVMFree", "svm-buffer"))]
    pub fn svm<T: ClType>(&self, len: usize, kind: Svm) -> Result<Buffer<T>> {
        let allocation = Allocation::shared_with_host(self, kind, len, Layout::new::<T>())?;
        let buffer = Buffer::over(Arc::new(allocation), len);
        self.zero(&buffer.view)?;
        Ok(buffer)
    }

    /// A buffer over new memory that no command has used.
    fn prepared<T: ClType>(&self, allocation: Arc<Allocation>, len: usize) -> Result<Buffer<T>> {
        let buffer = Buffer::over(allocation, len);
        self.prepare_for_sub_buffers(&buffer.view)
            .inspect_err(|_| buffer.view.allocation.export())?;
        Ok(buffer)
    }

    /// Memory straight from the driver: `size` bytes, which start as `contents` if given.
    pub(crate) fn allocate(
        &self,
        options: &MemOptions,
        size: usize,
        contents: Option<&[MaybeUninit<u8>]>,
    ) -> Result<Arc<Allocation>> {
        let (context, platform) = (self.context(), self.platform());
        let (mut flags, properties) = options.checked(context)?;
        let mut host: *mut c_void = null_mut();
        if let Some(contents) = contents.filter(|_| size > 0) {
            (flags, host) =
                (flags | MemFlags::COPY_HOST_PTR, contents[..size].as_ptr().cast_mut().cast());
        }
        let size = size.max(1);
        let handle = match properties {
            // SAFETY: `host` is null, or `size` bytes that the driver copies during the call.
            None => unsafe { create_buffer(context, flags, size, host)? },
            Some(list) => shortage::making_room(|| {
                let (context, list, flags) = (context.as_raw(), list.as_ptr(), flags.bits());
                // SAFETY: as above; the list ends in 0, and its maker vouched for the rest.
                unsafe {
                    create!(
                        platform,
                        clCreateBufferWithProperties(context, list, flags, size, host)
                    )
                    .map(|raw| MemHandle::from_raw(platform, raw))
                }
                .attempting(|| format!("allocate {size} bytes with properties"))
            })?,
        };
        Ok(Arc::new(Allocation::new(self, Storage::Object(handle), size, flags)))
    }
}

impl<T: ClType> Buffer<T> {
    /// Takes charge of a buffer that other code made, adding a reference to it.
    ///
    /// # Safety
    ///
    /// `raw` is a valid memory object on the queue's platform, and its contents are initialised. No
    /// other `Buffer` covers any of its memory, and other code uses that only inside
    /// [`Queue::external`] from now on.
    pub unsafe fn from_raw(queue: &Queue, raw: cl_mem) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let allocation =
            unsafe { Allocation::from_raw(queue, raw, |kind| kind == MemObjectType::Buffer)? };
        let len = allocation.size / size_of::<T>();
        let buffer = Self::over(Arc::new(allocation), len);
        queue.prepare_in_order(&buffer.view)?;
        Ok(buffer)
    }
}
