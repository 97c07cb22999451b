//! The `image` crate's pictures, as 2-D images.

use std::ops::Deref;

use bytemuck::Zeroable;
use ferrocl_info::constants::{ChannelOrder, ChannelType, ErrorCode};
use image::{ImageBuffer, Luma, LumaA, Rgba};

use crate::staging::with_room_for;
use crate::{Channel, Error, Format, Image, Pixel, Queue, Result, Scope, Shape};

/// A pixel type of the `image` crate that devices have a format for: `Luma`, `LumaA` or `Rgba`, of
/// `u8`, `u16` or `f32`.
///
/// A kernel reads floats, from 0 to 1 for the integer types. Grey is in `.x`, and its alpha in `.y`.
#[diagnostic::on_unimplemented(
    message = "devices have no image format for `{Self}`",
    note = "convert the picture first, with `to_rgba8()` for instance"
)]
pub trait PicturePixel: image::Pixel<Subpixel: Channel> {
    /// The same pixel in an [`Image`].
    type Stored: Pixel;
    /// The image format's channels.
    const ORDER: ChannelOrder;
    /// The image format's numbers.
    const CHANNEL_TYPE: ChannelType;
}

macro_rules! picture_pixels {
    ($($Channel:ty: $channel_type:ident),+) => {$(
        picture_pixels!(Luma<$Channel> as $Channel, R, $channel_type);
        picture_pixels!(LumaA<$Channel> as [$Channel; 2], Rg, $channel_type);
        picture_pixels!(Rgba<$Channel> as [$Channel; 4], Rgba, $channel_type);
    )+};
    ($Theirs:ty as $Stored:ty, $order:ident, $channel_type:ident) => {
        impl PicturePixel for $Theirs {
            type Stored = $Stored;
            const ORDER: ChannelOrder = ChannelOrder::$order;
            const CHANNEL_TYPE: ChannelType = ChannelType::$channel_type;
        }
    };
}

picture_pixels!(u8: UnormInt8, u16: UnormInt16, f32: Float);

impl Queue {
    /// A 2-D image that holds a copy of `picture`.
    ///
    /// ```
    /// use image::{Rgba, RgbaImage};
    ///
    /// let queue = ferrocl_core::Context::builder().build()?.default_queue()?;
    /// let mut on_device = queue.upload_picture(&RgbaImage::new(3, 2))?;
    /// on_device.fill(.., [1.0, 0.0, 0.0, 1.0])?;
    /// let red: RgbaImage = on_device.to_picture()?;
    /// assert_eq!(red[(2, 1)], Rgba([255, 0, 0, 255]));
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    pub fn upload_picture<Q: PicturePixel>(
        &self,
        picture: &ImageBuffer<Q, impl Deref<Target = [Q::Subpixel]>>,
    ) -> Result<Image<Q::Stored>> {
        let size = [picture.width() as usize, picture.height() as usize];
        // The container may be longer than the picture.
        let channels = &picture.as_raw()[..size[0] * size[1] * usize::from(Q::CHANNEL_COUNT)];
        let format = Format::new(Q::ORDER, Q::CHANNEL_TYPE)?;
        self.upload_image(Shape::D2(size), format, bytemuck::cast_slice(channels))
    }

    /// Reads a 2-D image into a new picture, whose pixel type `Q` has the image's format.
    pub fn to_picture<Q: PicturePixel>(
        &self,
        source: &Image<Q::Stored>,
    ) -> Result<ImageBuffer<Q, Vec<Q::Subpixel>>> {
        let (shape, format) = (source.shape(), source.format());
        let no_picture = || Error::invalid(format!("an image of shape {shape:?} is no picture"));
        let Shape::D2([width, height]) = shape else { return Err(no_picture()) };
        if (format.order, format.channel_type) != (Q::ORDER, Q::CHANNEL_TYPE) {
            let message = format!(
                "the picture's pixels are {} and {}, and the image's are {} and {}",
                Q::ORDER,
                Q::CHANNEL_TYPE,
                format.order,
                format.channel_type
            );
            return Err(Error::misuse(ErrorCode::ImageFormatMismatch, message));
        }
        let len = width * height * usize::from(Q::CHANNEL_COUNT);
        let mut channels = with_room_for(len)?;
        channels.resize(len, Q::Subpixel::zeroed());
        self.read_image(source, .., bytemuck::cast_slice_mut(&mut channels))?;
        let size = u32::try_from(width).ok().zip(u32::try_from(height).ok());
        size.and_then(|(width, height)| ImageBuffer::from_raw(width, height, channels))
            .ok_or_else(no_picture)
    }
}

impl<P: Pixel> Image<P> {
    /// A 2-D image that holds a copy of `picture`, in the current scope.
    pub fn from_picture<Q: PicturePixel<Stored = P>>(
        picture: &ImageBuffer<Q, impl Deref<Target = [Q::Subpixel]>>,
    ) -> Result<Self> {
        Scope::with_queue(|queue| queue.upload_picture(picture))
    }

    /// Reads every pixel into a new picture: see [`Queue::to_picture`].
    pub fn to_picture<Q: PicturePixel<Stored = P>>(
        &self,
    ) -> Result<ImageBuffer<Q, Vec<Q::Subpixel>>> {
        self.queue().to_picture(self)
    }
}
