//! Contexts: the devices that share memory, programs and events.

mod builder;
mod limits;
mod partition;

use std::any::Any;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, Weak};

use ferrocl_info::constants::{ErrorCode, QueueProperties};
use ferrocl_info::{ContextHandle, Device};
use parking_lot::Mutex;

pub use builder::ContextBuilder;
use builder::ErrorCallback;
pub(crate) use limits::Limits;
pub use partition::PartitionDevice;

use crate::error::device_name;
use crate::image::Samplers;
use crate::memory::pool::Pool;
use crate::order::Tracker;
use crate::queue::QueueCore;
use crate::quirks::Quirks;
use crate::transfer::Staging;
use crate::{Error, Queue, Result, Scope, background, trace};

/// One or more devices of a platform, and everything that they share.
///
/// Clones refer to the same context. When the last one goes, with the queues and buffers that hold
/// it, it waits for the work that is still running. Its queries are those of [`ContextHandle`].
///
/// ```
/// use ferrocl_core::{Context, info};
///
/// let context = Context::new(&[info::default_device()?])?;
/// let queue = context.default_queue()?;
/// assert_eq!(queue.to_vec(&queue.upload(&[1, 2, 3])?)?, [1, 2, 3]);
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Context {
    shared: Arc<Shared>,
    _owner: Option<Arc<Owner>>,
}

/// The part of a context that its objects refer to. It refers to none of them.
pub(crate) struct Shared {
    pub tracker: Tracker,
    pub pool: Pool,
    pub staging: Staging,
    pub limits: Limits,
    default_queues: Mutex<Vec<Arc<QueueCore>>>,
    pub samplers: Samplers,
    locals: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
    owner: Mutex<Weak<Owner>>,
    devices: Vec<Device>,
    pub handle: ContextHandle,
    _on_error: Option<ErrorCallback>,
}

/// Counts the holders that are not themselves stored in the context.
struct Owner(Arc<Shared>);

impl Drop for Owner {
    fn drop(&mut self) {
        let locals = std::mem::take(&mut *self.0.locals.lock());
        drop(locals);
        // Several drivers crash if the process exits while they work, and after this nothing
        // else knows of the work.
        if self.0.tracker.may_be_busy() {
            background::outside_teardown(self.0.clone(), |shared| shared.tracker.drain());
        }
    }
}

static LIVE: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());

/// Every context of the process.
pub(crate) fn live() -> Vec<Arc<Shared>> {
    LIVE.lock().iter().filter_map(Weak::upgrade).collect()
}

impl Context {
    /// A context over `devices`, which belong to one platform.
    pub fn new(devices: &[Device]) -> Result<Self> {
        Self::builder().devices(devices).build()
    }

    /// Starts a context with a device type, properties or an error callback.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::default()
    }

    /// The context of the current scope.
    pub fn current() -> Result<Self> {
        Scope::current().map(|scope| scope.context().clone())
    }

    fn wrap(
        handle: ContextHandle,
        devices: Vec<Device>,
        on_error: Option<ErrorCallback>,
    ) -> Result<Self> {
        let first = devices.first().ok_or_else(|| Error::invalid("the context has no device"))?;
        let (quirks, limits) = (Quirks::of(first)?, Limits::of(&devices)?);
        let shared = Arc::new(Shared {
            tracker: Tracker::new(quirks),
            pool: Pool::new(&limits, quirks)?,
            staging: Staging::new(&limits, quirks)?,
            limits,
            default_queues: Mutex::default(),
            samplers: Samplers::default(),
            locals: Mutex::default(),
            owner: Mutex::default(),
            devices,
            handle,
            _on_error: on_error,
        });
        let mut live = LIVE.lock();
        live.retain(|context| context.strong_count() > 0);
        live.push(Arc::downgrade(&shared));
        drop(live);
        background::guard_exit();
        trace::start_from_environment()?;
        Ok(Self::owning(shared))
    }

    fn owning(shared: Arc<Shared>) -> Self {
        let mut slot = shared.owner.lock();
        let owner = slot.upgrade().unwrap_or_else(|| Arc::new(Owner(shared.clone())));
        *slot = Arc::downgrade(&owner);
        drop(slot);
        Self { shared, _owner: Some(owner) }
    }

    /// The context's devices.
    #[doc(alias = "CL_CONTEXT_DEVICES")]
    pub fn devices(&self) -> &[Device] {
        &self.shared.devices
    }

    /// [`default_queue_on`](Self::default_queue_on) the context's first device.
    pub fn default_queue(&self) -> Result<Queue> {
        self.default_queue_on(&self.devices()[0])
    }

    /// The in-order queue on `device`. Every call gives the same queue, except that the first
    /// [trace](crate::trace) replaces it with one that profiles.
    pub fn default_queue_on(&self, device: &Device) -> Result<Queue> {
        let mut queues = self.shared.default_queues.lock();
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

    /// This context's one value of type `T`, made on first use: where a library keeps its
    /// compiled kernels.
    ///
    /// Build what you store from [`unowned`](Self::unowned), or it keeps the context alive forever.
    pub fn local<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let find = |locals: &[Arc<dyn Any + Send + Sync>]| {
            locals.iter().find(|local| local.is::<T>())?.clone().downcast().ok()
        };
        if let Some(found) = find(&self.shared.locals.lock()) {
            return found;
        }
        let made = Arc::new(T::default());
        let mut locals = self.shared.locals.lock();
        find(&locals).unwrap_or_else(|| {
            locals.push(made.clone());
            made.clone()
        })
    }

    /// The same context, as a handle that does not keep the values of [`local`](Self::local) alive.
    pub fn unowned(&self) -> Self {
        Self { shared: self.shared.clone(), _owner: None }
    }

    pub(crate) fn shared(&self) -> &Arc<Shared> {
        &self.shared
    }

    pub(crate) fn tracker(&self) -> &Tracker {
        &self.shared.tracker
    }

    pub(crate) fn check_has(&self, device: &Device) -> Result<()> {
        if self.devices().contains(device) {
            return Ok(());
        }
        let message = format!("device `{}` is not one of the context's", device_name(device));
        Err(Error::misuse(ErrorCode::InvalidDevice, message))
    }

    /// Refuses `feature` unless every device has it. A query that fails counts as "no".
    pub(crate) fn require(
        &self,
        feature: &str,
        has: impl Fn(&Device) -> ferrocl_info::Result<bool>,
    ) -> Result<()> {
        let lacking = self.devices().iter().find(|device| !has(device).unwrap_or(false));
        lacking.map_or(Ok(()), |device| Err(Error::unsupported(feature, device)))
    }
}

impl Deref for Context {
    type Target = ContextHandle;

    fn deref(&self) -> &ContextHandle {
        &self.shared.handle
    }
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }
}

impl Eq for Context {}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("devices", &self.devices()).finish_non_exhaustive()
    }
}
