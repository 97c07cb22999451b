//! Programs from SPIR-V, with specialization constants.
#![allow(unsafe_code)]

use ferrocl_info::constants::{ErrorCode, Version};
use ferrocl_info::sys::IlProgramApi;
use ferrocl_info::{Device, ProgramHandle, call, create};

use super::check::Prober;
use super::source::Options;
use super::target::Target;
use super::{Built, Program};
use crate::error::Attempt;
use crate::types::ClType;
use crate::{Context, Error, Result};

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

/// A SPIR-V module that is yet to be built, from [`Program::spirv`].
#[derive(Clone, Debug)]
#[must_use = "nothing is built until `build` is called"]
pub struct SpirvBuilder<'a> {
    module: &'a [u8],
    constants: Vec<(u32, Vec<u8>)>,
    options: String,
    devices: Option<Vec<Device>>,
}

impl Program {
    /// Starts a program from a SPIR-V module.
    #[doc(alias = "clCreateProgramWithIL")]
    pub fn spirv(module: &[u8]) -> SpirvBuilder<'_> {
        SpirvBuilder { module, constants: Vec::new(), options: String::new(), devices: None }
    }
}

impl SpirvBuilder<'_> {
    /// Sets the specialization constant whose `SpecId` is `id`. A `bool` is set with a `u8`.
    #[doc(alias = "clSetProgramSpecializationConstant")]
    pub fn constant<T: ClType + bytemuck::NoUninit>(mut self, id: u32, value: T) -> Self {
        self.constants.push((id, bytemuck::bytes_of(&value).to_vec()));
        self
    }

    /// Adds build options.
    pub fn option(mut self, options: &str) -> Self {
        self.options.extend([options, " "]);
        self
    }

    /// Builds for these of the context's devices, and not for all.
    pub fn devices(self, devices: &[Device]) -> Self {
        Self { devices: Some(devices.to_vec()), ..self }
    }

    /// Builds in `context`.
    ///
    /// # Safety
    ///
    /// The module must be valid SPIR-V for OpenCL. Only its framing is checked here, and drivers
    /// crash on other faults. SPIR-V's integers have no sign and its types no names, so a launch
    /// must vouch for the arguments' types.
    pub unsafe fn build_in(self, context: &Context) -> Result<Program> {
        let target = Target::new(context, self.devices.as_deref())?;
        let flags = Options::flags_only(&self.options)?;
        let words = words(self.module)?;
        target.require("SPIR-V", |device| Ok(takes_spirv(device)))?;
        if !self.constants.is_empty() {
            let is_new_enough = target.platform().api_version() >= Version::V2_2;
            target.require("specialization constants (OpenCL 2.2)", |_| Ok(is_new_enough))?;
        }
        // SAFETY: the caller vouches for the module, and the devices take SPIR-V.
        let handle = unsafe { create_program(&target, &words)? };
        for (id, value) in &self.constants {
            let (size, start) = (value.len(), value.as_ptr().cast());
            // SAFETY: `size` bytes are readable at `start`.
            unsafe {
                call!(
                    target.platform(),
                    clSetProgramSpecializationConstant(handle.as_raw(), *id, size, start)
                )
            }
            .attempting(|| {
                format!("set specialization constant {id} to a value of {size} bytes")
            })?;
        }
        target.finish(&handle, &target.with_arg_info(&flags), "the SPIR-V module")?;
        Ok(Built { flags, prober: Prober::without_types(), ..Built::inspect(handle, target)? }
            .share())
    }
}

fn takes_spirv(device: &Device) -> bool {
    device.il_version().is_ok_and(|languages| languages.iter().any(|il| il.starts_with("SPIR-V")))
}

/// # Safety
///
/// `words` is a valid module, and the devices take SPIR-V.
unsafe fn create_program(target: &Target, words: &[u32]) -> Result<ProgramHandle> {
    let (platform, context) = (target.platform(), target.context.as_raw());
    let (start, size) = (words.as_ptr().cast(), size_of_val(words));
    // SAFETY: `size` bytes are readable at `start`, and the caller vouches for them.
    unsafe {
        let created = if platform.api_version() >= Version::V2_1 {
            create!(platform, clCreateProgramWithIL(context, start, size))
        } else {
            let extension = platform.extension::<IlProgramApi>();
            create!(platform, extension.clCreateProgramWithILKHR(context, start, size))
        };
        target.adopt(created, "the SPIR-V module")
    }
}

/// The module in the host's byte order and aligned, if its instructions are whole.
pub(super) fn words(module: &[u8]) -> Result<Vec<u32>> {
    let refuse = |why: &str| {
        let message = format!("the {} bytes are no SPIR-V module: {why}", module.len());
        Err(Error::misuse(ErrorCode::InvalidValue, message))
    };
    let (chunks, rest) = module.as_chunks();
    let mut words: Vec<_> = chunks.iter().map(|&chunk| u32::from_ne_bytes(chunk)).collect();
    if words.first() == Some(&MAGIC.swap_bytes()) {
        words.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
    if words.first() != Some(&MAGIC) {
        return refuse("they do not start with its magic number");
    }
    let mut at = HEADER_WORDS;
    while let Some(length @ 1..) = words.get(at).map(|word| (word >> 16) as usize) {
        at += length;
    }
    if at != words.len() || at == HEADER_WORDS || !rest.is_empty() {
        return refuse("an instruction is truncated or damaged");
    }
    Ok(words)
}
