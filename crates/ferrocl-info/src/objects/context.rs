//! Contexts and their queues.
#![allow(unsafe_code)]

use crate::constants::{MemFlags, MemObjectType};
use crate::queries::execution::{CONTEXT, QUEUE};
use crate::source::counted_list;
use crate::{ContextHandle, ImageFormat, QueueHandle, Report, Result};

impl ContextHandle {
    /// The formats that images of this type and access may have. Unknown ones are kept.
    #[doc(alias = "clGetSupportedImageFormats")]
    pub fn supported_image_formats(
        &self,
        flags: MemFlags,
        image_type: MemObjectType,
    ) -> Result<Vec<ImageFormat>> {
        super::memory::expect_type(image_type, image_type.is_image(), "an image")?;
        let (context, flags, image_type) = (self.as_raw(), flags.bits(), image_type.code());
        // SAFETY: the context is live, and `counted_list` passes room for `len` formats.
        let formats = counted_list(|len, formats, count| unsafe {
            call!(
                self.platform(),
                clGetSupportedImageFormats(context, flags, image_type, len, formats, count)
            )
        })?;
        Ok(formats.into_iter().map(ImageFormat::from).collect())
    }

    /// The answers to all its queries.
    pub fn report(&self) -> Report {
        Report::of(self.subject(), CONTEXT)
    }
}

impl QueueHandle {
    /// The answers to all its queries.
    pub fn report(&self) -> Report {
        Report::of(self.subject(), QUEUE)
    }
}
