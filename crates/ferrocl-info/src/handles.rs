//! The reference-counted handles.
//!
//! Invariant: `raw` is a live object of `platform`, which the handle keeps alive as
//! [`counting`](crate::counting) describes.
#![allow(unsafe_code)]

use std::fmt;

use crate::counting::{add_handle, count, remove_handle};
use crate::sys::*;
use crate::{Platform, Result};

macro_rules! handles {
    ($(
        $(#[$meta:meta])*
        $Handle:ident($Raw:ident) $(shown with $shown:ident)?:
            $retain:ident $(unless $uncounted:ident)?, $release:ident $(unless $kept:ident)?;
    )+) => {$(
        $(#[$meta])*
        ///
        /// A clone is one more reference to the same object, and equals the original.
        #[derive(PartialEq, Eq, Hash)]
        pub struct $Handle {
            raw: $Raw,
            platform: Platform,
        }

        // SAFETY: a handle only counts references and queries, which OpenCL makes thread-safe.
        // A lock guards a driver that does not.
        unsafe impl Send for $Handle {}
        // SAFETY: as for `Send`.
        unsafe impl Sync for $Handle {}

        impl $Handle {
            /// Adopts one reference to `raw`, and releases it when dropped. It makes no driver call.
            ///
            /// # Safety
            ///
            /// `raw` is a live object of this kind on `platform`, and the caller owns the reference.
            pub unsafe fn from_raw(platform: Platform, raw: $Raw) -> Self {
                Self { raw, platform }
            }

            /// Makes a handle with a new reference to `raw`; the caller keeps theirs.
            ///
            /// # Safety
            ///
            /// `raw` is a live object of this kind on `platform`.
            pub unsafe fn retain_raw(platform: Platform, raw: $Raw) -> Result<Self> {
                $(if platform.$uncounted(raw) {
                    return Ok(Self { raw, platform });
                })?
                // SAFETY: the caller vouches for the object.
                unsafe { count(platform, &platform.api().$retain, raw)? };
                Ok(Self { raw, platform })
            }

            /// The C handle, which is valid while `self` lives.
            pub fn as_raw(&self) -> $Raw {
                self.raw
            }

            /// The platform that the object belongs to.
            pub fn platform(&self) -> Platform {
                self.platform
            }
        }

        impl Clone for $Handle {
            fn clone(&self) -> Self {
                let Self { raw, platform } = *self;
                $(if platform.$uncounted(raw) {
                    return Self { raw, platform };
                })?
                // SAFETY: `self` keeps the object alive.
                unsafe { add_handle(platform, &platform.api().$retain, raw) };
                Self { raw, platform }
            }
        }

        impl Drop for $Handle {
            fn drop(&mut self) {
                $(if self.platform.$kept(self.raw) {
                    return;
                })?
                // SAFETY: this handle is given up, once.
                unsafe { remove_handle(self.platform, &self.platform.api().$release, self.raw) };
            }
        }

        impl fmt::Debug for $Handle {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({:p}", stringify!($Handle), self.raw)?;
                $(if let Ok(answer) = self.$shown() {
                    write!(f, ", {answer:?}")?;
                })?
                f.write_str(")")
            }
        }
    )+};
}

handles! {
    /// A device or sub-device.
    #[doc(alias = "cl_device_id", alias = "clGetDeviceInfo")]
    #[doc(alias = "clRetainDevice", alias = "clReleaseDevice")]
    Device(cl_device_id) shown with name:
        clRetainDevice unless has_root_device, clReleaseDevice unless keeps_device;

    /// A context, for queries.
    #[doc(alias = "clGetContextInfo", alias = "clRetainContext", alias = "clReleaseContext")]
    ContextHandle(cl_context): clRetainContext, clReleaseContext;

    /// A command queue, for queries.
    #[doc(alias = "clGetCommandQueueInfo")]
    #[doc(alias = "clRetainCommandQueue", alias = "clReleaseCommandQueue")]
    QueueHandle(cl_command_queue): clRetainCommandQueue, clReleaseCommandQueue;

    /// A buffer, image or pipe, for queries.
    #[doc(alias = "clGetMemObjectInfo", alias = "clGetImageInfo", alias = "clGetPipeInfo")]
    #[doc(alias = "clRetainMemObject", alias = "clReleaseMemObject")]
    MemHandle(cl_mem): clRetainMemObject, clReleaseMemObject;

    /// A sampler, for queries.
    #[doc(alias = "clGetSamplerInfo", alias = "clRetainSampler", alias = "clReleaseSampler")]
    SamplerHandle(cl_sampler): clRetainSampler, clReleaseSampler;

    /// A program, for queries.
    #[doc(alias = "clGetProgramInfo", alias = "clGetProgramBuildInfo")]
    #[doc(alias = "clRetainProgram", alias = "clReleaseProgram")]
    ProgramHandle(cl_program): clRetainProgram, clReleaseProgram;

    /// A kernel, for queries.
    #[doc(alias = "clGetKernelInfo", alias = "clGetKernelArgInfo")]
    #[doc(alias = "clGetKernelWorkGroupInfo", alias = "clGetKernelSubGroupInfo")]
    #[doc(alias = "clRetainKernel", alias = "clReleaseKernel")]
    KernelHandle(cl_kernel): clRetainKernel, clReleaseKernel;

    /// An event, for queries.
    #[doc(alias = "clGetEventInfo", alias = "clGetEventProfilingInfo")]
    #[doc(alias = "clRetainEvent", alias = "clReleaseEvent")]
    EventHandle(cl_event): clRetainEvent, clReleaseEvent;
}
