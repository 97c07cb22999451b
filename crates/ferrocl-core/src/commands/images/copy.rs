//! Filling, copying and migrating images on the device.

#![allow(unsafe_code)]

use bytemuck::NoUninit;
use ferrocl_info::Version;
use ferrocl_info::constants::{ErrorCode, MemObjectType, MigrationFlags};

use crate::error::require;
use crate::image::{Area, Color, Format, Image, Pixel, Region, Shape};
use crate::memory::View;
use crate::order::{Label, Mode};
use crate::types::ClType;
use crate::{BufferSlice, Error, Queue, Result};

impl Queue {
    /// Sets every pixel in `region` of `target` to `color`.
    #[doc(alias = "clEnqueueFillImage")]
    pub fn fill_image<P: Pixel>(
        &self,
        target: &mut Image<P>,
        region: impl Into<Region>,
        color: impl Into<Color>,
    ) -> Result<()> {
        require(
            self.platform().api_version() >= Version::V1_2,
            "filling images (OpenCL 1.2)",
            self.device(),
        )?;
        let (area, color) =
            (target.area(region)?, color.into().bits_for(target.format.channel_type)?);
        if area.pixels() == 0 {
            return self.submit_nothing();
        }
        // Drivers read the colour as a vector, with a vector's alignment.
        let color = crate::types::Uint4::from(color);
        let (image, color) = (target.view.object()?.as_raw(), (&raw const color).cast());
        let (bytes, access) =
            (area.pixels() * size_of::<P>(), target.view.access(area.write_mode()));
        // SAFETY: the area lies within the image, and the driver copies the colour.
        self.submit_fill(bytes, access, |with| unsafe {
            enqueue!(
                with,
                clEnqueueFillImage(image, color, area.origin.as_ptr(), area.size.as_ptr())
            )
        })
    }

    /// Copies `region` of `source` to `origin` in `target`, which has the same format.
    #[doc(alias = "clEnqueueCopyImage")]
    pub fn copy_image<P: Pixel, const N: usize>(
        &self,
        source: &Image<P>,
        region: impl Into<Region>,
        target: &mut Image<P>,
        origin: [usize; N],
    ) -> Result<()> {
        if source.format != target.format {
            let message = format!(
                "cannot copy an image of {:?} into one of {:?}",
                source.format, target.format
            );
            return Err(Error::misuse(ErrorCode::ImageFormatMismatch, message));
        }
        let from = source.area(region)?;
        let to = target.area(Region::new(crate::work_size::padded(origin, 0), from.size))?;
        self.copy_areas((source, from), (target, to), to.write_mode())
    }

    /// Copies `region` of `source` into `target`, which has as many bytes.
    #[doc(alias = "clEnqueueCopyImageToBuffer")]
    pub fn copy_image_to_buffer<P: Pixel, T: ClType>(
        &self,
        source: &Image<P>,
        region: impl Into<Region>,
        target: &mut BufferSlice<T>,
    ) -> Result<()> {
        self.copy_with_buffer(false, source, source.area(region)?, &target.view)
    }

    /// Copies `source` into `region` of `target`, which has as many bytes.
    #[doc(alias = "clEnqueueCopyBufferToImage")]
    pub fn copy_buffer_to_image<T: ClType + NoUninit, P: Pixel>(
        &self,
        source: &BufferSlice<T>,
        target: &mut Image<P>,
        region: impl Into<Region>,
    ) -> Result<()> {
        self.copy_with_buffer(true, target, target.area(region)?, &source.view)
    }

    /// Moves an image's memory to this queue's device ahead of its use there.
    pub fn migrate_image<P: Pixel>(&self, image: &Image<P>) -> Result<()> {
        self.migrate_view(&image.view, MigrationFlags::empty())
    }

