//! Making images.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr::null_mut;
use std::sync::Arc;

use bytemuck::NoUninit;
use ferrocl_info::constants::{ErrorCode, MemFlags, MemObjectType};
use ferrocl_info::sys::{cl_image_desc, cl_image_format, cl_mem};
use ferrocl_info::{ImageFormat, MemHandle, Version, create};

use super::{Format, Image, Pixel, Shape, shape};
use crate::context::shortage;
use crate::error::Attempt;
use crate::memory::{Allocation, Storage, View, checked_size};
use crate::types::ClType;
use crate::{Buffer, Context, Error, MemOptions, Queue, Refused, Result};

impl<P: Pixel> Image<P> {
    /// An image with unspecified contents.
    pub(crate) fn allocate(
        queue: &Queue,
        shape: Shape,
        format: Format<P>,
        options: &MemOptions,
    ) -> Result<Self> {
        let (flags, properties) = options.checked(queue.context())?;
        let request =
            Request { kind: shape.kind(), size: shape.size(), format: format.0, flags, properties };
        let bytes = request.check(queue.context(), size_of::<P>())?;
        let handle = request.create(queue.context(), null_mut(), size_of::<P>())?;
        let allocation = Allocation::new(queue, Storage::Object(handle), bytes, flags);
        Ok(Self::over(View::whole(Arc::new(allocation), bytes), shape, request.kind, format.0))
    }

    /// A 1-D image whose pixels are the buffer's bytes: an `image1d_buffer_t`. Nothing is copied,
    /// and [`into_buffer`](Self::into_buffer) turns it back. A refusal gives the buffer back.
    pub fn from_buffer<T: ClType + NoUninit>(
        buffer: Buffer<T>,
        format: Format<P>,
    ) -> Result<Self, Refused<Buffer<T>>> {
        Self::through_buffer(&buffer.view, format.0).map_err(|error| Refused::new(error, buffer))
    }

    fn through_buffer(view: &View, format: ImageFormat) -> Result<Self> {
        let (context, pixel) = (view.allocation.home.context(), size_of::<P>());
        let is_broken = context.workarounds().broken_buffer_images;
        context.require("images over a buffer: its driver's are faulty", |_| Ok(!is_broken))?;
        if !view.size.is_multiple_of(pixel) || view.alignment() < pixel {
            return Err(Error::invalid(format!(
                "{} bytes are not whole, aligned pixels of {pixel}",
                view.size
            )));
        }
        let (kind, shape) = (MemObjectType::Image1dBuffer, Shape::D1(view.size / pixel));
        let request = Request {
            kind,
            size: shape.size(),
            format,
            flags: MemFlags::empty(),
            properties: None,
        };
        request.check(context, pixel)?;
        view.allocation.export();
        let handle = request.create(context, view.allocation.object()?.as_raw(), pixel)?;
        Ok(Self::over(view.through(handle), shape, kind, format))
    }

    /// The buffer of an image that [`from_buffer`](Self::from_buffer) made, as channels. Any other
    /// image is given back.
    #[allow(clippy::result_large_err)]
    pub fn into_buffer(self) -> Result<Buffer<P::Channel>, Refused<Self>> {
        let allocation = &self.view.allocation;
        if !allocation
            .object()
            .is_ok_and(|o| o.mem_type().is_ok_and(|kind| kind == MemObjectType::Buffer))
        {
            return Err(Refused::new(Error::invalid("the image was not made from a buffer"), self));
        }
        Ok(Buffer::over(allocation.clone(), self.view.size / size_of::<P::Channel>()))
    }

    /// Takes charge of an image that other code made, adding a reference to it.
    ///
    /// # Safety
    ///
    /// As for [`Buffer::from_raw`].
    pub unsafe fn from_raw(queue: &Queue, raw: cl_mem) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let allocation = unsafe { Allocation::from_raw(queue, raw, MemObjectType::is_image)? };
        let image = allocation.object()?;
        let (kind, format, width, height) =
            (image.mem_type()?, image.format()?, image.width()?, image.height()?);
        Format::<P>::new(format.order, format.channel_type)?;
        check_pixel_size(image, size_of::<P>())?;
        let shape = match kind {
            MemObjectType::Image1dArray => Shape::D1Array(width, image.array_size()?),
            MemObjectType::Image2d => Shape::D2([width, height]),
            MemObjectType::Image2dArray => Shape::D2Array([width, height], image.array_size()?),
            MemObjectType::Image3d => Shape::D3([width, height, image.depth()?]),
            _ => Shape::D1(width),
        };
        let bytes = shape.size().iter().product::<usize>() * size_of::<P>();
        Ok(Self::over(View::whole(Arc::new(allocation), bytes), shape, kind, format))
    }

    fn over(view: View, shape: Shape, kind: MemObjectType, format: ImageFormat) -> Self {
        Self { view, shape, kind, format, pixel: PhantomData }
    }
}

