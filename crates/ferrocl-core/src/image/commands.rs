//! Reading, writing, filling and copying images.

#![allow(unsafe_code)]

use bytemuck::NoUninit;
use ferrocl_info::Version;
use ferrocl_info::constants::{ErrorCode, MigrationFlags};

use super::shape::Area;
use super::{Color, Image, Pixel, Region};
use crate::error::require;
use crate::memory::View;
use crate::order::{Label, Mode};
use crate::transfer::{Lent, Place, Transfer, with_room_for};
use crate::types::ClType;
use crate::{BufferSlice, Error, Pending, Queue, Refused, Result};

impl<P: Pixel> Image<P> {
    /// A transfer of `region` from or to exactly `host`, and how it uses the image.
    fn transfer(
        &self,
        upload: bool,
        region: impl Into<Region>,
        host: *const [P],
    ) -> Result<(Mode, Transfer)> {
        let area @ Area { origin, size: [width, rows, planes], .. } = self.area(region)?;
        area.check_len("host slice", host.len(), area.pixels(), "pixels")?;
        let place =
            Place::Image { memory: self.view.object()?.as_raw(), origin, pixel: size_of::<P>() };
        let size = [width * size_of::<P>(), rows, planes];
        let mode = if upload { area.write_mode() } else { Mode::Read };
        Ok((mode, Transfer::packed(upload, place, size, host.cast_mut().cast())))
    }
}

impl Queue {
    /// Overwrites `region` of `target` with `pixels`, which has its size, and waits for that.
    #[doc(alias = "clEnqueueWriteImage")]
    pub fn write_image<P: Pixel>(
        &self,
        target: &mut Image<P>,
        region: impl Into<Region>,
        pixels: &[P],
    ) -> Result<()> {
        let (mode, transfer) = target.transfer(true, region, pixels)?;
        // SAFETY: the region lies within the image and is the slice's size; both are borrowed.
        unsafe { self.transfer(&target.view, mode, transfer) }
    }

    /// Reads `region` of `source` into `out`, which has its size.
    #[doc(alias = "clEnqueueReadImage")]
    pub fn read_image<P: Pixel>(
        &self,
        source: &Image<P>,
        region: impl Into<Region>,
        out: &mut [P],
    ) -> Result<()> {
        let (mode, transfer) = source.transfer(false, region, &raw mut *out)?;
        // SAFETY: the region lies within the image and is the slice's size; both are borrowed.
        unsafe { self.transfer(&source.view, mode, transfer) }
    }

    /// Reads all of `source` into a new vector.
    pub fn image_to_vec<P: Pixel>(&self, source: &Image<P>) -> Result<Vec<P>> {
        let len = source.view.size / size_of::<P>();
        let mut out = with_room_for::<P>(len)?;
        let room = std::ptr::slice_from_raw_parts_mut(out.as_mut_ptr(), len);
        let (mode, transfer) = source.transfer(false, .., room)?;
        // SAFETY: there is room for every pixel, and after a read that succeeded each is there.
        unsafe {
            self.transfer(&source.view, mode, Transfer { host_is_new: true, ..transfer })?;
            out.set_len(len);
        }
        Ok(out)
    }

    /// Starts to overwrite `region` of `target`, as [`write_async`](Self::write_async) does a buffer.
    pub fn write_image_async<P: Pixel, O: AsRef<[P]> + Send + 'static>(
        &self,
        target: &mut Image<P>,
        region: impl Into<Region>,
        pixels: O,
    ) -> Result<Pending<O>, Refused<O>> {
        Lent::new(pixels).start(|pixels| {
            let (mode, transfer) = target.transfer(true, region, O::as_ref(pixels))?;
            // SAFETY: the sizes agree, and `Lent` keeps the owner untouched for long enough.
            unsafe { self.start_transfer(&target.view, mode, transfer) }
        })
    }

    /// Starts to read `region` of `source`, as [`read_async`](Self::read_async) does a buffer.
    pub fn read_image_async<P: Pixel, O: AsMut<[P]> + Send + 'static>(
        &self,
        source: &Image<P>,
        region: impl Into<Region>,
        out: O,
    ) -> Result<Pending<O>, Refused<O>> {
        Lent::new(out).start(|out| {
            let (mode, transfer) = source.transfer(false, region, &raw mut *out.as_mut())?;
            // SAFETY: the sizes agree, and `Lent` keeps the owner untouched for long enough.
            unsafe { self.start_transfer(&source.view, mode, transfer) }
        })
    }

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
        let label = Label::Memory("fill", area.pixels() * size_of::<P>());
        // SAFETY: the area lies within the image, and the driver copies the colour.
        self.submit(label, [target.view.access(area.write_mode())], |s| unsafe {
            enqueue!(s, clEnqueueFillImage(image, color, area.origin.as_ptr(), area.size.as_ptr()))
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
        if to.pixels() == 0 {
            return self.submit_nothing();
        }
        let accesses = [source.view.access(Mode::Read), target.view.access(to.write_mode())];
        let (source, target) = (source.view.object()?.as_raw(), target.view.object()?.as_raw());
        let [from, origin, size] = [&from.origin, &to.origin, &to.size].map(|three| three.as_ptr());
        // SAFETY: each area lies within its image.
        self.submit(Label::Memory("copy", to.pixels() * size_of::<P>()), accesses, |s| unsafe {
            enqueue!(s, clEnqueueCopyImage(source, target, from, origin, size))
        })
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
        let (image, memory) = (image.view.object()?.as_raw(), buffer.allocation.object()?.as_raw());
        let (origin, size, offset) = (area.origin.as_ptr(), area.size.as_ptr(), buffer.offset);
        // SAFETY: the area lies within the image, and the buffer's view has as many bytes.
        self.submit(Label::Memory("copy", buffer.size), accesses, |s| unsafe {
            match to_image {
                true => {
                    enqueue!(s, clEnqueueCopyBufferToImage(memory, image, offset, origin, size))
                }
                false => {
                    enqueue!(s, clEnqueueCopyImageToBuffer(image, memory, origin, size, offset))
                }
            }
        })
    }
}
