//! Sharing OpenGL's buffers, textures and renderbuffers: `cl_khr_gl_sharing`.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;

use ferrocl_info::constants::{ContextProperty, ErrorCode, GlContextInfo, MemFlags, MemObjectType};
use ferrocl_info::sys::{Extension, GlSharingApi, cl_context_properties, cl_device_id, cl_mem};
use ferrocl_info::{Device, MemHandle, Platform, Version, call, create};

use super::acquire::{Owner, Shared};
use crate::error::Attempt;
use crate::memory::Allocation;
use crate::types::ClType;
use crate::{Buffer, Context, Error, Image, Pixel, Queue, Result};

const GL_TEXTURE_3D: u32 = 0x806f;

/// An OpenGL context, as the raw handles of its window system.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum GlContext {
    /// From EGL.
    Egl {
        /// What `eglGetCurrentDisplay` gives.
        display: *mut c_void,
        /// What `eglGetCurrentContext` gives.
        context: *mut c_void,
    },
    /// From GLX, on X11.
    Glx {
        /// What `glXGetCurrentDisplay` gives.
        display: *mut c_void,
        /// What `glXGetCurrentContext` gives.
        context: *mut c_void,
    },
    /// From WGL, on Windows.
    Wgl {
        /// What `wglGetCurrentDC` gives.
        hdc: *mut c_void,
        /// What `wglGetCurrentContext` gives.
        context: *mut c_void,
    },
}

impl GlContext {
    fn properties(self) -> [[cl_context_properties; 2]; 2] {
        let (system, display, context) = match self {
            Self::Egl { display, context } => (ContextProperty::EglDisplayKhr, display, context),
            Self::Glx { display, context } => (ContextProperty::GlxDisplayKhr, display, context),
            Self::Wgl { hdc, context } => (ContextProperty::WglHdcKhr, hdc, context),
        };
        [(ContextProperty::GlContextKhr, context), (system, display)]
            .map(|(name, handle)| [name.code() as _, handle.expose_provenance() as _])
    }

    /// The one of `devices` that the OpenGL context runs on, if any. All are of `platform`, and can share.
    ///
    /// # Safety
    ///
    /// The handles are valid.
    unsafe fn device_among(self, platform: Platform, devices: &[Device]) -> Option<Device> {
        let mut list = self.properties().concat();
        list.extend([
            ContextProperty::Platform.code() as _,
            platform.as_raw() as cl_context_properties,
            0,
        ]);
        let (api, name) = (
            platform.extension::<GlSharingApi>(),
            GlContextInfo::CurrentDeviceForGlContextKhr.code(),
        );
        let mut raw: cl_device_id = null_mut();
        // SAFETY: the list ends in 0, the caller vouches for its handles, and `raw` has that size.
        let asked = unsafe {
            call!(
                platform,
                api.clGetGLContextInfoKHR(
                    list.as_ptr(),
                    name,
                    size_of::<cl_device_id>(),
                    (&raw mut raw).cast(),
                    null_mut()
                )
            )
        };
        // Another vendor's platform answers with an error.
        devices.iter().find(|device| asked.is_ok() && device.as_raw() == raw).cloned()
    }
}

impl Context {
    /// A context on the device that runs `gl`, which can share its objects.
    ///
    /// # Safety
    ///
    /// The handles are valid, and the OpenGL context outlives this one.
    #[doc(alias("clGetGLContextInfoKHR", "cl_khr_gl_sharing"))]
    pub unsafe fn sharing_with_gl(gl: GlContext) -> Result<Self> {
        let mut problem = "no device has cl_khr_gl_sharing";
        for platform in ferrocl_info::platforms()? {
            let mut devices = platform.devices().unwrap_or_default();
            devices.retain(|device| device.has_extension(GlSharingApi::NAME));
            if devices.is_empty() {
                continue;
            }
            problem = "no device with cl_khr_gl_sharing runs that OpenGL context";
            // SAFETY: the caller vouches for the handles.
            if let Some(device) = unsafe { gl.device_among(platform, &devices) } {
                // SAFETY: the platform has the extension, and the caller vouches for the handles.
                let add = |builder: crate::ContextBuilder, [name, value]: [isize; 2]| unsafe {
                    builder.property(name, value)
                };
                return gl
                    .properties()
                    .into_iter()
                    .fold(Self::builder().devices(&[device]), add)
                    .build();
            }
        }
        Err(Error::misuse(
            ErrorCode::DeviceNotFound,
            format!("cannot share with OpenGL: {problem}"),
        ))
    }
}

