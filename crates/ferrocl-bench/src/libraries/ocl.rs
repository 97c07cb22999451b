//! The `ocl` crate.
#![allow(unsafe_code)]

use ocl::core::{DeviceId, PlatformId};
use ocl::{Buffer, Context, Kernel, Platform, Program, Queue};

use super::{Library, NonBlocking};
use crate::Result;
use crate::data::Affine;

pub struct Ocl {
    context: Context,
    pub queue: Queue,
}

impl Ocl {
    pub fn open(device: &ferrocl::Device) -> Result<Self> {
        // SAFETY: both are live handles of the loader that ocl links, and neither is counted.
        let (platform, device) = unsafe {
            (PlatformId::from_raw(device.platform().as_raw()), DeviceId::from_raw(device.as_raw()))
        };
        let device = ocl::Device::from(device);
        let context =
            Context::builder().platform(Platform::new(platform)).devices(device).build()?;
        Ok(Self { queue: Queue::new(&context, device, None)?, context })
    }
}

impl Library for Ocl {
    type Buffer = Buffer<u32>;
    type Kernel = Kernel;

    fn allocate(&self, len: usize) -> Result<Buffer<u32>> {
        Ok(Buffer::builder().queue(self.queue.clone()).len(len).build()?)
    }

    fn write(&self, buffer: &mut Buffer<u32>, data: &[u32]) -> Result {
        Ok(buffer.write(data).enq()?)
    }

    fn read(&self, buffer: &Buffer<u32>, data: &mut [u32]) -> Result {
        Ok(buffer.read(data).enq()?)
    }

    fn copy(&self, from: &Buffer<u32>, to: &mut Buffer<u32>, _: usize) -> Result {
        Ok(from.copy(to, None, None).enq()?)
    }

    fn fill(&self, buffer: &mut Buffer<u32>, value: u32, _: usize) -> Result {
        Ok(buffer.cmd().fill(value, None).enq()?)
    }

    fn build(&self, source: &str) -> Result<Kernel> {
        let program = Program::builder().src(source).build(&self.context)?;
        let unset = None::<&Buffer<u32>>;
        let mut kernel = Kernel::builder();
        kernel.program(&program).name("affine").queue(self.queue.clone());
        Ok(kernel.arg(0u32).arg(0u32).arg(unset).arg(unset).build()?)
    }

    fn launch(&self, kernel: &Kernel, len: usize, x: &Buffer<u32>, y: &mut Buffer<u32>) -> Result {
        kernel.set_arg(0, Affine::STEP.a)?;
        kernel.set_arg(1, Affine::STEP.b)?;
        kernel.set_arg(2, x)?;
        kernel.set_arg(3, &*y)?;
        // SAFETY: each work-item touches its own element of two buffers of at least `len` elements.
        Ok(unsafe { kernel.cmd().global_work_size(len).enq() }?)
    }

    fn finish(&self) -> Result {
        Ok(self.queue.finish()?)
    }

    fn upload(&self, data: &[u32]) -> Result<Buffer<u32>> {
        Ok(Buffer::builder()
            .queue(self.queue.clone())
            .len(data.len())
            .copy_host_slice(data)
            .build()?)
    }
}

impl NonBlocking for Ocl {
    fn write_and_wait(&self, buffer: &mut Buffer<u32>, data: Vec<u32>) -> Result<Vec<u32>> {
        let mut event = ocl::Event::empty();
        // SAFETY: `data` is kept until the event has been waited for.
        unsafe { buffer.write(&data).block(false) }.enew(&mut event).enq()?;
        Ok(event.wait_for().map(|()| data)?)
    }

    fn read_and_wait(&self, buffer: &Buffer<u32>, mut data: Vec<u32>) -> Result<Vec<u32>> {
        let mut event = ocl::Event::empty();
        // SAFETY: `data` is kept until the event has been waited for.
        unsafe { buffer.read(&mut data).block(false) }.enew(&mut event).enq()?;
        Ok(event.wait_for().map(|()| data)?)
    }
}
