//! Rectangle and image transfers.
#![allow(unsafe_code)]

use std::ptr::null_mut;

use ferrocl::constants::{ChannelOrder, ChannelType};
use ferrocl::prelude::*;
use ocl::enums::{ImageChannelDataType, ImageChannelOrder, MemObjectType};
use opencl3::memory::{CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE, CL_R, CL_UNSIGNED_INT32};
use opencl3::memory::{cl_image_desc, cl_image_format};
use opencl3::types::CL_BLOCKING;

use crate::Result;
use crate::bench::Bench;
use crate::data::{random_words, show_bytes};
use crate::libraries::{Libraries, Library};
use crate::measure::{Entry, transferring};
use crate::table::Table;

/// A rectangle leaves this many elements of each of the buffer's rows untouched.
const MARGIN: usize = 100;

struct Case<'a> {
    libraries: &'a Libraries,
    is_upload: bool,
    data: &'a [u32],
    side: usize,
}

pub fn run(bench: &Bench) -> Result {
    let libraries = &Libraries::open(&bench.queue)?;
    let table = Table::new(bench, "Rectangles and images", [&["ferrocl"], Libraries::PEERS, &[]]);
    for side in bench.sizes(&[100, 900, 3000, 8000], &[900, 3000], 3000) {
        let data = &random_words(side * side);
        let goal = bench.transfer_goal(4 * data.len());
        for (verb, is_upload) in [("write", true), ("read", false)] {
            let case = Case { libraries, is_upload, data, side };
            let name =
                |shape| format!("{verb} {shape} {side} x {side}, {}", show_bytes(4 * data.len()));
            table.row(&name("rectangle"), || case.rectangles(), |times| Some(times.at_least(goal)));
            table.row(&name("image"), || case.images(), |times| Some(times.at_least(goal)));
        }
    }
    Ok(())
}

impl<'a> Case<'a> {
    fn entry<M: 'a>(
        &self,
        library: &'a impl Library,
        memory: M,
        write: impl Fn(&mut M, &[u32]) -> Result + 'a,
        read: impl Fn(&M, &mut [u32]) -> Result + 'a,
    ) -> Result<Entry<'a>> {
        let write = move |memory: &mut M, host: &[u32]| write(memory, host).and(library.finish());
        transferring(self.is_upload, (self.data, self.data.to_vec()), memory, write, read)
    }

    fn rectangles(&self) -> Result<Vec<Entry<'a>>> {
        let (Libraries { explicit, ocl, opencl3 }, side) = (self.libraries, self.side);
        let (len, size) = ((side + MARGIN) * side, [side, side]);
        let (grid, packed) = (Grid::rows_of(side + MARGIN), Grid::rows_of(side));
        let ours = self.entry(
            explicit,
            explicit.allocate(len)?,
            move |buffer, host| Ok(explicit.0.write_rect(buffer, grid, host, packed, size)?),
            move |buffer, host| Ok(explicit.0.read_rect(buffer, grid, host, packed, size)?),
        )?;

        let (zero, pitch, row) = ([0; 3], 4 * (side + MARGIN), 4 * side);
        let region = [side, side, 1];
        let with_ocl = self.entry(
            ocl,
            ocl.allocate(len)?,
            move |buffer, host| {
                Ok(buffer.write(host).rect(zero, zero, region, pitch, 0, row, 0).enq()?)
            },
            move |buffer, host| {
                Ok(buffer.read(host).rect(zero, zero, region, pitch, 0, row, 0).enq()?)
            },
        )?;

        let (queue, region) = (&opencl3.queue, [row, side, 1]);
        macro_rules! rectangle {
            ($enqueue:ident, $buffer:expr, $host:expr) => {{
                let (zero, region, host) = (zero.as_ptr(), region.as_ptr(), $host.cast());
                // SAFETY: the call blocks, and the region fits the buffer and the slice.
                unsafe {
                    queue.$enqueue(
                        $buffer,
                        CL_BLOCKING,
                        zero,
                        zero,
                        region,
                        pitch,
                        0,
                        row,
                        0,
                        host,
                        &[],
                    )
                }?;
                Ok(())
            }};
        }
        let with_opencl3 = self.entry(
            opencl3,
            opencl3.allocate(len)?,
            move |buffer, host| {
                rectangle!(enqueue_write_buffer_rect, buffer, host.as_ptr().cast_mut())
            },
            move |buffer, host| rectangle!(enqueue_read_buffer_rect, buffer, host.as_mut_ptr()),
        )?;
        Ok(vec![ours, with_ocl, with_opencl3])
    }

    fn images(&self) -> Result<Vec<Entry<'a>>> {
        let (Libraries { explicit, ocl, opencl3 }, side) = (self.libraries, self.side);
        let format = Format::<u32>::new(ChannelOrder::R, ChannelType::UnsignedInt32)?;
        let ours = self.entry(
            explicit,
            explicit.0.image_zeros(Shape::D2([side, side]), format)?,
            |image, host| Ok(explicit.0.write_image(image, .., host)?),
            |image, host| Ok(explicit.0.read_image(image, .., host)?),
        )?;

        let image = ocl::Image::<u32>::builder()
            .channel_order(ImageChannelOrder::R)
            .channel_data_type(ImageChannelDataType::UnsignedInt32)
            .image_type(MemObjectType::Image2d)
            .dims([side, side])
            .queue(ocl.queue.clone())
            .build()?;
        let with_ocl = self.entry(
            ocl,
            image,
            |image, host| Ok(image.write(host).enq()?),
            |image, host| Ok(image.read(host).enq()?),
        )?;

        let format = cl_image_format {
            image_channel_order: CL_R,
            image_channel_data_type: CL_UNSIGNED_INT32,
        };
        // SAFETY: zero is the default of each field, and there is no host pointer.
        let image = unsafe {
            let (image_type, image_width, image_height) = (CL_MEM_OBJECT_IMAGE2D, side, side);
            let shape =
                cl_image_desc { image_type, image_width, image_height, ..std::mem::zeroed() };
            opencl3::memory::Image::create(
                &opencl3.context,
                CL_MEM_READ_WRITE,
                &format,
                &shape,
                null_mut(),
            )
        }?;
        let (queue, zero, region) = (&opencl3.queue, [0; 3], [side, side, 1]);
        let with_opencl3 = self.entry(
            opencl3,
            image,
            move |image, host| {
                let (zero, region, host) =
                    (zero.as_ptr(), region.as_ptr(), host.as_ptr().cast_mut().cast());
                // SAFETY: the call blocks, and the slice has an element for each pixel.
                unsafe {
                    queue.enqueue_write_image(image, CL_BLOCKING, zero, region, 0, 0, host, &[])
                }?;
                Ok(())
            },
            move |image, host| {
                let (zero, region, host) =
                    (zero.as_ptr(), region.as_ptr(), host.as_mut_ptr().cast());
                // SAFETY: the call blocks, and the slice has an element for each pixel.
                unsafe {
                    queue.enqueue_read_image(image, CL_BLOCKING, zero, region, 0, 0, host, &[])
                }?;
                Ok(())
            },
        )?;
        Ok(vec![ours, with_ocl, with_opencl3])
    }
}
