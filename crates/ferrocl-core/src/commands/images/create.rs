//! Making images.

use crate::image::{Format, Image, Pixel, Shape};
use crate::{MemOptions, Queue, Result};

impl Queue {
    /// An image whose bytes are all zero.
    pub fn image_zeros<P: Pixel>(&self, shape: Shape, format: Format<P>) -> Result<Image<P>> {
        self.image_with(shape, format, None, &MemOptions::default())
    }

    /// An image that holds a copy of `pixels`.
    pub fn upload_image<P: Pixel>(
        &self,
        shape: Shape,
        format: Format<P>,
        pixels: &[P],
    ) -> Result<Image<P>> {
        self.image_with(shape, format, Some(pixels), &MemOptions::default())
    }

    /// An image with memory flags or properties, which holds `pixels` or zeros.
    pub fn image_with<P: Pixel>(
        &self,
        shape: Shape,
        format: Format<P>,
        pixels: Option<&[P]>,
        options: &MemOptions,
    ) -> Result<Image<P>> {
        let mut image = Image::allocate(self, shape, format, options)?;
        let bytes = image.view.size;
        let host_may_write = image.view.allocation.check_host_may(true).is_ok();
        match pixels {
            Some(pixels) if host_may_write => self.write_image(&mut image, .., pixels)?,
            Some(pixels) => {
                let bytes = self.upload::<u8>(bytemuck::cast_slice(pixels))?;
                self.copy_buffer_to_image(&bytes, &mut image, ..)?;
            }
            // Not every driver can fill every format, but each can copy bytes.
            None => self.copy_buffer_to_image(&*self.zeros::<u8>(bytes)?, &mut image, ..)?,
        }
        Ok(image)
    }
}
