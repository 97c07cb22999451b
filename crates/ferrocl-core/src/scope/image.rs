//! An image's operations without a named queue. Each calls the [`Queue`] method that holds the logic.

use bytemuck::NoUninit;
use ferrocl_info::constants::{AddressingMode, FilterMode};

use crate::image::{Color, Format, Image, Pixel, PixelRows, PixelRowsMut, Region, Sampler, Shape};
use crate::types::ClType;
use crate::{BufferSlice, Context, Queue, Result, Scope};

impl<P: Pixel> Image<P> {
    /// An image whose bytes are all zero, in the current scope.
    pub fn zeros(shape: Shape, format: Format<P>) -> Result<Self> {
        Scope::with_queue(|queue| queue.image_zeros(shape, format))
    }

    /// An image that holds a copy of `pixels`, in the current scope.
    pub fn from_pixels(shape: Shape, format: Format<P>, pixels: &[P]) -> Result<Self> {
        Scope::with_queue(|queue| queue.upload_image(shape, format, pixels))
    }

    /// The queue that this image's methods use, chosen as [`BufferSlice::queue`] does.
    pub fn queue(&self) -> Queue {
        self.view.on_queue(Queue::clone)
    }

    /// Overwrites `region` with `pixels`, which has its size.
    pub fn write(&mut self, region: impl Into<Region>, pixels: &[P]) -> Result<()> {
        self.queue().write_image(self, region, pixels)
    }

    /// Reads `region` into `out`, which has its size.
    pub fn read(&self, region: impl Into<Region>, out: &mut [P]) -> Result<()> {
        self.queue().read_image(self, region, out)
    }

    /// Reads every pixel into a new vector.
    pub fn to_vec(&self) -> Result<Vec<P>> {
        self.queue().image_to_vec(self)
    }

    /// Sets every pixel in `region` to `color`.
    pub fn fill(&mut self, region: impl Into<Region>, color: impl Into<Color>) -> Result<()> {
        self.queue().fill_image(self, region, color)
    }

    /// Copies `region` of `source` to `origin`.
    pub fn copy_from<const N: usize>(
        &mut self,
        origin: [usize; N],
        source: &Self,
        region: impl Into<Region>,
    ) -> Result<()> {
        self.queue().copy_image(source, region, self, origin)
    }

    /// Overwrites `region` with the bytes of `source`.
    pub fn copy_from_buffer<T: ClType + NoUninit>(
        &mut self,
        region: impl Into<Region>,
        source: &BufferSlice<T>,
    ) -> Result<()> {
        self.queue().copy_buffer_to_image(source, self, region)
    }

    /// Copies the bytes of `region` into `target`.
    pub fn copy_to_buffer<T: ClType>(
        &self,
        region: impl Into<Region>,
        target: &mut BufferSlice<T>,
    ) -> Result<()> {
        self.queue().copy_image_to_buffer(self, region, target)
    }

    /// Lends the pixels of `region` to `body`.
    pub fn with_mapped<R>(
        &self,
        region: impl Into<Region>,
        body: impl FnOnce(PixelRows<'_, P>) -> R,
    ) -> Result<R> {
        self.queue().with_mapped_image(self, region, body)
    }

    /// Lends the pixels of `region` to `body` to change.
    pub fn with_mapped_mut<R>(
        &mut self,
        region: impl Into<Region>,
        body: impl FnOnce(PixelRowsMut<'_, P>) -> R,
    ) -> Result<R> {
        self.queue().with_mapped_image_mut(self, region, body)
    }
}

impl Sampler {
    /// A sampler in the current scope. With `normalized`, coordinates run from 0 to 1.
    pub fn new(normalized: bool, addressing: AddressingMode, filter: FilterMode) -> Result<Self> {
        Self::new_in(&Context::current()?, normalized, addressing, filter)
    }
}
