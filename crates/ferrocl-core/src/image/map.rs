//! Lending an image's pixels to the host, row by row.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::NonNull;

use ferrocl_info::constants::{ErrorCode, MemObjectType};

use super::{Image, Pixel, Region};
use crate::memory::{MapUse, Mapping};
use crate::{Error, Queue, Result};

/// The mapped pixels of a region. The driver may leave gaps between rows.
#[derive(Debug)]
pub struct PixelRows<'a, P> {
    start: *mut P,
    size: [usize; 3],
    /// In bytes.
    pitch: [usize; 2],
    borrow: PhantomData<&'a [P]>,
}

/// [`PixelRows`] that can be changed.
#[derive(Debug)]
pub struct PixelRowsMut<'a, P>(PixelRows<'a, P>);

impl<P> PixelRows<'_, P> {
    /// The region's width, rows and planes.
    pub fn size(&self) -> [usize; 3] {
        self.size
    }

    /// Every row, plane after plane.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[P]> {
        // SAFETY: each row is mapped and initialised, and nothing writes it while `self` is borrowed.
        self.raw_rows().map(|row| unsafe { &*row })
    }

    fn raw_rows(&self) -> impl ExactSizeIterator<Item = *mut [P]> + use<P> {
        let Self { start, size: [width, rows, planes], pitch, .. } = *self;
        (0..rows * planes).map(move |index| {
            let row = start.wrapping_byte_add(index % rows * pitch[0] + index / rows * pitch[1]);
            std::ptr::slice_from_raw_parts_mut(row, width)
        })
    }
}

impl<P> PixelRowsMut<'_, P> {
    /// Every row, plane after plane.
    pub fn rows_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [P]> {
        // SAFETY: each row is mapped for writing, rows do not overlap, and the borrow is exclusive.
        self.0.raw_rows().map(|row| unsafe { &mut *row })
    }
}

impl<'a, P> Deref for PixelRowsMut<'a, P> {
    type Target = PixelRows<'a, P>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Queue {
    /// Waits for the commands that write `source`, and lends the pixels of `region` to `body`.
    #[doc(alias = "clEnqueueMapImage")]
    pub fn with_mapped_image<P: Pixel, R>(
        &self,
        source: &Image<P>,
        region: impl Into<Region>,
        body: impl FnOnce(PixelRows<'_, P>) -> R,
    ) -> Result<R> {
        self.map_image(source, region.into(), MapUse::Read, body)
    }

    /// Waits for the commands that use `target`, and lends the pixels of `region` to `body` to change.
    pub fn with_mapped_image_mut<P: Pixel, R>(
        &self,
        target: &mut Image<P>,
        region: impl Into<Region>,
        body: impl FnOnce(PixelRowsMut<'_, P>) -> R,
    ) -> Result<R> {
        self.map_image(target, region.into(), MapUse::Modify, |rows| body(PixelRowsMut(rows)))
    }

    fn map_image<P: Pixel, R>(
        &self,
        image: &Image<P>,
        region: Region,
        usage: MapUse,
        body: impl FnOnce(PixelRows<'_, P>) -> R,
    ) -> Result<R> {
        let area = image.area(region)?;
        let rows = |start, size, pitch| PixelRows { start, size, pitch, borrow: PhantomData };
        if area.pixels() == 0 {
            self.wait_for_wait_list()?;
            return Ok(body(rows(NonNull::dangling().as_ptr(), [0; 3], [0; 2])));
        }
        let (memory, mut row, mut plane) = (image.view.object()?.as_raw(), 0, 0);
        // rusticl maps a 1-D array from its first row whatever the origin, so that is what is asked.
        let is_row_array = image.kind == MemObjectType::Image1dArray;
        let (mut origin, mut size) = (area.origin, area.size);
        let skipped = if is_row_array { std::mem::take(&mut origin[1]) } else { 0 };
        size[1] += skipped;
        let (origin, size) = (origin.as_ptr(), size.as_ptr());
        // SAFETY: the area lies within the image, and the pitches are written during the call.
        let mapping = Mapping::open(
            self,
            &image.view,
            usage,
            Some(memory),
            &mut |s, flags| unsafe {
                enqueue!(s, create clEnqueueMapImage(memory, 0, flags, origin, size, &mut row, &mut plane))
            },
        )?;
        // The rows of a 1-D array are its slices.
        let pitch = if is_row_array { [plane.max(row), 0] } else { [row, plane] };
        let size @ [width, height, depth] = area.size;
        let row_size = width * size_of::<P>();
        let rows_overlap = height > 1 && pitch[0] < row_size;
        let planes_overlap = depth > 1 && pitch[1] < pitch[0] * (height - 1) + row_size;
        if rows_overlap || planes_overlap || (pitch[0] | pitch[1]) % align_of::<P>() != 0 {
            let message =
                format!("the driver mapped {size:?} pixels with the impossible pitches {pitch:?}");
            return Err(Error::misuse(ErrorCode::MapFailure, message));
        }
        let value =
            body(rows(mapping.aligned::<P>()?.wrapping_byte_add(skipped * pitch[0]), size, pitch));
        mapping.close().map(|()| value)
    }
}
