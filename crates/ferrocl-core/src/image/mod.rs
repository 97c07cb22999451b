//! Images and samplers.

mod create;
mod pixel;
mod rows;
mod sampler;
mod shape;

use std::fmt;
use std::marker::PhantomData;

use ferrocl_info::constants::{ChannelOrder, MemObjectType};
use ferrocl_info::sys::cl_mem;
use ferrocl_info::{ImageFormat, MemHandle};

pub use pixel::{Channel, Color, Format, Pixel};
pub use rows::{PixelRows, PixelRowsMut};
pub use sampler::Sampler;
pub(crate) use shape::Area;
pub use shape::{Region, Shape};

use crate::memory::View;
use crate::{Context, Result};

/// Pixels in device memory, which kernels read through a sampler and in converted form.
///
/// `P` is a pixel as the host stores it, such as `[u8; 4]` or `f32`, and its [`Format`] says what
/// that means to a kernel. On the host, an image's pixels are packed row after row.
///
/// ```
/// use ferrocl_core::{Format, Image, Region, Shape, with_default};
///
/// with_default(|| {
///     let mut image = Image::zeros(Shape::D2([3, 2]), Format::RGBA8)?;
///     image.write(Region::new([1, 0], [2, 1]), &[[255, 0, 0, 255]; 2])?;
///     assert_eq!(image.to_vec()?[..2], [[0; 4], [255, 0, 0, 255]]);
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[doc(alias("clCreateImage", "clCreateImage2D", "clCreateImage3D"))]
pub struct Image<P> {
    pub(crate) view: View,
    shape: Shape,
    pub(crate) kind: MemObjectType,
    pub(crate) format: ImageFormat,
    pixel: PhantomData<P>,
}

impl<P: Pixel> Image<P> {
    /// Its dimensions.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Which of the six types of image it is.
    pub fn kind(&self) -> MemObjectType {
        self.kind
    }

    /// What its pixels mean.
    pub fn format(&self) -> ImageFormat {
        self.format
    }

    /// The memory's context.
    pub fn context(&self) -> &Context {
        self.view.allocation.home.context()
    }

    /// The memory object, for queries.
    #[doc(alias = "clGetImageInfo")]
    pub fn info(&self) -> Result<MemHandle> {
        self.view.object().cloned()
    }

    /// The raw handle, valid while `self` is. Use it inside [`Queue::external`](crate::Queue::external).
    pub fn as_raw(&self) -> Result<cl_mem> {
        Ok(self.view.object()?.as_raw())
    }

    pub(crate) fn is_depth(&self) -> bool {
        matches!(self.format.order, ChannelOrder::Depth | ChannelOrder::DepthStencil)
    }
}

impl<P> fmt::Debug for Image<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("shape", &self.shape).field("format", &self.format).finish()
    }
}
