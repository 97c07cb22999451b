//! Creating contexts, and their callbacks.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::fmt;
use std::ptr::without_provenance_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ferrocl_info::constants::{ContextProperty, DeviceType, ErrorCode};
use ferrocl_info::sys::{cl_context, cl_context_properties};
use ferrocl_info::{ContextHandle, Device, Platform, Version, call, create};
use parking_lot::Mutex;

use super::{Context, registry};
use crate::error::{Attempt, device_name};
use crate::threads::callback;
use crate::{Error, Result};

type Handler = Arc<dyn Fn(&str) + Send + Sync>;

/// Describes a context before it is made.
///
/// ```
/// use ferrocl_core::{Context, constants::DeviceType};
///
/// let context = Context::builder()
///     .device_type(DeviceType::CPU | DeviceType::GPU)
///     .on_error(|message| eprintln!("driver: {message}"))
///     .build()?;
/// assert!(!context.devices().is_empty());
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct ContextBuilder {
    devices: Choice,
    platform: Option<Platform>,
    properties: Vec<cl_context_properties>,
    on_error: Option<Handler>,
}

#[derive(Debug, Default)]
enum Choice {
    #[default]
    Best,
    Listed(Vec<Device>),
    OfType(DeviceType),
}

impl fmt::Debug for ContextBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ContextBuilder")
            .field("devices", &self.devices)
            .field("platform", &self.platform)
            .finish_non_exhaustive()
    }
}

impl ContextBuilder {
    /// Uses these devices. Without this or a type, the context gets the best device.
    pub fn devices(self, devices: &[Device]) -> Self {
        Self { devices: Choice::Listed(devices.to_vec()), ..self }
    }

    /// Uses every device of this type on one platform: the given one, or else one that has such a
    /// device, the default device's if it does.
    #[doc(alias = "clCreateContextFromType")]
    pub fn device_type(self, device_type: DeviceType) -> Self {
        Self { devices: Choice::OfType(device_type), ..self }
    }

    /// Looks for devices on this platform only.
    pub fn platform(self, platform: Platform) -> Self {
        Self { platform: Some(platform), ..self }
    }

    /// States that the program itself synchronises OpenCL with a graphics API.
    #[doc(alias = "CL_CONTEXT_INTEROP_USER_SYNC")]
    pub fn interop_user_sync(mut self, by_user: bool) -> Self {
        let name = ContextProperty::InteropUserSync.code() as cl_context_properties;
        self.properties.extend([name, by_user.into()]);
        self
    }

    /// Adds an extension's property, such as an OpenGL context to share with.
    ///
    /// # Safety
    ///
    /// The platform supports `name`, and a `value` that is a handle outlives the context.
    pub unsafe fn property(mut self, name: isize, value: isize) -> Self {
        self.properties.extend([name, value]);
        self
    }

