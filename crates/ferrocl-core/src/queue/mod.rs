//! Command queues, and how a command is submitted to one.

mod create;
mod device_side;
mod events;
mod submit;

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use ferrocl_info::{Device, QueueHandle};

pub use device_side::DeviceQueue;
use events::Extras;

use crate::error::Attempt;
use crate::order::{QueueCore, Wait};
use crate::{Context, Result, trace};

/// A stream of commands for one device.
///
/// Every operation of the library is a method here; the forms without a queue, such as
/// [`BufferSlice::write`](crate::BufferSlice::write), call these on the queue of the current scope.
/// Commands that use the same buffer take effect in program order, whichever queues they are on.
/// Clones refer to the same queue. Its queries are those of [`QueueHandle`].
///
/// ```
/// use ferrocl_core::{Context, Queue, constants::QueueProperties};
///
/// let context = Context::builder().build()?;
/// let first = context.default_queue()?;
/// let second = Queue::new(&context, first.device(), QueueProperties::empty())?;
/// let mut numbers = first.zeros::<u32>(3)?;
/// first.fill(&mut numbers, 7)?;
/// assert_eq!(second.to_vec(&numbers)?, [7, 7, 7]);
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Queue {
    core: Arc<QueueCore>,
    context: Context,
    extras: Option<Arc<Extras>>,
}

impl Queue {
    pub(crate) fn from_core(context: Context, core: Arc<QueueCore>) -> Self {
        Self { core, context, extras: None }
    }

    /// The queue's context.
    #[doc(alias = "CL_QUEUE_CONTEXT")]
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The device that runs the commands.
    #[doc(alias = "CL_QUEUE_DEVICE")]
    pub fn device(&self) -> &Device {
        &self.core.device
    }

    /// Sends the commands so far to the device, without waiting for them.
    #[doc(alias = "clFlush")]
    pub fn flush(&self) -> Result<()> {
        self.context.tracker().flush(&self.core).attempting(|| "flush the queue".into())
    }

    /// Waits for every command so far and for their callbacks, and reports a failure or a callback's
    /// panic that no other call has reported.
    #[doc(alias = "clFinish")]
    pub fn finish(&self) -> Result<()> {
        self.wait(Wait::All)
    }

    pub(crate) fn wait(&self, wait: Wait) -> Result<()> {
        let callbacks = Some(&self.context.shared().callbacks).filter(|all| all.was_used());
        let due = callbacks.map(|all| (all, all.pending_on(self.core.id..=self.core.id)));
        let finished = self.context.tracker().wait_for_queue(&self.core, wait);
        trace::save();
        // First, since a callback that is given a failure has reported it.
        due.into_iter().for_each(|(all, due)| _ = all.wait_for(due));
        finished?;
        self.core.report_failures()?;
        // The end of a scope is the last chance for queues that nobody finishes.
        callbacks.map_or(Ok(()), |all| all.report_panics((wait == Wait::All).then_some(&self.core)))
    }

    /// The same queue on [`Context::unowned`], for making what [`Context::local`] stores.
    pub fn unowned(&self) -> Self {
        Self::from_core(self.context.unowned(), self.core.clone())
    }

    /// The same queue, without a wait list or a capture.
    pub(crate) fn bare(&self) -> Self {
        Self::from_core(self.context.clone(), self.core.clone())
    }

    pub(crate) fn core(&self) -> &Arc<QueueCore> {
        &self.core
    }
}

impl Deref for Queue {
    type Target = QueueHandle;

    fn deref(&self) -> &QueueHandle {
        &self.core.handle
    }
}

impl PartialEq for Queue {
    fn eq(&self, other: &Self) -> bool {
        self.core.id == other.core.id
    }
}

impl Eq for Queue {}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Queue")
            .field("device", self.device())
            .field("in_order", &self.core.in_order)
            .finish_non_exhaustive()
    }
}
