//! Rectangles and boxes within buffers and host slices.

#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::Arc;

use super::{BufferSlice, View};
use crate::order::{Label, Mode};
use crate::transfer::{Place, Transfer};
use crate::types::ClType;
use crate::{Error, Queue, Result};

/// How a run of elements is laid out in rows and planes, and where in it a rectangle starts.
///
/// ```
/// use ferrocl_core::{Buffer, Grid, with_default};
///
/// with_default(|| {
///     let matrix = Buffer::from_slice(&[1, 2, 3, 4, 5, 6, 7, 8, 9])?;
///     let mut corner = [0; 4];
///     matrix.read_rect(Grid::rows_of(3).at([1, 1]), &mut corner, Grid::rows_of(2), [2, 2])?;
///     assert_eq!(corner, [5, 6, 8, 9]);
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    width: usize,
    height: Option<usize>,
    origin: [usize; 3],
}

/// Where a box lies in a run of bytes.
pub(crate) struct Placement {
    /// From its first byte to just past its last.
    pub bytes: Range<usize>,
    /// Bytes from one row to the next, and from one plane to the next.
    pub pitch: [usize; 2],
}

impl Grid {
    /// Rows of `width` elements.
    pub fn rows_of(width: usize) -> Self {
        Self { width, height: None, origin: [0; 3] }
    }

    /// Planes of `height` rows of `width` elements.
    pub fn planes_of(width: usize, height: usize) -> Self {
        Self { width, height: Some(height), origin: [0; 3] }
    }

    /// Starts the rectangle at column, row and plane `origin`.
    #[must_use]
    pub fn at<const N: usize>(self, origin: [usize; N]) -> Self {
        Self { origin: crate::work_size::padded(origin, 0), ..self }
    }

    /// Places a box of `size` elements, none of them 0, in `len` elements of `element` bytes.
    fn place(self, size: [usize; 3], len: usize, element: usize, what: &str) -> Result<Placement> {
        let wide = |n: usize| n as u128;
        let ([x, y, z], [w, h, d]) = (self.origin.map(wide), size.map(wide));
        let (width, height) = (wide(self.width), self.height.map_or(y + h, wide));
        let lacks_planes = self.height.is_none() && z + d > 1;
        if x + w > width || y + h > height || lacks_planes {
            let hint = if lacks_planes { "; `Grid::planes_of` gives it more planes" } else { "" };
            return Err(Error::invalid(format!(
                "a box of {size:?} elements does not fit the {what}'s {self:?}{hint}"
            )));
        }
        let index = |x: u128, y: u128, z: u128| {
            z.saturating_mul(height).saturating_add(y).saturating_mul(width).saturating_add(x)
        };
        let end = index(x + w, y + h - 1, z + d - 1);
        if end > wide(len) {
            return Err(Error::invalid(format!(
                "a box of {size:?} elements in {self:?} needs {end} elements, and the {what} has {len}"
            )));
        }
        // A pitch that the box never steps over may be huge, so it is replaced by a tight one.
        let row = if h > 1 || d > 1 { width } else { w };
        let plane = row * if d > 1 { height } else { h };
        let bytes = |elements: u128| (elements as usize).saturating_mul(element);
        Ok(Placement {
            bytes: bytes(index(x, y, z))..bytes(end),
            pitch: [bytes(row), bytes(plane)],
        })
    }
}

impl Placement {
    /// A byte offset as the column, row and plane that OpenCL wants.
    pub fn origin(offset: usize, [row, plane]: [usize; 2]) -> [usize; 3] {
        [offset % row, offset % plane / row, offset / plane]
    }
}

/// A box's part of a buffer.
struct Side {
    view: View,
    pitch: [usize; 2],
}

impl Side {
    fn of<T: ClType>(slice: &BufferSlice<T>, grid: Grid, size: [usize; 3]) -> Result<Self> {
        let Placement { bytes, pitch } = grid.place(size, slice.len(), size_of::<T>(), "buffer")?;
        Ok(Self { view: slice.view.part(bytes), pitch })
    }

    /// How writing `size` bytes, rows and planes uses the range: gaps keep their old contents.
    fn write_mode(&self, size: [usize; 3]) -> Mode {
        if self.view.size == size.iter().product() { Mode::Overwrite } else { Mode::Touch }
    }
}