    /// Calls `handler`, on a thread of the library's, with each error that the driver describes.
    pub fn on_error(self, handler: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_error: Some(Arc::new(handler)), ..self }
    }

    /// Creates the context.
    #[doc(alias = "clCreateContext")]
    pub fn build(self) -> Result<Context> {
        let devices = self.choose_devices()?;
        let platform = devices[0].platform();
        let mut properties =
            vec![ContextProperty::Platform.code() as _, platform.as_raw() as cl_context_properties];
        properties.extend(self.properties.into_iter().chain([0]));
        let on_error = self.on_error.map(ErrorCallback::register);
        let notify = on_error.as_ref().map(|_| ErrorCallback::deliver as _);
        let token = without_provenance_mut(on_error.as_ref().map_or(0, |callback| callback.0));
        let raw: Vec<_> = devices.iter().map(Device::as_raw).collect();
        let (list, count) = (properties.as_ptr(), raw.len() as u32);
        // SAFETY: the properties end in 0, `devices` keeps the raw devices alive, and the callback's
        // data is a number, never followed as a pointer. The new reference is ours to adopt.
        let handle = unsafe {
            match self.devices {
                Choice::OfType(kind) => {
                    create!(platform, clCreateContextFromType(list, kind.bits(), notify, token))
                }
                _ => create!(platform, clCreateContext(list, count, raw.as_ptr(), notify, token)),
            }
            .map(|raw| ContextHandle::from_raw(platform, raw))
        };
        let action = || format!("create a context on `{}`", device_name(&devices[0]));
        let handle = handle.attempting(action)?;
        // PoCL lists a sub-device's parent instead of it, so the driver is asked only if it chose.
        let devices =
            if let Choice::OfType(_) = self.devices { handle.devices()? } else { devices };
        Context::wrap(handle, devices, on_error)
    }

    /// At least one device, all distinct and of one platform.
    fn choose_devices(&self) -> Result<Vec<Device>> {
        match &self.devices {
            Choice::Best => Ok(vec![match self.platform {
                Some(platform) => platform.best_device()?,
                None => ferrocl_info::default_device()?,
            }]),
            Choice::OfType(kind) => {
                let mut candidates = match self.platform {
                    Some(platform) => platform.devices()?,
                    None => {
                        [vec![ferrocl_info::default_device()?], ferrocl_info::devices()?].concat()
                    }
                };
                let any = kind.contains(DeviceType::DEFAULT);
                candidates.retain(|d| any || d.device_type().is_ok_and(|t| t.intersects(*kind)));
                candidates.truncate(1);
                if candidates.is_empty() {
                    let message = format!("no device is of type {kind}; `ferrocl info` lists them");
                    return Err(Error::misuse(ErrorCode::DeviceNotFound, message));
                }
                Ok(candidates)
            }
            Choice::Listed(listed) => {
                let first =
                    listed.first().ok_or_else(|| Error::invalid("a context needs a device"))?;
                let platform = self.platform.unwrap_or(first.platform());
                let mut devices = Vec::new();
                for device in listed {
                    if device.platform() != platform {
                        let name = device_name(device);
                        let message = format!("`{name}` is of another platform than the context");
                        return Err(Error::misuse(ErrorCode::InvalidDevice, message));
                    }
                    if !devices.contains(device) {
                        devices.push(device.clone());
                    }
                }
                Ok(devices)
            }
        }
    }
}

/// A registered error handler. The driver holds only its number, so a late call finds nothing
/// rather than freed memory.
pub(super) struct ErrorCallback(usize);

static HANDLERS: Mutex<BTreeMap<usize, Handler>> = Mutex::new(BTreeMap::new());

impl ErrorCallback {
    fn register(handler: Handler) -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        HANDLERS.lock().insert(number, handler);
        Self(number)
    }

    extern "system" fn deliver(
        text: *const c_char,
        private: *const c_void,
        _: usize,
        data: *mut c_void,
    ) {
        // Oclgrind passes our number in place of its private data.
        let data = if data.is_null() { private } else { data };
        let handler = HANDLERS.lock().get(&data.addr()).cloned();
        if let Some(handler) = handler.filter(|_| !text.is_null()) {
            // SAFETY: the driver passes a C string that lasts for this call.
            let message = unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned();
            callback::defer(move || handler(&message));
        }
    }
}

impl Drop for ErrorCallback {
    fn drop(&mut self) {
        let handler = HANDLERS.lock().remove(&self.0);
        drop(handler);
    }
}

impl Context {
    /// Shares a context that other code made, adding a reference to it.
    ///
    /// # Safety
    ///
    /// `raw` is a valid context of `platform`.
    pub unsafe fn from_raw(platform: Platform, raw: cl_context) -> Result<Self> {
        if let Some(shared) =
            registry::all().into_iter().find(|shared| shared.handle.as_raw() == raw)
        {
            return Ok(Self::owning(shared));
        }
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { ContextHandle::retain_raw(platform, raw)? };
        let devices = handle.devices()?;
        Self::wrap(handle, devices, None)
    }

    /// Calls `action`, on a thread of the library's, once the driver has destroyed the context.
    #[doc(alias = "clSetContextDestructorCallback")]
    pub fn on_destroy(&self, action: impl FnOnce() + Send + 'static) -> Result<()> {
        let platform = self.platform();
        let feature = "context destructor callbacks (OpenCL 3.0)";
        self.require(feature, |_| Ok(platform.api_version() >= Version::V3_0))?;
        // SAFETY: the context is alive, and the driver calls a destructor callback once.
        unsafe {
            callback::register_once(action, |notify, data| {
                call!(platform, clSetContextDestructorCallback(self.as_raw(), notify, data))
            })
        }
        .attempting(|| "register a context's destructor callback".into())
    }
}
