//! Lending an image's pixels to the host, for the length of a closure.

#![allow(unsafe_code)]

use std::ptr::NonNull;

use ferrocl_info::constants::{ErrorCode, MemObjectType};

use crate::image::{Image, Pixel, PixelRows, PixelRowsMut, Region};
use crate::memory::{MapUse, Mapping};
use crate::{Error, Queue, Result};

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
        if area.pixels() == 0 {
            self.wait_for_wait_list()?;
            // SAFETY: there are no rows.
            return Ok(body(unsafe {
                PixelRows::new(NonNull::dangling().as_ptr(), [0; 3], [0; 2])
            }));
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
            &mut |with, flags| unsafe {
                enqueue!(with, create clEnqueueMapImage(memory, 0, flags, origin, size, &mut row, &mut plane))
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
        let start = mapping.aligned::<P>()?.wrapping_byte_add(skipped * pitch[0]);
        // SAFETY: the pitches were just checked, and the mapping outlasts `body`.
        let value = body(unsafe { PixelRows::new(start, size, pitch) });
        mapping.close().map(|()| value)
    }
}
