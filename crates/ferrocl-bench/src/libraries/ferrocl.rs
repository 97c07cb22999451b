//! ferrocl, in its explicit form and in its scoped one.
#![allow(unsafe_code)]

use ferrocl::prelude::*;

use super::{Library, NonBlocking};
use crate::Result;
use crate::data::Affine;

const STEP: Affine = Affine::STEP;

pub struct Explicit(pub Queue);

impl Library for Explicit {
    type Buffer = Buffer<u32>;
    type Kernel = Kernel;

    fn allocate(&self, len: usize) -> Result<Buffer<u32>> {
        Ok(self.0.zeros(len)?)
    }

    fn write(&self, buffer: &mut Buffer<u32>, data: &[u32]) -> Result {
        Ok(self.0.write(buffer, data)?)
    }

    fn read(&self, buffer: &Buffer<u32>, data: &mut [u32]) -> Result {
        Ok(self.0.read(buffer, data)?)
    }

    fn copy(&self, from: &Buffer<u32>, to: &mut Buffer<u32>, _: usize) -> Result {
        Ok(self.0.copy(from, to)?)
    }

    fn fill(&self, buffer: &mut Buffer<u32>, value: u32, _: usize) -> Result {
        Ok(self.0.fill(buffer, value)?)
    }

    fn build(&self, source: &str) -> Result<Kernel> {
        Ok(Program::source(source).build_in(self.0.context())?.kernel("affine")?)
    }

    fn launch(&self, kernel: &Kernel, len: usize, x: &Buffer<u32>, y: &mut Buffer<u32>) -> Result {
        // SAFETY: each work-item touches its own element of two buffers of at least `len` elements.
        Ok(unsafe { self.0.launch(kernel, len, (STEP.a, STEP.b, x, y)) }?)
    }

    fn finish(&self) -> Result {
        Ok(self.0.finish()?)
    }

    fn upload(&self, data: &[u32]) -> Result<Buffer<u32>> {
        Ok(self.0.upload(data)?)
    }

    fn download(&self, buffer: &Buffer<u32>, _: usize) -> Result<Vec<u32>> {
        Ok(self.0.to_vec(buffer)?)
    }
}

pub struct Scoped;

impl Library for Scoped {
    type Buffer = Buffer<u32>;
    type Kernel = Kernel;

    fn allocate(&self, len: usize) -> Result<Buffer<u32>> {
        Ok(Buffer::zeros(len)?)
    }

    fn write(&self, buffer: &mut Buffer<u32>, data: &[u32]) -> Result {
        Ok(buffer.write(data)?)
    }

    fn read(&self, buffer: &Buffer<u32>, data: &mut [u32]) -> Result {
        Ok(buffer.read(data)?)
    }

    fn copy(&self, from: &Buffer<u32>, to: &mut Buffer<u32>, _: usize) -> Result {
        Ok(to.copy_from(from)?)
    }

    fn fill(&self, buffer: &mut Buffer<u32>, value: u32, _: usize) -> Result {
        Ok(buffer.fill(value)?)
    }

    fn build(&self, source: &str) -> Result<Kernel> {
        Ok(Program::build(source)?.kernel("affine")?)
    }

    fn launch(&self, kernel: &Kernel, len: usize, x: &Buffer<u32>, y: &mut Buffer<u32>) -> Result {
        // SAFETY: each work-item touches its own element of two buffers of at least `len` elements.
        Ok(unsafe { kernel.launch(len, (STEP.a, STEP.b, x, y)) }?)
    }

    fn finish(&self) -> Result {
        Ok(Queue::current()?.finish()?)
    }

    fn upload(&self, data: &[u32]) -> Result<Buffer<u32>> {
        Ok(Buffer::from_slice(data)?)
    }

    fn download(&self, buffer: &Buffer<u32>, _: usize) -> Result<Vec<u32>> {
        Ok(buffer.to_vec()?)
    }
}

impl NonBlocking for Explicit {
    fn write_and_wait(&self, buffer: &mut Buffer<u32>, data: Vec<u32>) -> Result<Vec<u32>> {
        Ok(self.0.write_async(buffer, data)?.wait()?)
    }

    fn read_and_wait(&self, buffer: &Buffer<u32>, data: Vec<u32>) -> Result<Vec<u32>> {
        Ok(self.0.read_async(buffer, data)?.wait()?)
    }

    fn download_and_wait(&self, buffer: &Buffer<u32>, _: usize) -> Result<Vec<u32>> {
        Ok(self.0.to_vec_async(buffer)?.wait()?)
    }
}
