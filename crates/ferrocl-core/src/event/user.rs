//! Events that the host sets.

#![allow(unsafe_code)]

use std::ops::Deref;
use std::sync::Arc;

use ferrocl_info::constants::{ErrorCode, ExecutionStatus};
use ferrocl_info::{ContextHandle, EventHandle, Version, call, create};

use super::Event;
use crate::background::watch;
use crate::error::Attempt;
use crate::order::{Failure, Gate, Gates, Mark};
use crate::{Context, Error, Result};

/// An event that holds commands back until the host sets it. Dropped unset, it fails.
///
/// When it fails, so do the commands that wait for it and those that use what they wrote. The device
/// may still run them, as it may on any driver, but reading their output is an error until it has
/// been overwritten.
///
/// ```
/// use ferrocl_core::{Context, UserEvent};
///
/// let queue = Context::builder().build()?.default_queue()?;
/// let mut numbers = queue.zeros::<u8>(2)?;
/// let go = UserEvent::new(queue.context())?;
/// queue.after(&[&go]).fill(&mut numbers, 9)?;
/// drop(go);
/// assert!(numbers.to_vec().is_err());
/// numbers.write(&[1, 2])?;
/// assert_eq!(numbers.to_vec()?, [1, 2]);
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[doc(alias = "host-event")]
pub struct UserEvent {
    event: Event,
    /// Taken when the event is set.
    gate: Option<Arc<Gate>>,
}

impl UserEvent {
    /// A new, unset event. From now on each command in `context` costs an event of its own.
    #[doc(alias = "clCreateUserEvent")]
    pub fn new(context: &Context) -> Result<Self> {
        let version = context.platform().api_version();
        context.require("user events (OpenCL 1.1)", |_| Ok(version >= Version::V1_1))?;
        context.tracker().track()?;
        let handle = Self::create_raw(context)?;
        let (gate, mut gates) = (Gate::new(true), Gates::default());
        gates.add(&gate, true);
        let mark = Mark::of_event(handle, gates, &context.tracker().health);
        Ok(Self { event: Event::new(context, mark), gate: Some(gate) })
    }

    /// A handle for waiting on this event, which stays usable after it is set.
    pub fn event(&self) -> Event {
        self.event.clone()
    }

    /// Lets the commands behind the event run.
    #[doc(alias = "clSetUserEventStatus")]
    pub fn complete(mut self) -> Result<()> {
        self.set(None)
    }

    /// Fails the event, and the commands behind it, with a negative `status`.
    pub fn fail(mut self, status: i32) -> Result<()> {
        if status >= 0 {
            return Err(Error::invalid(format!("a failure's status is negative, not {status}")));
        }
        let cause = format!("a user event was failed with status {status}");
        self.set(Some(Failure { cause, status }))
    }

    fn set(&mut self, failure: Option<Failure>) -> Result<()> {
        let Some(gate) = self.gate.take() else { return Ok(()) };
        gate.decide(failure);
        let completed = Self::complete_raw(&self.event);
        gate.release();
        if self.context().tracker().quirks.runs_in_caller {
            watch::sweep_now();
        }
        completed
    }

    /// A bare user event. The caller must pass it to [`complete_raw`](Self::complete_raw).
    pub(crate) fn create_raw(context: &ContextHandle) -> Result<EventHandle> {
        let platform = context.platform();
        // SAFETY: the handle keeps the context alive, and the new reference is ours.
        unsafe {
            create!(platform, clCreateUserEvent(context.as_raw()))
                .map(|raw| EventHandle::from_raw(platform, raw))
        }
        .attempting(|| "create a user event".into())
    }

    /// An event left unset hangs its queue for good, so a refusal is not the last word.
    pub(crate) fn complete_raw(event: &EventHandle) -> Result<()> {
        let status = ExecutionStatus::Complete.code();
        // SAFETY: the handle keeps the event alive.
        let set =
            || unsafe { call!(event.platform(), clSetUserEventStatus(event.as_raw(), status)) };
        set().or_else(|_| set()).or_else(|_| set()).attempting(|| "set a user event".into())
    }
}

impl Drop for UserEvent {
    fn drop(&mut self) {
        let cause = "a user event was dropped before it was set".into();
        let status = ErrorCode::ExecStatusErrorForEventsInWaitList.code();
        let _ = self.set(Some(Failure { cause, status }));
    }
}

impl Deref for UserEvent {
    type Target = Event;

    fn deref(&self) -> &Event {
        &self.event
    }
}

impl std::fmt::Debug for UserEvent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("UserEvent").finish_non_exhaustive()
    }
}
