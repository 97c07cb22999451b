//! Making host queues, on any version of OpenCL.

#![allow(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ferrocl_info::constants::{ErrorCode, QueueInfo, QueueProperties};
use ferrocl_info::sys::{cl_command_queue, cl_queue_properties};
use ferrocl_info::{ContextHandle, Device, QueueHandle, Version, create};

use super::{LastRelease, Queue, QueueCore};
use crate::error::{Attempt, device_name, require};
use crate::{Context, Error, Result, trace};

const ON_DEVICE: QueueProperties =
    QueueProperties::ON_DEVICE.union(QueueProperties::ON_DEVICE_DEFAULT);

impl Queue {
    /// A new queue on one of the context's devices: in order unless `properties` say otherwise.
    ///
    /// ```
    /// use ferrocl_core::{Context, Queue, constants::QueueProperties};
    ///
    /// let context = Context::builder().build()?;
    /// let timed = Queue::new(&context, &context.devices()[0], QueueProperties::PROFILING_ENABLE)?;
    /// assert!(timed.properties()?.contains(QueueProperties::PROFILING_ENABLE));
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    #[doc(alias("clCreateCommandQueue", "clCreateCommandQueueWithProperties"))]
    pub fn new(
        context: &Context,
        device: &Device,
        mut properties: QueueProperties,
    ) -> Result<Self> {
        context.check_has(device)?;
        if properties.intersects(ON_DEVICE) {
            let message = "a queue that kernels enqueue to is a `DeviceQueue`, not a `Queue`";
            return Err(Error::misuse(ErrorCode::InvalidQueueProperties, message));
        }
        if !properties.is_empty() {
            let lacking = properties - device.queue_on_host_properties()?;
            require(lacking.is_empty(), &format!("queues with {lacking}"), device)?;
        }
        if trace::is_on() {
            properties |= QueueProperties::PROFILING_ENABLE;
        }
        let handle = create_queue(context, device, properties, &[])?;
        Ok(Self::wrap(context, device.clone(), handle, properties))
    }

    /// A new queue on the same context and device, for work that overlaps this queue's or is timed.
    ///
    /// ```
    /// use ferrocl_core::{Queue, constants::QueueProperties, with_default};
    ///
    /// let timed = with_default(|| Queue::current()?.sibling(QueueProperties::PROFILING_ENABLE))?;
    /// assert!(timed.properties()?.contains(QueueProperties::PROFILING_ENABLE));
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    pub fn sibling(&self, properties: QueueProperties) -> Result<Self> {
        Self::new(self.context(), self.device(), properties)
    }

    /// Shares a queue that other code made, adding a reference to it.
    ///
    /// # Safety
    ///
    /// `raw` is a valid queue on the context's platform.
    pub unsafe fn from_raw(context: &Context, raw: cl_command_queue) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { QueueHandle::retain_raw(context.platform(), raw)? };
        let properties = handle.properties()?;
        if handle.context()? != **context || properties.intersects(ON_DEVICE) {
            let message = "the raw queue is not a host queue of this context";
            return Err(Error::misuse(ErrorCode::InvalidCommandQueue, message));
        }
        Ok(Self::wrap(context, handle.device()?, handle, properties))
    }

    fn wrap(context: &Context, device: Device, handle: QueueHandle, has: QueueProperties) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let in_order = !has.contains(QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
        let is_fragile = !in_order && context.tracker().quirks.hangs_destroying_queues;
        let core = QueueCore {
            last_release: is_fragile.then(|| Arc::new(LastRelease::of(&handle))),
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            handle,
            device,
            in_order,
            profiling: has.contains(QueueProperties::PROFILING_ENABLE),
        };
        Self::from_core(context.clone(), Arc::new(core))
    }
}

/// Creates a queue with properties that the device supports. `more` are name and value pairs that
/// only OpenCL 2.0 takes.
pub(crate) fn create_queue(
    context: &ContextHandle,
    device: &Device,
    properties: QueueProperties,
    more: &[cl_queue_properties],
) -> Result<QueueHandle> {
    let (platform, context, raw) = (context.platform(), context.as_raw(), device.as_raw());
    let list = [&[QueueInfo::Properties.code().into(), properties.bits()], more, &[0]].concat();
    // SAFETY: the handles keep both objects alive, the list ends in 0, and the new reference is ours.
    unsafe {
        if platform.api_version() >= Version::V2_0 {
            create!(platform, clCreateCommandQueueWithProperties(context, raw, list.as_ptr()))
        } else {
            create!(platform, clCreateCommandQueue(context, raw, properties.bits()))
        }
        .map(|raw| QueueHandle::from_raw(platform, raw))
    }
    .attempting(|| format!("create a queue on `{}`", device_name(device)))
}
