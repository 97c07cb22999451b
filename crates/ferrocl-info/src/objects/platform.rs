//! A platform, and the checks before each call to its driver.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::fmt;
use std::hash::{Hash, Hasher};

use crate::constants::{ContextInfo, DeviceInfo, DeviceType, ErrorCode};
use crate::driver::ProfilingUnit;
use crate::enumeration::PlatformData;
use crate::queries::{platform::PLATFORM, query};
use crate::source::{Source, Subject, counted_list};
use crate::sys::{Api, Extension, Function, cl_context, cl_device_id, cl_platform_id};
use crate::{Device, Driver, DriverGuard, Error, Report, Result, Version, platforms};

/// One vendor's OpenCL driver, from [`platforms`].
#[doc(alias = "cl_platform_id", alias = "clGetPlatformInfo")]
#[derive(Clone, Copy)]
pub struct Platform(pub(crate) &'static PlatformData);

impl Platform {
    /// Its devices, but for custom ones. A platform may have none.
    pub fn devices(&self) -> Result<Vec<Device>> {
        self.devices_of(DeviceType::ALL)
    }

    /// Its devices of any of these types.
    #[doc(alias = "clGetDeviceIDs")]
    pub fn devices_of(&self, types: DeviceType) -> Result<Vec<Device>> {
        // SAFETY: these are root devices of this platform, which are never freed.
        let adopt = |raw| unsafe { Device::from_raw(*self, raw) };
        Ok(self.device_ids(types)?.into_iter().map(adopt).collect())
    }

    pub(crate) fn device_ids(&self, types: DeviceType) -> Result<Vec<cl_device_id>> {
        if types.is_empty() {
            return Ok(Vec::new());
        }
        // SAFETY: the platform is valid, and `counted_list` passes room for `len` ids.
        let ids = counted_list(|len, ids, count| unsafe {
            call!(self, clGetDeviceIDs(self.as_raw(), types.bits(), len, ids, count))
        });
        match ids {
            Err(error) if error.code() == Some(ErrorCode::DeviceNotFound) => Ok(Vec::new()),
            ids => ids,
        }
    }

    /// Whether the device needs no reference counting. Before OpenCL 1.2 none has any.
    pub(crate) fn has_root_device(&self, device: cl_device_id) -> bool {
        let is_listed = |roots: &Vec<usize>| roots.contains(&device.addr());
        self.0.roots.get().is_some_and(is_listed) || self.api_version() < Version::V1_2
    }

    /// Whether a handle to this device is dropped without a release.
    pub(crate) fn keeps_device(&self, device: cl_device_id) -> bool {
        self.driver().frees_sub_devices_in_use() || self.has_root_device(device)
    }

    /// The OpenCL version that decides which functions may be called. It makes no driver call.
    pub fn api_version(&self) -> Version {
        self.0.version
    }

    /// Whether it is older than OpenCL 2.0.
    #[doc(alias = "legacy?")]
    pub fn is_legacy(&self) -> bool {
        self.api_version() < Version::V2_0
    }

    /// Which implementation of OpenCL it is. It makes no driver call.
    pub fn driver(&self) -> Driver {
        self.0.driver
    }

    /// Whether threads can call this driver at the same time. If not, each call holds a lock, and
    /// one that blocks holds up every other thread's calls.
    pub fn is_thread_safe(&self) -> bool {
        self.driver().is_thread_safe()
    }

    pub(crate) fn profiling_unit(&self) -> ProfilingUnit {
        self.0.profiling_unit.get().copied().unwrap_or_default()
    }

    /// The answers to all its queries.
    pub fn report(&self) -> Report {
        Report::of(self.subject(), PLATFORM)
    }

    /// The C handle, which is valid for the life of the process.
    pub fn as_raw(&self) -> cl_platform_id {
        self.0.raw
    }

    /// The platform with this C handle; an error if the loader does not list it.
    pub fn from_raw(raw: cl_platform_id) -> Result<Self> {
        platforms()?.into_iter().find(|platform| platform.as_raw() == raw).ok_or_else(|| {
            let reason = format!("the platform {raw:p} is not one that the OpenCL library lists");
            Error::misuse(ErrorCode::InvalidPlatform, reason)
        })
    }

    /// The platform of a device from other code.
    ///
    /// # Safety
    ///
    /// `device` is a live device of the OpenCL library that this process uses.
    pub unsafe fn of_device(device: cl_device_id) -> Result<Self> {
        let platform = Self::any()?;
        let source =
            Source { platform, subject: Subject::Object(&platform.api().clGetDeviceInfo, device) };
        Self::from_raw(source.fixed(query!(DeviceInfo::Platform, "CL_DEVICE_PLATFORM"))?)
    }

    /// The platform of a context from other code.
    ///
    /// # Safety
    ///
    /// `context` is a live context of the OpenCL library that this process uses.
    pub unsafe fn of_context(context: cl_context) -> Result<Self> {
        let platform = Self::any()?;
        let source = Source {
            platform,
            subject: Subject::Object(&platform.api().clGetContextInfo, context),
        };
        match source.list::<*mut c_void>(query!(ContextInfo::Devices, "CL_CONTEXT_DEVICES"))?[..] {
            // SAFETY: the live context keeps its devices alive.
            [device, ..] => unsafe { Self::of_device(device) },
            [] => Err(Error::misuse(ErrorCode::InvalidContext, "the context has no device")),
        }
    }

    /// A platform through which to ask about an object of unknown origin. The loader finds the
    /// driver from the object, so all that matters is to take the lock if some driver needs it.
    fn any() -> Result<Self> {
        let platform = platforms()?.into_iter().min_by_key(Self::is_thread_safe);
        platform
            .ok_or_else(|| Error::misuse(ErrorCode::InvalidPlatform, "there is no OpenCL platform"))
    }

    /// Looks up this platform's functions of an extension, for [`call!`] and its kin.
    ///
    /// Keep the table rather than asking again, and check that the device has the extension.
    ///
    /// ```
    /// use ferrocl_info::sys::{CommandBufferApi, Extension};
    ///
    /// let device = ferrocl_info::default_device()?;
    /// if device.has_extension(CommandBufferApi::NAME) {
    ///     let table: CommandBufferApi = device.platform().extension();
    ///     assert!(table.clCreateCommandBufferKHR.is_present());
    /// }
    /// # Ok::<(), ferrocl_info::Error>(())
    /// ```
    pub fn extension<T: Extension>(&self) -> T {
        let _guard = self.lock();
        // SAFETY: the library listed this platform, which told its version.
        unsafe { T::load(self.api(), self.as_raw(), self.api_version()) }
    }

    /// The library's core functions.
    pub fn api(&self) -> &'static Api {
        self.0.api
    }

    /// Checks that `function` may be called on this platform, and locks a driver that is not
    /// thread-safe. [`invoke!`] is this followed by the call.
    #[doc(hidden)]
    #[inline]
    pub fn enter<F: Copy>(&self, function: &Function<F>) -> Result<(F, DriverGuard)> {
        if function.since() > self.api_version() {
            return Err(self.too_old(function.name(), function.since()));
        }
        let pointer = function.get()?;
        match self.lock() {
            Some(guard) => Ok((pointer, guard)),
            None => Err(Error::ThreadExiting { function: function.name() }),
        }
    }

    /// Locks a driver that is not thread-safe; `None` if this thread may no longer call it.
    #[inline]
    pub(crate) fn lock(&self) -> Option<DriverGuard> {
        if self.is_thread_safe() { Some(DriverGuard::UNLOCKED) } else { DriverGuard::lock() }
    }

    #[cold]
    pub(crate) fn too_old(&self, function: &'static str, needed: Version) -> Error {
        Error::TooOld { function, needed, found: self.api_version() }
    }

    pub(crate) fn subject(&self) -> Result<Source<'_>> {
        Ok(Source { platform: *self, subject: Subject::Platform })
    }
}

impl PartialEq for Platform {
    fn eq(&self, other: &Self) -> bool {
        self.as_raw() == other.as_raw()
    }
}

impl Eq for Platform {}

impl Hash for Platform {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_raw().hash(state);
    }
}

impl fmt::Debug for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Platform({:p}, OpenCL {})", self.as_raw(), self.api_version())
    }
}
