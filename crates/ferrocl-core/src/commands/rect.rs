//! Reading, writing and copying rectangles and boxes.

#![allow(unsafe_code)]

use std::sync::Arc;

use crate::memory::{BufferSlice, Grid, Placement, View};
use crate::order::{Label, Mode};
use crate::staging::{Place, Transfer, origin_of};
use crate::types::ClType;
use crate::{Queue, Result};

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
        if self.view.size == size.iter().product() { Mode::Overwrite } else { Mode::OrderAsWrite }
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
        // Within one buffer, OpenCL takes only equal pitches, and PoCL finds overlaps where there are none.
        if Arc::ptr_eq(&from.view.allocation, &to.view.allocation) {
            // SAFETY: the first copy writes all of it.
            let mut packed = unsafe { self.uninit(size.iter().product())? };
            let grid = Grid::planes_of(size[0], size[1]);
            let _unchanged = source.hold();
            self.copy_rect(source, source_grid, &mut packed, grid, size)?;
            return self.copy_rect(&packed, grid, target, target_grid, size);
        }
        size[0] *= size_of::<T>();
        let accesses = [from.view.access(Mode::Read), to.view.access(to.write_mode(size))];
        let (source, target) = (from.view.allocation.object()?, to.view.allocation.object()?);
        let origins = [&from, &to].map(|side| origin_of(side.view.offset, side.pitch));
        // SAFETY: the box lies within both buffers, and each array has three entries.
        self.submit(Label::Memory("copy", size.iter().product()), &accesses, &mut |with| unsafe {
            enqueue!(
                with,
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
