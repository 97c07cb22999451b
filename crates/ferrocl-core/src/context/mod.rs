//! Contexts: the devices that share memory, programs and events.

mod builder;
mod limits;
mod memory;
mod partition;
mod registry;
pub(crate) mod shortage;

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, Weak};

use ferrocl_info::constants::ErrorCode;
use ferrocl_info::{ContextHandle, Device, SamplerHandle};
use parking_lot::Mutex;

pub use builder::ContextBuilder;
use builder::ErrorCallback;
use limits::Limits;
pub use partition::PartitionDevice;

use crate::error::device_name;
use crate::order::{QueueCore, Tracker};
use crate::pool::Pool;
use crate::staging::Staging;
use crate::threads::exit;
use crate::watcher::Callbacks;
use crate::workarounds::Workarounds;
use crate::{Error, Result, trace};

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
    pub staging: Arc<Staging>,
    pub callbacks: Arc<Callbacks>,
    pub limits: Limits,
    pub default_queues: Mutex<Vec<Arc<QueueCore>>>,
    /// Every sampler, under its settings if we made it. PoCL reads a launch's sampler when the launch
    /// runs, and holds no reference until then. There are only 16 valid settings.
    pub samplers: Mutex<Vec<(Option<[u32; 3]>, SamplerHandle)>>,
    locals: Mutex<BTreeMap<TypeId, Arc<dyn Any + Send + Sync>>>,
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
        if !self.0.tracker.may_be_busy() || exit::is_forked_child() {
            return;
        }
        let shared = self.0.clone();
        // This may be a thread-local's destructor, and Oclgrind aborts on a call from there.
        if shared.tracker.workarounds.runs_in_caller {
            exit::on_fresh_thread(move || shared.tracker.drain());
        } else {
            shared.tracker.drain();
        }
    }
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

    fn wrap(
        handle: ContextHandle,
        devices: Vec<Device>,
        on_error: Option<ErrorCallback>,
    ) -> Result<Self> {
        let first = devices.first().ok_or_else(|| Error::invalid("the context has no device"))?;
        let limits = Limits::of(&devices)?;
        let tracker = Tracker::new(&handle, limits.memory, Workarounds::of(first)?);
        let shared = Arc::new(Shared {
            pool: Pool::new(limits.memory)?,
            staging: Arc::new(Staging::new(&tracker, limits.host_memory)?),
            tracker,
            callbacks: Arc::default(),
            limits,
            default_queues: Mutex::default(),
            samplers: Mutex::default(),
            locals: Mutex::default(),
            owner: Mutex::default(),
            devices,
            handle,
            _on_error: on_error,
        });
        registry::add(&shared);
        exit::guard_process();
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

    /// This context's one value of type `T`, made on first use: where a library keeps its
    /// compiled kernels.
    ///
    /// Build what you store from [`unowned`](Self::unowned), or it keeps the context alive forever.
    pub fn local<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let locals = &self.shared.locals;
        let known = locals.lock().get(&TypeId::of::<T>()).cloned();
        // `default` runs outside the lock, since it may ask for another type's value.
        let value = known.unwrap_or_else(|| {
            let made: Arc<dyn Any + Send + Sync> = Arc::new(T::default());
            locals.lock().entry(TypeId::of::<T>()).or_insert_with(|| made.clone()).clone()
        });
        value.downcast().expect("each value is stored under its own type")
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

    pub(crate) fn workarounds(&self) -> &Workarounds {
        &self.shared.tracker.workarounds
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
