//! Events: waiting for commands, timing them, and being told when they end.

mod future;
mod user;

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use ferrocl_info::EventHandle;
use ferrocl_info::constants::{ErrorCode, ExecutionStatus};
use ferrocl_info::sys::cl_event;

pub use future::EventFuture;
pub use user::UserEvent;

use crate::order::Command;
use crate::{Context, Error, Result, trace};

/// One command's progress. Wait for it, `.await` it on any executor, or have it call back.
///
/// Commands make no event unless asked to: see [`Queue::event_of`](crate::Queue::event_of). Its
/// queries, profiling times included, are those of [`EventHandle`].
///
/// ```
/// use ferrocl_core::{Queue, constants::ExecutionStatus, with_default};
///
/// with_default(|| {
///     let event = Queue::current()?.marker()?;
///     event.wait()?;
///     assert_eq!(event.status()?, ExecutionStatus::Complete);
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Event {
    command: Arc<Command>,
    context: Context,
}

impl Event {
    pub(crate) fn new(context: &Context, command: Arc<Command>) -> Self {
        Self { command, context: context.clone() }
    }

    /// Shares an event that other code made, adding a reference to it.
    ///
    /// # Safety
    ///
    /// `raw` is a valid event of a live context on this platform. Its queue has been flushed, and
    /// lives as long as the event is used. It does not fail while a command waits for it: drivers hang
    /// or run on stale data then.
    #[allow(unsafe_code)]
    pub unsafe fn from_raw(context: &Context, raw: cl_event) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { EventHandle::retain_raw(context.platform(), raw)? };
        // SAFETY: the caller vouches that the event's context is alive.
        if unsafe { handle.context() }.is_ok_and(|own| own != **context) {
            return Err(Error::misuse(
                ErrorCode::InvalidContext,
                "the raw event is of another context",
            ));
        }
        Ok(Self::new(context, context.tracker().foreign_event(handle)))
    }

    /// The event's context.
    #[doc(alias = "CL_EVENT_CONTEXT")]
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Blocks until the command has ended. An error says why it failed.
    #[doc(alias = "clWaitForEvents")]
    pub fn wait(&self) -> Result<()> {
        let outcome = self.context.tracker().wait(&self.command, || "the command failed".into());
        trace::save();
        outcome
    }

    /// Blocks until all the commands have ended, and returns the first failure.
    pub fn wait_all<'a>(events: impl IntoIterator<Item = &'a Self>) -> Result<()> {
        let outcomes: Vec<_> = events.into_iter().map(Self::wait).collect();
        outcomes.into_iter().collect()
    }

    /// How far the command has got, without waiting. If it has failed, the error says why.
    #[doc(alias = "CL_EVENT_COMMAND_EXECUTION_STATUS")]
    pub fn status(&self) -> Result<ExecutionStatus> {
        self.context.tracker().flush_for(&self.command)?;
        match ExecutionStatus::from_code(self.command.driver_status()?) {
            Some(status) if status != ExecutionStatus::Complete => Ok(status),
            _ => self.wait().map(|()| ExecutionStatus::Complete),
        }
    }

    /// Waits, and returns how long the command ran on the device. Its queue must profile.
    pub fn elapsed(&self) -> Result<Duration> {
        self.wait()?;
        let times = self.command_start().and_then(|start| Ok((start, self.command_end()?)));
        match times {
            Ok((start, end)) => Ok(end.saturating_sub(start)),
            Err(error) if error.code() == Some(ErrorCode::ProfilingInfoNotAvailable) => {
                let message = "the event has no times: make its queue with PROFILING_ENABLE";
                Err(Error::misuse(ErrorCode::ProfilingInfoNotAvailable, message))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Calls `action` with the command's outcome, once, on a thread of the library's.
    ///
    /// The queue's [`finish`](crate::Queue::finish) and the end of `with_default` wait for the callback,
    /// and report a panic. It may use the library freely, `finish` included, but must not wait for a
    /// thread that is in one of those two.
    #[doc(alias = "clSetEventCallback")]
    pub fn on_complete(&self, action: impl FnOnce(Result<()>) + Send + 'static) -> Result<()> {
        self.on_status(ExecutionStatus::Complete, action)
    }

    /// As [`on_complete`](Self::on_complete), once the command has reached `status` or failed.
    pub fn on_status(
        &self,
        status: ExecutionStatus,
        action: impl FnOnce(Result<()>) + Send + 'static,
    ) -> Result<()> {
        let event = self.clone();
        self.context.shared().callbacks.add(
            self.context.tracker(),
            &self.command,
            status,
            move || {
                action(match status {
                    ExecutionStatus::Complete => event.wait(),
                    _ => event.status().map(drop),
                })
            },
        )
    }

    /// Sends `tag` and the command's outcome to a channel when the command ends.
    ///
    /// ```
    /// use ferrocl_core::{Queue, with_default};
    ///
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// with_default(|| Queue::current()?.marker()?.notify(&sender, "first"))?;
    /// let (tag, outcome) = receiver.recv().unwrap();
    /// assert!(tag == "first" && outcome.is_ok());
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    #[doc(alias = "register")]
    pub fn notify<T: Send + 'static>(&self, to: &Sender<(T, Result<()>)>, tag: T) -> Result<()> {
        let to = to.clone();
        self.on_complete(move |outcome| drop(to.send((tag, outcome))))
    }

    pub(crate) fn command(&self) -> &Arc<Command> {
        &self.command
    }
}

impl Deref for Event {
    type Target = EventHandle;

    fn deref(&self) -> &EventHandle {
        &self.command.event
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event")
            .field("status", &self.command.driver_status())
            .finish_non_exhaustive()
    }
}