    fn copy_with_buffer<P: Pixel>(
        &self,
        to_image: bool,
        image: &Image<P>,
        area: Area,
        buffer: &View,
    ) -> Result<()> {
        area.check_len("buffer", buffer.size, area.pixels() * size_of::<P>(), "bytes")?;
        if buffer.size == 0 {
            return self.submit_nothing();
        }
        let accesses = match to_image {
            true => [buffer.access(Mode::Read), image.view.access(area.write_mode())],
            false => [image.view.access(Mode::Read), buffer.access(Mode::Overwrite)],
        };
        let (raw, memory) = (image.view.object()?.as_raw(), buffer.allocation.object()?.as_raw());
        let (origin, size, offset) = (area.origin.as_ptr(), area.size.as_ptr(), buffer.offset);
        // SAFETY: the area lies within the image, and the buffer's view has as many bytes.
        let copied =
            self.submit(Label::Memory("copy", buffer.size), &accesses, &mut |with| unsafe {
                match to_image {
                    true => enqueue!(
                        with,
                        clEnqueueCopyBufferToImage(memory, raw, offset, origin, size)
                    ),
                    false => enqueue!(
                        with,
                        clEnqueueCopyImageToBuffer(raw, memory, origin, size, offset)
                    ),
                }
            });
        match copied {
            Err(Error::Driver { cause, .. })
                if image.kind == MemObjectType::Image1dArray
                    && cause.code() == Some(ErrorCode::InvalidValue) =>
            {
                self.copy_through_picture(to_image, image, area, buffer)
            }
            copied => copied,
        }
    }

    /// NVIDIA copies only the first row of a 1-D array to or from a buffer, but any row to or from a
    /// 2-D image.
    fn copy_through_picture<P: Pixel>(
        &self,
        to_image: bool,
        array: &Image<P>,
        area: Area,
        buffer: &View,
    ) -> Result<()> {
        let Area { origin: [x, y, _], size: [width, rows, _], .. } = area;
        let format = Format::<P>::new(array.format.order, array.format.channel_type)?;
        let picture = self.image_zeros(Shape::D2([width, rows]), format)?;
        if to_image {
            self.copy_with_buffer(true, &picture, picture.area(..)?, buffer)?;
        }
        for row in 0..rows {
            let in_array = (array, array.area(Region::new([x, y + row], [width, 1]))?);
            let in_picture = (&picture, picture.area(Region::new([0, row], [width, 1]))?);
            match to_image {
                // The last row completes what the caller overwrites.
                true if row + 1 == rows => {
                    self.copy_areas(in_picture, in_array, area.write_mode())?
                }
                true => self.copy_areas(in_picture, in_array, Mode::OrderAsWrite)?,
                false => self.copy_areas(in_array, in_picture, Mode::OrderAsWrite)?,
            }
        }
        if to_image {
            Ok(())
        } else {
            self.copy_with_buffer(false, &picture, picture.area(..)?, buffer)
        }
    }

    /// The areas have one size, and the images one format.
    fn copy_areas<P: Pixel>(
        &self,
        (source, from): (&Image<P>, Area),
        (target, to): (&Image<P>, Area),
        mode: Mode,
    ) -> Result<()> {
        if to.pixels() == 0 {
            return self.submit_nothing();
        }
        let is_mixed = (source.kind == MemObjectType::Image1dArray)
            != (target.kind == MemObjectType::Image1dArray);
        let is_broken = is_mixed && self.context().workarounds().broken_mixed_image_copies;
        require(
            !is_broken,
            "copies between a 1-D array and another type of image: its driver's are faulty",
            self.device(),
        )?;
        let accesses = [source.view.access(Mode::Read), target.view.access(mode)];
        let (source, target) = (source.view.object()?.as_raw(), target.view.object()?.as_raw());
        let [from, origin, size] = [&from.origin, &to.origin, &to.size].map(|three| three.as_ptr());
        // SAFETY: each area lies within its image.
        self.submit(
            Label::Memory("copy", to.pixels() * size_of::<P>()),
            &accesses,
            &mut |with| unsafe {
                enqueue!(with, clEnqueueCopyImage(source, target, from, origin, size))
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Context;

    #[test]
    fn rows_of_an_array_travel_through_a_picture() -> Result<()> {
        let queue = Context::builder().build()?.default_queue()?;
        let pixels = Vec::from_iter((0..9).map(|n| [n; 4]));
        let array = queue.upload_image(Shape::D1Array(3, 3), Format::RGBA8, &pixels)?;
        let bytes = queue.zeros::<u8>(16)?;
        let area = |origin| array.area(Region::new(origin, [2, 2]));
        let read = queue.copy_through_picture(false, &array, area([1, 1])?, &bytes.view);
        if queue.context().workarounds().broken_mixed_image_copies {
            assert!(matches!(read, Err(Error::Unsupported { .. })));
            return Ok(());
        }
        read?;
        queue.copy_through_picture(true, &array, area([0, 0])?, &bytes.view)?;
        assert_eq!(array.to_vec()?, [4, 5, 2, 7, 8, 5, 6, 7, 8].map(|n| [n; 4]));
        Ok(())
    }
}
