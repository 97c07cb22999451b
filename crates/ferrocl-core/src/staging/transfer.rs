//! What a transfer moves, how to enqueue it, and how to cut it into pieces.

#![allow(unsafe_code)]

use ferrocl_info::call;
use ferrocl_info::sys::cl_mem;

use super::copy::{Stores, copy};
use crate::order::{Enqueue, Label};

/// Where a transfer starts in device memory.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Linear {
        memory: cl_mem,
        offset: usize,
    },
    Shared(*mut u8),
    Rect {
        memory: cl_mem,
        offset: usize,
        pitch: [usize; 2],
    },
    /// The host side of an image is packed.
    Image {
        memory: cl_mem,
        origin: [usize; 3],
        pixel: usize,
    },
}

/// A box of bytes on its way to or from the device.
#[derive(Clone, Copy)]
pub(crate) struct Transfer {
    pub upload: bool,
    pub place: Place,
    /// Bytes in a row, rows in a plane, and planes.
    pub size: [usize; 3],
    /// The box's first byte on the host.
    pub host: *mut u8,
    pub host_pitch: [usize; 2],
    /// The host's side was just allocated, so its pages do not exist yet.
    pub host_is_new: bool,
}

// SAFETY: it only describes memory; each function that follows the pointers is `unsafe`.
unsafe impl Send for Transfer {}
// SAFETY: as above.
unsafe impl Sync for Transfer {}

impl Transfer {
    /// With no gaps on the host.
    pub fn packed(upload: bool, place: Place, size: [usize; 3], host: *mut u8) -> Self {
        Self {
            upload,
            place,
            size,
            host,
            host_pitch: [size[0], size[0] * size[1]],
            host_is_new: false,
        }
    }

    pub fn bytes(&self) -> usize {
        self.size.iter().product()
    }

    pub fn label(&self) -> Label<'static> {
        Label::Memory(self.verb(), self.bytes())
    }

    pub fn staged_label(&self) -> Label<'static> {
        Label::OnHost(self.verb(), self.bytes())
    }

    fn verb(&self) -> &'static str {
        if self.upload { "write" } else { "read" }
    }

    /// # Safety
    ///
    /// The box lies within both sides, and the host's stays lent until the command has ended.
    pub unsafe fn enqueue(&self, with: Enqueue<'_>, blocking: bool) -> ferrocl_info::Result<()> {
        let Enqueue { platform, queue, count, list, event, .. } = with;
        let (wait, host, size) = (u32::from(blocking), self.host.cast(), self.size);
        // A read and a write take the same arguments.
        macro_rules! either {
            ($write:ident, $read:ident, $memory:expr, $($rest:expr),+) => {
                match self.upload {
                    true => call!(platform, $write(queue, $memory, wait, $($rest),+, host, count, list, event)),
                    false => call!(platform, $read(queue, $memory, wait, $($rest),+, host, count, list, event)),
                }
            };
        }
        // SAFETY: the caller vouches for the ranges, and each array has three entries.
        unsafe {
            match self.place {
                Place::Linear { memory, offset } => {
                    either!(clEnqueueWriteBuffer, clEnqueueReadBuffer, memory, offset, size[0])
                }
                Place::Shared(address) => {
                    let (to, from) =
                        if self.upload { (address.cast(), host) } else { (host, address.cast()) };
                    call!(
                        platform,
                        clEnqueueSVMMemcpy(queue, wait, to, from, size[0], count, list, event)
                    )
                }
                Place::Rect { memory, offset, pitch } => {
                    let (origin, start) = (origin_of(offset, pitch), [0usize; 3]);
                    let [row, plane] = self.host_pitch;
                    either!(
                        clEnqueueWriteBufferRect,
                        clEnqueueReadBufferRect,
                        memory,
                        origin.as_ptr(),
                        start.as_ptr(),
                        size.as_ptr(),
                        pitch[0],
                        pitch[1],
                        row,
                        plane
                    )
                }
                Place::Image { memory, origin, pixel } => {
                    let region = [size[0] / pixel, size[1], size[2]];
                    either!(
                        clEnqueueWriteImage,
                        clEnqueueReadImage,
                        memory,
                        origin.as_ptr(),
                        region.as_ptr(),
                        0,
                        0
                    )
                }
            }
        }
    }

    /// Cuts the box into pieces of at most `most` bytes: whole planes, whole rows, or parts of a row.
    pub fn pieces(self, most: usize) -> Pieces {
        let [row, rows, _] = self.size;
        let unit = if let Place::Image { pixel, .. } = self.place { pixel } else { 1 };
        let step = match (most / row, most / (row * rows)) {
            (0, _) => [most / unit * unit, 1, 1],
            (fitting, 0) => [row, fitting, 1],
            (_, fitting) => [row, rows, fitting],
        };
        Pieces {
            whole: self,
            step,
            counts: [0, 1, 2].map(|axis| self.size[axis].div_ceil(step[axis])),
        }
    }

    /// Moves the box between its place on the host and packed bytes at `packed`: there for an upload,
    /// back for a download.
    ///
    /// # Safety
    ///
    /// The host side is lent, and `packed` is as many other bytes that only this call uses.
    pub(super) unsafe fn copy_through(&self, mut packed: *mut u8, stores: Stores) {
        let [mut row, mut rows, planes] = self.size;
        if self.host_pitch[0] == row {
            (row, rows) = (row * rows, 1);
        }
        for plane in 0..planes {
            for index in 0..rows {
                // SAFETY: the row lies within the box on both sides, which do not overlap.
                unsafe {
                    let host =
                        self.host.add(plane * self.host_pitch[1] + index * self.host_pitch[0]);
                    let (from, to) = if self.upload { (host, packed) } else { (packed, host) };
                    copy(from, to, row, stores);
                    packed = packed.add(row);
                }
            }
        }
        stores.finish();
    }
}

