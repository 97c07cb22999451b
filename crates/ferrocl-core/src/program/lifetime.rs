//! Programs that other code made, the end of a program's life, and unloading the compiler.
#![allow(unsafe_code)]

use ferrocl_info::constants::{BuildStatus, ErrorCode, Version};
use ferrocl_info::sys::cl_program;
use ferrocl_info::{Platform, ProgramHandle, call};
use parking_lot::Mutex;

use super::target::Target;
use super::{Built, Program};
use crate::error::Attempt;
use crate::threads::callback;
use crate::{Context, Error, Result};

impl Program {
    /// Wraps a built program that other code made, adding a reference to it.
    /// [`ProgramHandle::as_raw`] is the way out.
    ///
    /// # Safety
    ///
    /// `raw` must be a live program of `context`'s platform, and nothing may build it again.
    pub unsafe fn from_raw(context: &Context, raw: cl_program) -> Result<Self> {
        // SAFETY: the caller vouches for `raw`.
        let handle = unsafe { ProgramHandle::retain_raw(context.platform(), raw)? };
        if handle.context()? != **context {
            return Err(Error::misuse(
                ErrorCode::InvalidContext,
                "the program is of another context",
            ));
        }
        let mut devices = context.devices().to_vec();
        devices.retain(|device| matches!(handle.build_status(device), Ok(BuildStatus::Success)));
        if devices.is_empty() {
            let message = "the program is not built for any device of the context";
            return Err(Error::misuse(ErrorCode::InvalidProgramExecutable, message));
        }
        Ok(Built::inspect(handle, Target::new(context, Some(&devices))?)?.share())
    }

    /// Runs `action` on the library's callback thread once the program and its kernels are gone.
    ///
    /// Only OpenCL 2.2 must be able to report when the driver frees a program. On other platforms
    /// it runs when the last `Program` and `Kernel` are dropped, even if launches are pending.
    #[doc(alias = "clSetProgramReleaseCallback")]
    pub fn on_release(&self, action: impl FnOnce() + Send + 'static) -> Result<()> {
        let (platform, raw) = (self.platform(), self.as_raw());
        if !(Version::V2_2..Version::V3_0).contains(&platform.api_version()) {
            self.0.on_release.0.lock().push(Box::new(action));
            return Ok(());
        }
        // SAFETY: a driver calls a release callback once, and not if it refuses it.
        unsafe {
            callback::register_once(action, |notify, data| {
                call!(platform, clSetProgramReleaseCallback(raw, notify, data))
            })
        }
        .attempting(|| "set the program's release callback".into())
    }
}

#[derive(Default)]
pub(super) struct ReleaseActions(Mutex<Vec<Box<dyn FnOnce() + Send>>>);

impl Drop for ReleaseActions {
    fn drop(&mut self) {
        // The last one first, as a driver calls them.
        self.0.get_mut().drain(..).rev().for_each(callback::defer);
    }
}

/// Tells `platform` that it may free its compiler's memory. A later build loads it again.
#[doc(alias = "clUnloadPlatformCompiler", alias = "clUnloadCompiler")]
pub fn unload_compiler(platform: Platform) -> Result<()> {
    // SAFETY: both are hints, which take nothing but the platform.
    unsafe {
        if platform.api_version() >= Version::V1_2 {
            call!(platform, clUnloadPlatformCompiler(platform.as_raw()))
        } else {
            call!(platform, clUnloadCompiler())
        }
    }
    .attempting(|| "unload the compiler".into())
}
