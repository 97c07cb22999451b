//! Samplers: how a kernel reads between and beyond an image's pixels.

#![allow(unsafe_code)]

use std::ops::Deref;

use ferrocl_info::constants::{AddressingMode, ErrorCode, FilterMode, SamplerInfo};
use ferrocl_info::sys::cl_sampler;
use ferrocl_info::{SamplerHandle, Version, create};

use crate::error::Attempt;
use crate::{Context, Error, Result};

/// A rule for reading images. Pass `&sampler` for a `sampler_t` parameter.
///
/// ```
/// use ferrocl_core::constants::{AddressingMode, FilterMode};
/// use ferrocl_core::{Sampler, with_default};
///
/// let smooth = with_default(|| Sampler::new(true, AddressingMode::Repeat, FilterMode::Linear))?;
/// assert_eq!(smooth.filter_mode()?, FilterMode::Linear);
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sampler {
    handle: SamplerHandle,
    context: Context,
}

impl Sampler {
    /// A sampler in `context`.
    #[doc(alias("clCreateSampler", "clCreateSamplerWithProperties"))]
    pub fn new_in(
        context: &Context,
        normalized: bool,
        addressing: AddressingMode,
        filter: FilterMode,
    ) -> Result<Self> {
        context.require("images", |device| device.image_support())?;
        if matches!(addressing, AddressingMode::Unknown(_))
            || matches!(filter, FilterMode::Unknown(_))
        {
            return Err(Error::invalid(format!(
                "{addressing} with {filter} is no sampler of OpenCL's"
            )));
        }
        if !normalized
            && matches!(addressing, AddressingMode::Repeat | AddressingMode::MirroredRepeat)
        {
            return Err(Error::invalid(format!("{addressing} needs normalized coordinates")));
        }
        let (platform, raw) = (context.platform(), context.as_raw());
        let (normalized, addressing, filter) =
            (u32::from(normalized), addressing.code(), filter.code());
        let settings = Some([normalized, addressing, filter]);
        let mut known = context.shared().samplers.lock();
        if let Some((_, handle)) = known.iter().find(|(its, _)| *its == settings) {
            return Ok(Self { handle: handle.clone(), context: context.clone() });
        }
        let [first, second, third] =
            [SamplerInfo::NormalizedCoords, SamplerInfo::AddressingMode, SamplerInfo::FilterMode]
                .map(SamplerInfo::code);
        let properties = [first, normalized, second, addressing, third, filter, 0].map(u64::from);
        // SAFETY: the context is alive, the list ends in 0, and the new reference is ours.
        let handle = unsafe {
            match platform.api_version() >= Version::V2_0 {
                true => create!(platform, clCreateSamplerWithProperties(raw, properties.as_ptr())),
                false => create!(platform, clCreateSampler(raw, normalized, addressing, filter)),
            }
            .map(|raw| SamplerHandle::from_raw(platform, raw))
        };
        let handle = handle.attempting(|| "create a sampler".into())?;
        known.push((settings, handle.clone()));
        Ok(Self { handle, context: context.clone() })
    }

    /// Shares a sampler that other code made, adding a reference that lasts as long as `context`.
    ///
    /// # Safety
    ///
    /// `raw` is a valid sampler on the context's platform, and its own context is alive.
    pub unsafe fn from_raw(context: &Context, raw: cl_sampler) -> Result<Self> {
        // SAFETY: the caller vouches for the handle and its context.
        let (own, handle) = unsafe {
            let handle = SamplerHandle::retain_raw(context.platform(), raw)?;
            (handle.context()?, handle)
        };
        if own != **context {
            return Err(Error::misuse(
                ErrorCode::InvalidContext,
                "the raw sampler is of another context",
            ));
        }
        let mut known = context.shared().samplers.lock();
        if known.iter().all(|(_, other)| *other != handle) {
            known.push((None, handle.clone()));
        }
        Ok(Self { handle, context: context.clone() })
    }

    /// The sampler's context.
    #[doc(alias = "CL_SAMPLER_CONTEXT")]
    pub fn context(&self) -> &Context {
        &self.context
    }
}

impl Deref for Sampler {
    type Target = SamplerHandle;

    fn deref(&self) -> &SamplerHandle {
        &self.handle
    }
}
