//! Queues that kernels enqueue other kernels to.

#![allow(unsafe_code)]

use std::ops::Deref;

use ferrocl_info::constants::{DeviceEnqueueCapabilities, ErrorCode, QueueInfo, QueueProperties};
use ferrocl_info::sys::cl_command_queue;
use ferrocl_info::{Device, QueueHandle, Version, call};

use crate::error::{Attempt, require, require_version};
use crate::order::create_queue;
use crate::{Context, Error, Result};

/// A queue on the device, for a kernel's `enqueue_kernel`. Pass `&queue` for a `queue_t` parameter.
///
/// ```
/// use ferrocl_core::{Context, DeviceQueue, Error};
///
/// let context = Context::builder().build()?;
/// match DeviceQueue::new_default(&context, &context.devices()[0], None) {
///     Ok(queue) => assert!(queue.size()? > 0),
///     Err(error) => assert!(matches!(error, Error::Unsupported { .. })),
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DeviceQueue {
    handle: QueueHandle,
    context: Context,
}

impl DeviceQueue {
    /// A device queue of `size` bytes, or of the size that the device prefers.
    pub fn new(context: &Context, device: &Device, size: Option<u32>) -> Result<Self> {
        Self::create(context, device, size, QueueProperties::empty())
    }

    /// The queue that a kernel's `get_default_queue()` returns, made if there is none. It serves
    /// for as long as it is kept.
    pub fn new_default(context: &Context, device: &Device, size: Option<u32>) -> Result<Self> {
        Self::create(context, device, size, QueueProperties::ON_DEVICE_DEFAULT)
    }

    /// Shares a device queue that other code made, adding a reference to it.
    ///
    /// # Safety
    ///
    /// `raw` is a valid queue on the context's platform.
    pub unsafe fn from_raw(context: &Context, raw: cl_command_queue) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { QueueHandle::retain_raw(context.platform(), raw)? };
        if handle.context()? != **context
            || !handle.properties()?.contains(QueueProperties::ON_DEVICE)
        {
            let message = "the raw queue is not a device queue of this context";
            return Err(Error::misuse(ErrorCode::InvalidDeviceQueue, message));
        }
        Ok(Self { handle, context: context.clone() })
    }

    fn create(
        context: &Context,
        device: &Device,
        size: Option<u32>,
        default: QueueProperties,
    ) -> Result<Self> {
        context.check_has(device)?;
        require_version(Version::V2_0, "device-side queues", device)?;
        let supported = capabilities(device).contains(DeviceEnqueueCapabilities::SUPPORTED);
        require(supported, "device-side queues", device)?;
        let most = device.queue_on_device_max_size()?;
        let size = size.map_or_else(|| device.queue_on_device_preferred_size(), Ok)?;
        if size == 0 || size > most {
            return Err(Error::invalid(format!(
                "a device queue holds 1 to {most} bytes, not {size}"
            )));
        }
        let properties =
            QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE | QueueProperties::ON_DEVICE | default;
        let size = [QueueInfo::Size.code().into(), size.into()];
        Ok(Self {
            handle: create_queue(context, device, properties, &size)?,
            context: context.clone(),
        })
    }

    /// Makes this the queue that `get_default_queue()` returns.
    #[doc(alias = "clSetDefaultDeviceCommandQueue")]
    pub fn make_default(&self) -> Result<()> {
        let device = self.device()?;
        let replaceable = DeviceEnqueueCapabilities::REPLACEABLE_DEFAULT;
        let feature = "replacing the default device queue";
        require(capabilities(&device).contains(replaceable), feature, &device)?;
        let (context, device, queue) = (self.context.as_raw(), device.as_raw(), self.as_raw());
        // SAFETY: `self` keeps all three objects alive, and the device supports the call.
        unsafe { call!(self.platform(), clSetDefaultDeviceCommandQueue(context, device, queue)) }
            .attempting(|| "replace the default device queue".into())
    }

    /// The queue's context.
    pub fn context(&self) -> &Context {
        &self.context
    }
}

/// OpenCL 2 requires what 3.0 made optional.
fn capabilities(device: &Device) -> DeviceEnqueueCapabilities {
    match device.api_version() {
        Ok(version) if version >= Version::V3_0 => {
            device.device_enqueue_capabilities().unwrap_or(DeviceEnqueueCapabilities::empty())
        }
        Ok(version) if version >= Version::V2_1 => DeviceEnqueueCapabilities::all(),
        Ok(version) if version >= Version::V2_0 => DeviceEnqueueCapabilities::SUPPORTED,
        _ => DeviceEnqueueCapabilities::empty(),
    }
}

impl Deref for DeviceQueue {
    type Target = QueueHandle;

    fn deref(&self) -> &QueueHandle {
        &self.handle
    }
}