struct Request<'a> {
    kind: MemObjectType,
    size: [usize; 3],
    format: ImageFormat,
    flags: MemFlags,
    properties: Option<&'a [u64]>,
}

impl Request<'_> {
    /// The image's size in bytes, if every device can have it.
    fn check(&self, context: &Context, pixel: usize) -> Result<usize> {
        let Self { kind, size, format, .. } = *self;
        context.require("images", |device| device.image_support())?;
        let is_old_kind = matches!(kind, MemObjectType::Image2d | MemObjectType::Image3d);
        let has_kind = is_old_kind || context.platform().api_version() >= Version::V1_2;
        context.require("1-D images and image arrays (OpenCL 1.2)", |_| Ok(has_kind))?;
        for device in context.devices() {
            let largest = shape::largest(kind, device)?;
            if size.iter().zip(largest).any(|(side, largest)| !(1..=largest).contains(side)) {
                let message = format!(
                    "an image of {size:?} is out of range: the device allows 1 to {largest:?}"
                );
                return Err(Error::misuse(ErrorCode::InvalidImageSize, message));
            }
        }
        let access = [MemFlags::READ_ONLY, MemFlags::WRITE_ONLY]
            .into_iter()
            .find(|one| self.flags.contains(*one));
        let listed =
            context.supported_image_formats(access.unwrap_or(MemFlags::READ_WRITE), kind)?;
        let feature =
            format!("images ({}) of {} and {}", kind.name(), format.order, format.channel_type);
        context.require(&feature, |_| Ok(listed.contains(&format)))?;
        checked_size(
            context,
            size.iter().fold(1, |pixels, side| side.saturating_mul(pixels)),
            pixel,
        )
    }

    /// `buffer` is null, or a memory object with room for the pixels.
    fn create(&self, context: &Context, buffer: cl_mem, pixel: usize) -> Result<MemHandle> {
        let (platform, raw, flags) = (context.platform(), context.as_raw(), self.flags.bits());
        let ([w, h, d], host) = (self.size, null_mut());
        let format = &cl_image_format {
            image_channel_order: self.format.order.code(),
            image_channel_data_type: self.format.channel_type.code(),
        };
        let mut desc = cl_image_desc {
            image_type: self.kind.code(),
            image_width: w,
            buffer,
            ..Default::default()
        };
        match self.kind {
            MemObjectType::Image1dArray => desc.image_array_size = h,
            MemObjectType::Image2d => desc.image_height = h,
            MemObjectType::Image2dArray => (desc.image_height, desc.image_array_size) = (h, d),
            MemObjectType::Image3d => (desc.image_height, desc.image_depth) = (h, d),
            _ => {}
        }
        let image = shortage::making_room(|| {
            // SAFETY: the request has been checked, there is no host pointer, and the new reference is ours.
            unsafe {
                match (self.properties.map(<[u64]>::as_ptr), self.kind) {
                    (Some(list), _) => create!(
                        platform,
                        clCreateImageWithProperties(raw, list, flags, format, &desc, host)
                    ),
                    _ if platform.api_version() >= Version::V1_2 => {
                        create!(platform, clCreateImage(raw, flags, format, &desc, host))
                    }
                    (_, MemObjectType::Image2d) => {
                        create!(platform, clCreateImage2D(raw, flags, format, w, h, 0, host))
                    }
                    _ => {
                        create!(platform, clCreateImage3D(raw, flags, format, w, h, d, 0, 0, host))
                    }
                }
                .map(|raw| MemHandle::from_raw(platform, raw))
            }
            .attempting(|| format!("create an image of {:?}", self.size))
        })?;
        check_pixel_size(&image, pixel).map(|()| image)
    }
}

/// Transfers are only as large as the host thinks if the driver agrees with it on this.
fn check_pixel_size(image: &MemHandle, ours: usize) -> Result<()> {
    match image.element_size()? {
        theirs if theirs == ours => Ok(()),
        theirs => {
            let message =
                format!("the driver's pixels of this format have {theirs} bytes, not {ours}");
            Err(Error::misuse(ErrorCode::InvalidImageFormatDescriptor, message))
        }
    }
}
