//! The driver's own limits: bare C calls for launches, and transfers from pinned memory.
//!
//! opencl3 does the untimed setting up.
#![allow(unsafe_code)]

use std::ptr::{self, null, null_mut};

use cl_sys::{clEnqueueNDRangeKernel, clSetKernelArg};
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, ClMem};
use opencl3::types::CL_BLOCKING;

use super::{Library, Opencl3};
use crate::Result;
use crate::data::Affine;

pub struct Raw<'a>(pub &'a Opencl3);

impl Raw<'_> {
    /// Pinned host memory that lasts as long as the process.
    pub fn pinned(&self, len: usize) -> Result<&'static mut [u32]> {
        let Opencl3 { context, queue } = self.0;
        let (access, mut start) = (CL_MAP_READ | CL_MAP_WRITE, null_mut());
        // SAFETY: the mapping has `len` elements, is initialised here, and is never undone.
        unsafe {
            let buffer = Buffer::<u32>::create(context, CL_MEM_ALLOC_HOST_PTR, len, null_mut())?;
            queue.enqueue_map_buffer(&buffer, CL_BLOCKING, access, 0, 4 * len, &mut start, &[])?;
            std::mem::forget(buffer);
            start.cast::<u32>().write_bytes(0, len);
            Ok(std::slice::from_raw_parts_mut(start.cast(), len))
        }
    }
}

impl Library for Raw<'_> {
    type Buffer = Buffer<u32>;
    type Kernel = Kernel;

    fn allocate(&self, len: usize) -> Result<Buffer<u32>> {
        self.0.allocate(len)
    }

    fn write(&self, buffer: &mut Buffer<u32>, data: &[u32]) -> Result {
        self.0.write(buffer, data)
    }

    fn read(&self, buffer: &Buffer<u32>, data: &mut [u32]) -> Result {
        self.0.read(buffer, data)
    }

    fn copy(&self, from: &Buffer<u32>, to: &mut Buffer<u32>, len: usize) -> Result {
        self.0.copy(from, to, len)
    }

    fn fill(&self, buffer: &mut Buffer<u32>, value: u32, len: usize) -> Result {
        self.0.fill(buffer, value, len)
    }

    fn build(&self, source: &str) -> Result<Kernel> {
        self.0.build(source)
    }

    fn launch(&self, kernel: &Kernel, len: usize, x: &Buffer<u32>, y: &mut Buffer<u32>) -> Result {
        let (kernel, queue) = (kernel.get(), self.0.queue.get());
        // SAFETY: the arguments are `affine`'s, and both buffers have at least `len` elements.
        let status = unsafe {
            set(kernel, 0, &Affine::STEP.a)
                | set(kernel, 1, &Affine::STEP.b)
                | set(kernel, 2, &x.get())
                | set(kernel, 3, &y.get())
                | clEnqueueNDRangeKernel(
                    queue,
                    kernel,
                    1,
                    null(),
                    &len,
                    null(),
                    0,
                    null(),
                    null_mut(),
                )
        };
        if status == 0 { Ok(()) } else { Err("the driver refused a launch".into()) }
    }

    fn finish(&self) -> Result {
        self.0.finish()
    }
}

/// # Safety
/// `kernel` is live, and its parameter `index` takes a `T`.
unsafe fn set<T>(kernel: cl_sys::cl_kernel, index: u32, value: &T) -> i32 {
    // SAFETY: the caller vouches for the kernel and the type.
    unsafe { clSetKernelArg(kernel, index, size_of::<T>(), ptr::from_ref(value).cast()) }
}
