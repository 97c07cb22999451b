//! Scopes: a default platform, context and queue, so that calls need not name them.

mod binding;
mod buffer;
mod closures;
mod image;
mod kernel;
mod program;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use ferrocl_info::{Device, Platform};
use parking_lot::Mutex;

use binding::with_current_of;
pub use closures::{
    try_with_context, try_with_default, try_with_platform, try_with_queue, with_context,
    with_default, with_platform, with_queue,
};

use crate::order::Wait;
use crate::threads::exit;
use crate::{Context, Error, Queue, Result};

/// A platform, context and queue as one value, which can be sent to another thread and entered there.
///
/// ```
/// use ferrocl_core::{Buffer, Scope, with_default};
///
/// with_default(|| {
///     let scope = Scope::current()?;
///     let worker = std::thread::spawn(move || scope.run(|| Buffer::from_slice(&[1, 2])));
///     assert_eq!(worker.join().unwrap()?.to_vec()?, [1, 2]);
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scope(Queue);

/// The contexts that scopes made, kept because one costs 100 ms on some drivers.
static SHARED_CONTEXTS: Mutex<Vec<Context>> = Mutex::new(Vec::new());

impl Scope {
    /// The thread's binding, or else the process's.
    pub fn current() -> Result<Self> {
        Self::with_queue(|queue| Ok(Self(queue.clone())))
    }

    /// The scope of [`with_default`]: the best device of all, or the one that `FERROCL_DEVICE` names.
    pub fn of_default() -> Result<Self> {
        static DEVICE: Mutex<Option<Device>> = Mutex::new(None);
        let known = DEVICE.lock().clone();
        let device = known.map_or_else(ferrocl_info::default_device, Ok)?;
        *DEVICE.lock() = Some(device.clone());
        Self::of_device(&device)
    }

    /// The default queue of a context on `device` alone, which all such scopes share.
    pub fn of_device(device: &Device) -> Result<Self> {
        let mut contexts = SHARED_CONTEXTS.lock();
        // After a fault, most drivers refuse everything in that context.
        let faulted: Vec<_> = contexts.extract_if(.., |c| c.tracker().faults.count() > 0).collect();
        let context = match contexts.iter().find(|context| context.devices()[0] == *device) {
            Some(context) => context.clone(),
            None => contexts.push_mut(Context::new(std::slice::from_ref(device))?).clone(),
        };
        drop(contexts);
        drop(faulted);
        Self::of_context(&context)
    }

    /// The default queue on the best of the context's devices.
    pub fn of_context(context: &Context) -> Result<Self> {
        let best = ferrocl_info::best_of(context.devices());
        context.default_queue_on(best.as_ref().unwrap_or(&context.devices()[0])).map(Self)
    }

    /// Binds the scope on this thread while `body` runs. Unlike the `with_…` functions, it leaves the
    /// return type free and does not wait for the queue.
    pub fn run<T>(&self, body: impl FnOnce() -> T) -> T {
        binding::bind(&self.0, body)
    }

    /// The scope's queue.
    pub fn queue(&self) -> &Queue {
        &self.0
    }

    /// The scope's context.
    pub fn context(&self) -> &Context {
        self.0.context()
    }

    /// The scope's device.
    pub fn device(&self) -> &Device {
        self.0.device()
    }

    /// The scope's platform.
    pub fn platform(&self) -> Platform {
        self.0.platform()
    }

    /// Calls `body` with the current queue.
    pub(crate) fn with_queue<T>(body: impl FnOnce(&Queue) -> Result<T>) -> Result<T> {
        binding::with_current(|queue| body(queue.ok_or(Error::NoScope)?))
    }

    fn run_and_wait<T, E: From<Error>>(&self, body: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run(body)));
        let late = self.0.wait(Wait::Unblocked);
        let value = outcome.unwrap_or_else(|panic| resume_unwind(panic))?;
        late?;
        Ok(value)
    }

    fn set(self) {
        exit::guard_process();
        drop(binding::replace_for_process(Some(self.0)));
    }
}

impl Context {
    /// The context of the current scope.
    pub fn current() -> Result<Self> {
        Scope::current().map(|scope| scope.context().clone())
    }
}

impl Queue {
    /// The queue of the current scope.
    pub fn current() -> Result<Self> {
        Scope::current().map(|scope| scope.queue().clone())
    }
}

impl From<Queue> for Scope {
    fn from(queue: Queue) -> Self {
        Self(queue)
    }
}

/// Binds the scope of [`with_default`] for every thread that has no binding of its own.
///
/// ```
/// use ferrocl_core::{Buffer, release_context, set_default};
///
/// set_default()?;
/// assert_eq!(Buffer::<u8>::zeros(2)?.to_vec()?, [0, 0]);
/// release_context()?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
pub fn set_default() -> Result<()> {
    Scope::of_default().map(Scope::set)
}

/// As [`set_default`], on the best device of `platform`.
pub fn set_platform(platform: &Platform) -> Result<()> {
    Scope::of_device(&platform.best_device()?).map(Scope::set)
}

/// As [`set_default`], on the best device of `context`.
pub fn set_context(context: &Context) -> Result<()> {
    Scope::of_context(context).map(Scope::set)
}

/// Binds `queue` for every thread that has no binding of its own.
pub fn set_queue(queue: &Queue) {
    Scope(queue.clone()).set();
}

/// Removes the process's binding, waits for its queue and reports late errors. The context is freed
/// once its buffers and programs are.
pub fn release_context() -> Result<()> {
    let Some(queue) = binding::replace_for_process(None) else { return Ok(()) };
    SHARED_CONTEXTS.lock().retain(|context| context != queue.context());
    queue.wait(Wait::Unblocked)
}
