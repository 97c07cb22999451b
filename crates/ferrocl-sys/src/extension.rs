//! Looks extension functions up for one platform: each driver has its own.
#![allow(unsafe_code)]

use std::ffi::{CString, c_void};
use std::ptr::null_mut;

use crate::constants::Version;
use crate::*;

impl Api {
    /// The address of one platform's extension function, or null.
    ///
    /// Before OpenCL 1.2 a platform cannot be named, so there the library is asked instead.
    ///
    /// # Safety
    ///
    /// `platform` is a platform of this library, and `version` is its OpenCL version.
    #[doc(alias = "clGetExtensionFunctionAddressForPlatform")]
    #[doc(alias = "clGetExtensionFunctionAddress")]
    pub unsafe fn extension_address(
        &self,
        platform: cl_platform_id,
        version: Version,
        name: &str,
    ) -> *mut c_void {
        let Ok(name) = CString::new(name) else { return null_mut() };
        let per_platform = &self.clGetExtensionFunctionAddressForPlatform;
        match (per_platform.get(), self.clGetExtensionFunctionAddress.get()) {
            // SAFETY: the caller vouches for the platform, whose version has this function.
            (Ok(find), _) if version >= per_platform.since() => unsafe {
                find(platform, name.as_ptr())
            },
            // SAFETY: the name ends in a NUL.
            (_, Ok(find)) => unsafe { find(name.as_ptr()) },
            _ => null_mut(),
        }
    }
}

/// The function table of an extension.
pub trait Extension: Sized {
    /// The name under which a device lists the extension.
    const NAME: &'static str;

    /// Looks the functions up for one platform. Those that it lacks are errors when used.
    ///
    /// # Safety
    ///
    /// As for [`Api::extension_address`].
    unsafe fn load(api: &Api, platform: cl_platform_id, version: Version) -> Self;
}

macro_rules! extensions {
    ($($Table:ident = $name:literal $(, else $fallback:path)?;)+) => {$(
        impl Extension for $Table {
            const NAME: &'static str = $name;

            unsafe fn load(api: &Api, platform: cl_platform_id, version: Version) -> Self {
                Self::resolve(&|name| {
                    // SAFETY: the caller vouches for the platform and its version.
                    let address = unsafe { api.extension_address(platform, version, name) };
                    $(if address.is_null() {
                        return $fallback(name);
                    })?
                    address
                })
            }
        }
    )+};
}

extensions! {
    CommandBufferApi = "cl_khr_command_buffer";
    RecordApi = "cl_khr_command_buffer";
    LegacyRecordApi = "cl_khr_command_buffer";
    GlSharingApi = "cl_khr_gl_sharing", else library::export;
    ExternalMemoryApi = "cl_khr_external_memory";
    SemaphoreApi = "cl_khr_semaphore";
    IlProgramApi = "cl_khr_il_program";
    SubGroupsApi = "cl_khr_subgroups";
    SuggestedLocalWorkSizeApi = "cl_khr_suggested_local_work_size";
}
