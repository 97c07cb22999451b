//! Events that the host sets.

use std::ops::Deref;
use std::sync::Arc;

use ferrocl_info::Version;
use ferrocl_info::constants::ErrorCode;

use super::Event;
use crate::order::{Failure, Outcome, complete_user_event, create_user_event};
use crate::{Context, Error, Result, watcher};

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
    outcome: Arc<Outcome>,
    /// Decided once the driver lets the commands behind the event run.
    unblocked: Arc<Outcome>,
}

impl UserEvent {
    /// A new, unset event. From now on each command in `context` costs an event of its own.
    #[doc(alias = "clCreateUserEvent")]
    pub fn new(context: &Context) -> Result<Self> {
        let version = context.platform().api_version();
        context.require("user events (OpenCL 1.1)", |_| Ok(version >= Version::V1_1))?;
        context.tracker().track()?;
        let (outcome, unblocked) = (Outcome::undecided(), Outcome::undecided());
        let command =
            context.tracker().user_event(create_user_event(context)?, &unblocked, &outcome);
        Ok(Self { event: Event::new(context, command), outcome, unblocked })
    }

    /// A handle for waiting on this event, which stays usable after it is set.
    pub fn event(&self) -> Event {
        self.event.clone()
    }

    /// Lets the commands behind the event run.
    #[doc(alias = "clSetUserEventStatus")]
    pub fn complete(self) -> Result<()> {
        self.set(None)
    }

    /// Fails the event, and the commands behind it, with a negative `status`.
    pub fn fail(self, status: i32) -> Result<()> {
        if status >= 0 {
            return Err(Error::invalid(format!("a failure's status is negative, not {status}")));
        }
        let cause = format!("a user event was failed with status {status}");
        self.set(Some(Failure::new(cause, status)))
    }

    fn set(&self, failure: Option<Arc<Failure>>) -> Result<()> {
        // First, so that no command ends before its outcome is known.
        self.outcome.decide(failure);
        let completed = complete_user_event(&self.event);
        self.unblocked.decide(None);
        if self.context().workarounds().runs_in_caller {
            watcher::sweep_now();
        }
        completed
    }
}

impl Drop for UserEvent {
    fn drop(&mut self) {
        let cause = "a user event was dropped before it was set";
        let status = ErrorCode::ExecStatusErrorForEventsInWaitList.code();
        if self.outcome.is_undecided() {
            let _ = self.set(Some(Failure::new(cause, status)));
        }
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