impl Queue {
    /// Reads a box of `size` elements from `source` into `out`, and waits for it.
    #[doc(alias = "clEnqueueReadBufferRect")]
    pub fn read_rect<T: ClType, const N: usize>(
        &self,
        source: &BufferSlice<T>,
        source_grid: Grid,
        out: &mut [T],
        out_grid: Grid,
        size: [usize; N],
    ) -> Result<()> {
        // SAFETY: `out` is borrowed exclusively.
        unsafe { self.transfer_rect(false, source, source_grid, out, out_grid, size) }
    }

    /// Writes a box of `size` elements from `data` into `target`, and waits for it.
    #[doc(alias = "clEnqueueWriteBufferRect")]
    pub fn write_rect<T: ClType, const N: usize>(
        &self,
        target: &mut BufferSlice<T>,
        target_grid: Grid,
        data: &[T],
        data_grid: Grid,
        size: [usize; N],
    ) -> Result<()> {
        let data = std::ptr::from_ref(data).cast_mut();
        // SAFETY: an upload only reads `data`, and `target` is borrowed exclusively.
        unsafe { self.transfer_rect(true, target, target_grid, data, data_grid, size) }
    }

    /// # Safety
    ///
    /// The side that is written is borrowed exclusively, and the other is borrowed.
    unsafe fn transfer_rect<T: ClType, const N: usize>(
        &self,
        upload: bool,
        buffer: &BufferSlice<T>,
        buffer_grid: Grid,
        host: *mut [T],
        host_grid: Grid,
        size: [usize; N],
    ) -> Result<()> {
        let mut size = crate::work_size::padded(size, 1);
        if size.contains(&0) {
            return self.wait_for_wait_list();
        }
        let side = Side::of(buffer, buffer_grid, size)?;
        let on_host = host_grid.place(size, host.len(), size_of::<T>(), "host slice")?;
        size[0] *= size_of::<T>();
        let memory = side.view.allocation.object()?.as_raw();
        let transfer = Transfer {
            upload,
            place: Place::Rect { memory, offset: side.view.offset, pitch: side.pitch },
            size,
            host: host.cast::<u8>().wrapping_add(on_host.bytes.start),
            host_pitch: on_host.pitch,
            host_is_new: false,
        };
        let mode = if upload { side.write_mode(size) } else { Mode::Read };
        // SAFETY: the box lies within both sides, which the caller has borrowed.
        unsafe { self.transfer(&side.view, mode, transfer) }
    }

    /// Copies a box of `size` elements from `source` into `target`.
    #[doc(alias = "clEnqueueCopyBufferRect")]
    pub fn copy_rect<T: ClType, const N: usize>(
        &self,
        source: &BufferSlice<T>,
        source_grid: Grid,
        target: &mut BufferSlice<T>,
        target_grid: Grid,
        size: [usize; N],
    ) -> Result<()> {
        let mut size = crate::work_size::padded(size, 1);
        if size.contains(&0) {
            return self.submit_nothing();
        }
        let (from, to) =
            (Side::of(source, source_grid, size)?, Side::of(target, target_grid, size)?);
        // Within one buffer, OpenCL takes only equal pitches.
        if Arc::ptr_eq(&from.view.allocation, &to.view.allocation) && from.pitch != to.pitch {
            // SAFETY: the first copy writes all of it.
            let mut packed = unsafe { self.uninit(size.iter().product())? };
            let grid = Grid::planes_of(size[0], size[1]);
            self.copy_rect(source, source_grid, &mut packed, grid, size)?;
            return self.copy_rect(&packed, grid, target, target_grid, size);
        }
        size[0] *= size_of::<T>();
        let accesses = [from.view.access(Mode::Read), to.view.access(to.write_mode(size))];
        let (source, target) = (from.view.allocation.object()?, to.view.allocation.object()?);
        let origins = [&from, &to].map(|side| Placement::origin(side.view.offset, side.pitch));
        // SAFETY: the box lies within both buffers, and each array has three entries.
        self.submit(Label::Memory("copy", size.iter().product()), &accesses, &mut |s| unsafe {
            enqueue!(
                s,
                clEnqueueCopyBufferRect(
                    source.as_raw(),
                    target.as_raw(),
                    origins[0].as_ptr(),
                    origins[1].as_ptr(),
                    size.as_ptr(),
                    from.pitch[0],
                    from.pitch[1],
                    to.pitch[0],
                    to.pitch[1]
                )
            )
        })
    }
}
