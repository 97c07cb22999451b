//! The `opencl3` crate.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::ptr;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::Device;
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::program::Program;
use opencl3::types::{CL_BLOCKING, CL_NON_BLOCKING};

use super::{Library, NonBlocking};
use crate::Result;
use crate::data::Affine;

pub struct Opencl3 {
    pub context: Context,
    pub queue: CommandQueue,
}

impl Opencl3 {
    /// On ferrocl's own context and queue, since two queues differ by more than a launch's checks cost.
    pub fn sharing(queue: &ferrocl::Queue) -> Self {
        // opencl3 releases what it is given, so each gets a reference of its own.
        let (context, handle) =
            (ManuallyDrop::new((**queue.context()).clone()), ManuallyDrop::new((**queue).clone()));
        let context = Context::new(context.as_raw(), &[queue.device().as_raw()]);
        Self { context, queue: CommandQueue::new(handle.as_raw(), 3) }
    }

    pub fn open(device: &ferrocl::Device) -> Result<Self> {
        let context = Context::from_device(&Device::new(device.as_raw()))?;
        Ok(Self { queue: CommandQueue::create_default(&context, 0)?, context })
    }
}

impl Library for Opencl3 {
    type Buffer = Buffer<u32>;
    type Kernel = Kernel;

    fn allocate(&self, len: usize) -> Result<Buffer<u32>> {
        // SAFETY: there is no host pointer.
        Ok(unsafe { Buffer::create(&self.context, CL_MEM_READ_WRITE, len, ptr::null_mut()) }?)
    }

    fn write(&self, buffer: &mut Buffer<u32>, data: &[u32]) -> Result {
        // SAFETY: the call blocks, so `data` outlives it.
        unsafe { self.queue.enqueue_write_buffer(buffer, CL_BLOCKING, 0, data, &[]) }?;
        Ok(())
    }

    fn read(&self, buffer: &Buffer<u32>, data: &mut [u32]) -> Result {
        // SAFETY: the call blocks, so `data` outlives it.
        unsafe { self.queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, data, &[]) }?;
        Ok(())
    }

    fn copy(&self, from: &Buffer<u32>, to: &mut Buffer<u32>, len: usize) -> Result {
        // SAFETY: both buffers have at least `len` elements.
        unsafe { self.queue.enqueue_copy_buffer(from, to, 0, 0, 4 * len, &[]) }?;
        Ok(())
    }

    fn fill(&self, buffer: &mut Buffer<u32>, value: u32, len: usize) -> Result {
        // SAFETY: the buffer has `len` elements.
        unsafe { self.queue.enqueue_fill_buffer(buffer, &[value], 0, 4 * len, &[]) }?;
        Ok(())
    }

    fn build(&self, source: &str) -> Result<Kernel> {
        let program = Program::create_and_build_from_source(&self.context, source, "")?;
        Ok(Kernel::create(&program, "affine")?)
    }

    fn launch(&self, kernel: &Kernel, len: usize, x: &Buffer<u32>, y: &mut Buffer<u32>) -> Result {
        // SAFETY: the arguments are `affine`'s, and both buffers have at least `len` elements.
        unsafe {
            ExecuteKernel::new(kernel)
                .set_arg(&Affine::STEP.a)
                .set_arg(&Affine::STEP.b)
                .set_arg(x)
                .set_arg(y)
                .set_global_work_size(len)
                .enqueue_nd_range(&self.queue)
        }?;
        Ok(())
    }

    fn finish(&self) -> Result {
        Ok(self.queue.finish()?)
    }
}

impl NonBlocking for Opencl3 {
    fn write_and_wait(&self, buffer: &mut Buffer<u32>, data: Vec<u32>) -> Result<Vec<u32>> {
        // SAFETY: `data` is kept until the event has been waited for.
        unsafe { self.queue.enqueue_write_buffer(buffer, CL_NON_BLOCKING, 0, &data, &[]) }?
            .wait()?;
        Ok(data)
    }

    fn read_and_wait(&self, buffer: &Buffer<u32>, mut data: Vec<u32>) -> Result<Vec<u32>> {
        // SAFETY: `data` is kept until the event has been waited for.
        unsafe { self.queue.enqueue_read_buffer(buffer, CL_NON_BLOCKING, 0, &mut data, &[]) }?
            .wait()?;
        Ok(data)
    }
}