impl Queue {
    /// OpenGL's buffer object `name`, as elements of `T`. `access` is `READ_ONLY`, `WRITE_ONLY` or
    /// `READ_WRITE`, for kernels.
    ///
    /// # Safety
    ///
    /// - The context shares with the OpenGL context that has this object, whose bytes are initialised
    ///   before they are read.
    /// - While the result lives, the object is neither deleted nor given new storage, and no other
    ///   `Buffer` or `Image` covers it.
    /// - OpenGL is done with it, as after `glFinish`, at each [`with_acquired`](Self::with_acquired),
    ///   and leaves it alone until that returns.
    #[doc(alias = "clCreateFromGLBuffer")]
    pub unsafe fn import_gl_buffer<T: ClType>(
        &self,
        name: u32,
        access: MemFlags,
    ) -> Result<Shared<Buffer<T>>> {
        let (platform, context) = (self.platform(), self.context().as_raw());
        // SAFETY: the caller vouches for the object, and the handle is new.
        let allocation = unsafe {
            let handle = self.import_gl("buffer", name, access, |api, flags| {
                create!(platform, api.clCreateFromGLBuffer(context, flags, name))
            })?;
            Allocation::from_raw(self, handle.as_raw(), |kind| kind == MemObjectType::Buffer)?
        };
        let len = allocation.size / size_of::<T>();
        Ok(Shared::of_buffer(Buffer::over(Arc::new(allocation), len), Owner::Gl))
    }

    /// One mipmap level of OpenGL's texture `name`, whose pixels must be of type `P`. `target` is
    /// OpenGL's constant, such as `GL_TEXTURE_2D`.
    ///
    /// # Safety
    ///
    /// As for [`import_gl_buffer`](Self::import_gl_buffer). The image is not moved out of `with_acquired`.
    #[doc(alias("clCreateFromGLTexture", "clCreateFromGLTexture2D", "clCreateFromGLTexture3D"))]
    pub unsafe fn import_gl_texture<P: Pixel>(
        &self,
        target: u32,
        level: i32,
        name: u32,
        access: MemFlags,
    ) -> Result<Shared<Image<P>>> {
        let (platform, context) = (self.platform(), self.context().as_raw());
        // SAFETY: the caller vouches for the object, and the handle is new.
        unsafe {
            let handle = self.import_gl("texture", name, access, |api, flags| match target {
                _ if platform.api_version() >= Version::V1_2 => {
                    create!(
                        platform,
                        api.clCreateFromGLTexture(context, flags, target, level, name)
                    )
                }
                GL_TEXTURE_3D => create!(
                    platform,
                    api.clCreateFromGLTexture3D(context, flags, target, level, name)
                ),
                _ => create!(
                    platform,
                    api.clCreateFromGLTexture2D(context, flags, target, level, name)
                ),
            })?;
            Ok(Shared::of_image(Image::from_raw(self, handle.as_raw())?, Owner::Gl))
        }
    }

    /// OpenGL's renderbuffer `name`, whose pixels must be of type `P`.
    ///
    /// # Safety
    ///
    /// As for [`import_gl_texture`](Self::import_gl_texture).
    #[doc(alias = "clCreateFromGLRenderbuffer")]
    pub unsafe fn import_gl_renderbuffer<P: Pixel>(
        &self,
        name: u32,
        access: MemFlags,
    ) -> Result<Shared<Image<P>>> {
        let (platform, context) = (self.platform(), self.context().as_raw());
        // SAFETY: the caller vouches for the object, and the handle is new.
        unsafe {
            let handle = self.import_gl("renderbuffer", name, access, |api, flags| {
                create!(platform, api.clCreateFromGLRenderbuffer(context, flags, name))
            })?;
            Ok(Shared::of_image(Image::from_raw(self, handle.as_raw())?, Owner::Gl))
        }
    }

    /// # Safety
    ///
    /// What `create` returns is a new reference to a memory object.
    unsafe fn import_gl(
        &self,
        what: &str,
        name: u32,
        access: MemFlags,
        create: impl FnOnce(GlSharingApi, u64) -> ferrocl_info::Result<cl_mem>,
    ) -> Result<MemHandle> {
        let extension = GlSharingApi::NAME;
        self.context().require(extension, |device| Ok(device.has_extension(extension)))?;
        if ![MemFlags::READ_ONLY, MemFlags::WRITE_ONLY, MemFlags::READ_WRITE].contains(&access) {
            let allowed = "READ_ONLY, WRITE_ONLY or READ_WRITE";
            return Err(Error::invalid(format!("an OpenGL {what} takes {allowed}, not {access}")));
        }
        let raw = create(self.platform().extension(), access.bits())
            .attempting(|| format!("share OpenGL's {what} {name}"))?;
        // SAFETY: the caller hands the reference over.
        Ok(unsafe { MemHandle::from_raw(self.platform(), raw) })
    }
}
