//! Importing memory: `cl_khr_external_memory`.

#![allow(unsafe_code)]

use std::ffi::c_void;
#[cfg(unix)]
use std::os::fd::{AsRawFd, OwnedFd};

use ferrocl_info::constants::{ErrorCode, MemFlags};

use super::acquire::{Owner, Shared};
use crate::memory::checked_size;
use crate::types::ClType;
use crate::{Buffer, Error, Format, Image, MemOptions, Pixel, Queue, Result, Shape};

const DEVICE_HANDLE_LIST: u64 = 0x2051;

/// Memory or a semaphore, as another API has exported it.
#[derive(Debug)]
#[non_exhaustive]
pub enum ExternalHandle {
    /// What `vkGetMemoryFdKHR` or `vkGetSemaphoreFdKHR` gives for `OPAQUE_FD`.
    #[cfg(unix)]
    OpaqueFd(OwnedFd),
    /// Memory as a Linux `dma_buf`.
    #[cfg(unix)]
    DmaBuf(OwnedFd),
    /// A Windows NT handle, which the caller still closes.
    OpaqueWin32(*mut c_void),
    /// A Windows global share handle, whose owner must outlive the import.
    OpaqueWin32Kmt(*mut c_void),
}

impl ExternalHandle {
    /// The handle as the value of a property.
    pub(super) fn value(&self) -> u64 {
        match self {
            #[cfg(unix)]
            Self::OpaqueFd(fd) | Self::DmaBuf(fd) => fd.as_raw_fd() as u64,
            Self::OpaqueWin32(handle) | Self::OpaqueWin32Kmt(handle) => {
                handle.expose_provenance() as u64
            }
        }
    }

    /// A driver that has imported a file descriptor closes it itself.
    pub(super) fn leave_to_driver(self) {
        std::mem::forget(self);
    }

    /// The extension that imports such memory, and its property.
    fn for_memory(&self) -> (&'static str, u64) {
        match self {
            #[cfg(unix)]
            Self::OpaqueFd(_) => ("cl_khr_external_memory_opaque_fd", 0x2060),
            #[cfg(unix)]
            Self::DmaBuf(_) => ("cl_khr_external_memory_dma_buf", 0x2067),
            Self::OpaqueWin32(_) => ("cl_khr_external_memory_win32", 0x2061),
            Self::OpaqueWin32Kmt(_) => ("cl_khr_external_memory_win32", 0x2062),
        }
    }
}

impl Queue {
    /// The first `len` elements of memory that another API has exported.
    ///
    /// `flags` say what kernels and the host may do with it, as in [`MemOptions::new`].
    ///
    /// # Safety
    ///
    /// - `handle` is of memory on the context's devices, with room for the elements, whose bytes are
    ///   initialised before they are read.
    /// - No other API uses the memory from when a [`with_acquired`](Self::with_acquired) starts on the
    ///   device until its release is complete, and no other `Buffer` or `Image` covers it.
    #[doc(alias = "cl_khr_external_memory")]
    pub unsafe fn import_buffer<T: ClType>(
        &self,
        handle: ExternalHandle,
        len: usize,
        flags: MemFlags,
    ) -> Result<Shared<Buffer<T>>> {
        let size = checked_size(self.context(), len, size_of::<T>())?;
        if size == 0 {
            return Err(Error::misuse(
                ErrorCode::InvalidBufferSize,
                "cannot import a buffer of no elements",
            ));
        }
        // SAFETY: the caller's promise is the same.
        let allocation = self.allocate(&unsafe { self.importing(&handle, flags)? }, size, None)?;
        handle.leave_to_driver();
        Ok(Shared::of_buffer(Buffer::over(allocation, len), Owner::External))
    }

    /// An image that another API has exported.
    ///
    /// # Safety
    ///
    /// As for [`import_buffer`](Self::import_buffer). The image was made with this shape and format,
    /// and with a tiling that the driver can import. It is not moved out of `with_acquired`.
    pub unsafe fn import_image<P: Pixel>(
        &self,
        handle: ExternalHandle,
        shape: Shape,
        format: Format<P>,
        flags: MemFlags,
    ) -> Result<Shared<Image<P>>> {
        // SAFETY: the caller's promise is the same.
        let image =
            Image::allocate(self, shape, format, &unsafe { self.importing(&handle, flags)? });
        // The pixels' size is the one check that comes after the driver's import.
        if let Ok(_) | Err(Error::Misuse { code: ErrorCode::InvalidImageFormatDescriptor, .. }) =
            image
        {
            handle.leave_to_driver();
        }
        Ok(Shared::of_image(image?, Owner::External))
    }

    /// # Safety
    ///
    /// As for [`import_buffer`](Self::import_buffer).
    unsafe fn importing(&self, handle: &ExternalHandle, flags: MemFlags) -> Result<MemOptions> {
        let (context, (extension, property)) = (self.context(), handle.for_memory());
        context.require(extension, |device| Ok(device.has_extension(extension)))?;
        let mut list = vec![property, handle.value(), DEVICE_HANDLE_LIST];
        list.extend(
            context.devices().iter().map(|device| device.as_raw().expose_provenance() as u64),
        );
        // The devices end in 0, and a second one makes up the last pair.
        list.extend([0, 0]);
        let pairs: Vec<_> = list.as_chunks().0.iter().map(|&[name, value]| (name, value)).collect();
        // SAFETY: the list is as the extension asks, and the caller vouches for the handle.
        Ok(unsafe { MemOptions::new(flags).with_properties(&pairs) })
    }
}
