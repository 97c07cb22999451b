//! Making host queues.

use std::sync::Arc;

use ferrocl_info::constants::{ErrorCode, QueueProperties};
use ferrocl_info::sys::cl_command_queue;
use ferrocl_info::{Device, QueueHandle};

use super::Queue;
use crate::error::require;
use crate::order::{QueueCore, create_queue};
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
    #[allow(unsafe_code)]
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
        let core = QueueCore::new(handle, device, has, context.workarounds());
        Self::from_core(context.clone(), Arc::new(core))
    }
}

impl Context {
    /// [`default_queue_on`](Self::default_queue_on) the context's first device.
    pub fn default_queue(&self) -> Result<Queue> {
        self.default_queue_on(&self.devices()[0])
    }

    /// The in-order queue on `device`. Every call gives the same queue, except that the first
    /// [trace](crate::trace) replaces it with one that profiles.
    pub fn default_queue_on(&self, device: &Device) -> Result<Queue> {
        let mut queues = self.shared().default_queues.lock();
        // A trace needs device times, which only a queue made for it has.
        let suits = |queue: &&Arc<QueueCore>| {
            queue.device == *device && (queue.profiling || !trace::is_on())
        };
        if let Some(queue) = queues.iter().rev().find(suits) {
            return Ok(Queue::from_core(self.clone(), queue.clone()));
        }
        let queue = Queue::new(self, device, QueueProperties::empty())?;
        queues.push(queue.core().clone());
        Ok(queue)
    }
}
