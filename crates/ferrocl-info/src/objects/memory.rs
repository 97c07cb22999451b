//! Memory objects and samplers.
#![allow(unsafe_code)]

use crate::constants::{ErrorCode, MemObjectType, SamplerInfo};
use crate::queries::memory::{IMAGE, MEMORY, PIPE, SAMPLER};
use crate::queries::query;
use crate::source::Source;
use crate::{ContextHandle, Error, MemHandle, Report, Result, SamplerHandle};

/// Some drivers take any memory object for the kind that the function is for.
pub(super) fn expect_type(found: MemObjectType, fits: bool, wanted: &str) -> Result<()> {
    if fits {
        return Ok(());
    }
    Err(Error::misuse(
        ErrorCode::InvalidMemObject,
        format!("this query is for {wanted}, not for a {found}"),
    ))
}

impl MemHandle {
    /// The answers to all its queries, with those of an image or pipe if it is one.
    pub fn report(&self) -> Report {
        let report = Report::of(self.subject(), MEMORY);
        match self.mem_type() {
            Ok(MemObjectType::Pipe) => report.with(self.pipe(), PIPE),
            Ok(found) if found.is_image() => report.with(self.image(), IMAGE),
            _ => report,
        }
    }

    pub(crate) fn image(&self) -> Result<Source<'_>> {
        let found = self.mem_type()?;
        expect_type(found, found.is_image(), "an image")?;
        self.unchecked_image()
    }

    pub(crate) fn pipe(&self) -> Result<Source<'_>> {
        let found = self.mem_type()?;
        expect_type(found, found == MemObjectType::Pipe, "a pipe")?;
        self.unchecked_pipe()
    }
}

impl SamplerHandle {
    /// The context that it belongs to.
    ///
    /// # Safety
    ///
    /// That context is still alive: on some drivers a sampler does not keep it so.
    #[doc(alias = "CL_SAMPLER_CONTEXT")]
    pub unsafe fn context(&self) -> Result<ContextHandle> {
        self.subject()?.get(query!(SamplerInfo::Context, "CL_SAMPLER_CONTEXT", since V1_0))
    }

    /// The answers to all its queries.
    pub fn report(&self) -> Report {
        Report::of(self.subject(), SAMPLER)
    }
}