/// A byte offset as the column, row and plane that OpenCL wants.
pub(crate) fn origin_of(offset: usize, [row, plane]: [usize; 2]) -> [usize; 3] {
    [offset % row, offset % plane / row, offset / plane]
}

/// A transfer's pieces, by number.
pub(crate) struct Pieces {
    whole: Transfer,
    step: [usize; 3],
    counts: [usize; 3],
}

impl Pieces {
    pub fn len(&self) -> usize {
        self.counts.iter().product()
    }

    /// A piece, and how many of the whole's bytes come before it. None is larger than the first.
    pub fn get(&self, number: usize) -> Option<(Transfer, usize)> {
        let Self { whole, step, counts } = self;
        let index =
            [number % counts[0], number / counts[0] % counts[1], number / counts[0] / counts[1]];
        if index[2] >= counts[2] {
            return None;
        }
        let start = [0, 1, 2].map(|axis| index[axis] * step[axis]);
        let skip = |pitch: [usize; 2]| start[0] + start[1] * pitch[0] + start[2] * pitch[1];
        let place = match whole.place {
            Place::Linear { memory, offset } => Place::Linear { memory, offset: offset + start[0] },
            Place::Shared(address) => Place::Shared(address.wrapping_add(start[0])),
            Place::Rect { memory, offset, pitch } => {
                Place::Rect { memory, offset: offset + skip(pitch), pitch }
            }
            Place::Image { memory, origin: [x, y, z], pixel } => Place::Image {
                memory,
                origin: [x + start[0] / pixel, y + start[1], z + start[2]],
                pixel,
            },
        };
        let size = [0, 1, 2].map(|axis| step[axis].min(whole.size[axis] - start[axis]));
        let host = whole.host.wrapping_add(skip(whole.host_pitch));
        Some((
            Transfer { place, size, host, ..*whole },
            skip([whole.size[0], whole.size[0] * whole.size[1]]),
        ))
    }
}
