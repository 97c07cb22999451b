//! Reading and writing images.

#![allow(unsafe_code)]

use crate::image::{Area, Image, Pixel, Region};
use crate::order::Mode;
use crate::staging::{Place, Transfer, with_room_for};
use crate::transfer::Lent;
use crate::{Pending, Queue, Refused, Result};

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
}
