//! One enqueued command, and how to learn that it has ended.

#![allow(unsafe_code)]

use std::sync::{Arc, OnceLock};

use ferrocl_info::constants::ExecutionStatus;
use ferrocl_info::{ContextHandle, EventHandle, call, create};
use parking_lot::Mutex;

use super::enqueue::status_of;
use super::{Failure, Faults, Outcome, QueueCore, is_pending, persistently, wait_for_event};
use crate::error::{Attempt, Result};
use crate::threads::{Task, poll_until};

/// A command's event, with what the host knows about it.
pub(crate) struct Command {
    pub event: EventHandle,
    /// None for a user event or a foreign one. AMD's driver follows an event to its queue, also after
    /// the command has ended, so the queue must outlive the event.
    pub queue: Option<Arc<QueueCore>>,
    /// Decided once every user event that the command is behind has been set.
    pub(super) unblocked: Option<Arc<Outcome>>,
    /// Fails if the command does, for a reason that the driver does not see.
    pub(super) outcome: Option<Arc<Outcome>>,
    pub(super) faults: Arc<Faults>,
    faults_before: u32,
    /// Set once the command has ended: the fault that ended it, if any.
    end: OnceLock<Option<Arc<Failure>>>,
    /// The part of the command that the host does. Locked while it runs, since a fault ends the event
    /// without waiting for it.
    host_work: Mutex<Option<Task>>,
}

impl Command {
    pub fn new(
        event: EventHandle,
        queue: Option<Arc<QueueCore>>,
        unblocked: Option<Arc<Outcome>>,
        outcome: Option<Arc<Outcome>>,
        faults: &Arc<Faults>,
    ) -> Arc<Self> {
        let (faults, faults_before) = (faults.clone(), faults.count());
        let (end, host_work) = Default::default();
        Arc::new(Self { event, queue, unblocked, outcome, faults, faults_before, end, host_work })
    }

    /// A command for `event`, of this one's queue and behind the same user events. It does not fail with this one.
    pub fn with_same_blockers(&self, event: EventHandle) -> Arc<Self> {
        Self::new(event, self.queue.clone(), self.unblocked.clone(), None, &self.faults)
    }

    pub fn is_on(&self, queue: &QueueCore) -> bool {
        self.queue.as_ref().is_some_and(|own| own.id == queue.id)
    }

    /// Whether it is behind a user event that is still unset.
    pub fn is_blocked(&self) -> bool {
        self.unblocked.as_ref().is_some_and(|unblocked| unblocked.is_undecided())
    }

    /// Whether it is behind a user event that does not hold `earlier` back too, as far as is known.
    pub(super) fn is_blocked_after(&self, earlier: &Self) -> bool {
        let address = |command: &Self| command.unblocked.as_ref().map(Arc::as_ptr);
        self.is_blocked() && address(self) != address(earlier)
    }

    /// Gives the command work to do on the host, without which its event does not complete. It is run
    /// by [`run_host_work`](Self::run_host_work), or by whoever waits for the command first. After a
    /// fault it is dropped instead.
    pub fn set_host_work(&self, work: impl FnOnce() + Send + 'static) {
        let mut host_work = self.host_work.lock();
        if self.end.get().is_none() {
            *host_work = Some(Box::new(work));
        }
    }

    /// Whether there is host work that no thread has started.
    pub fn has_host_work(&self) -> bool {
        self.host_work.try_lock().is_some_and(|work| work.is_some())
    }

    /// Runs the host work, or waits for the thread that runs it.
    pub fn run_host_work(&self) {
        let mut host_work = self.host_work.lock();
        if let Some(work) = host_work.take() {
            work();
        }
    }

    /// Blocks until the driver is done with the command, and so with the memory that it used. Gives
    /// the fault that ended it, if any.
    pub fn wait_until_ended(&self) -> Option<&Arc<Failure>> {
        if self.end.get().is_none() {
            self.unblocked.iter().for_each(|unblocked| unblocked.wait());
            self.run_host_work();
        }
        self.confirm_end()
    }

    fn confirm_end(&self) -> Option<&Arc<Failure>> {
        if let Some(end) = self.end.get() {
            return end.as_ref();
        }
        let is_polled = self.queue.as_ref().is_some_and(|queue| queue.is_polled);
        if is_polled {
            poll_until(None, || !is_pending(&self.event));
        }
        let failed = match is_polled.then(|| status_of(&self.event)) {
            Some(Ok(status)) if status <= 0 => Some(status).filter(|status| *status < 0),
            _ => wait_for_event(&self.event).err(),
        };
        let mut host_work = self.host_work.lock();
        *host_work = None;
        let fault = || {
            let earlier = self.faults.since(self.faults_before);
            earlier.or_else(|| failed.map(|status| self.faults.record(status)))
        };
        self.end.get_or_init(fault).as_ref()
    }

    /// The driver's status, unchecked.
    pub fn driver_status(&self) -> ferrocl_info::Result<i32> {
        status_of(&self.event)
    }

    /// Whether the command is known to have reached `status`, or to have failed.
    pub fn has_reached(&self, status: ExecutionStatus) -> bool {
        self.end.get().is_some()
            || !self.is_blocked() && self.driver_status().is_ok_and(|now| now <= status.code())
    }

    /// Whether it is complete, as it is for sure once a wait for a later command has returned. Where the
    /// driver's status lags behind such a wait, this waits for a command that has been submitted.
    pub fn catch_up(&self) -> bool {
        let lags = self.queue.as_ref().is_some_and(|queue| queue.completes_in_batches);
        if lags && self.has_reached(ExecutionStatus::Submitted) {
            self.wait_until_ended();
        }
        self.has_reached(ExecutionStatus::Complete)
    }

    /// Without blocking: none while the command is pending, and then the fault that ended it, if any.
    pub(super) fn end(&self) -> Option<Option<&Arc<Failure>>> {
        // Seeing the status does not yet make the command's writes visible; a wait does.
        self.has_reached(ExecutionStatus::Complete).then(|| self.confirm_end())
    }

    /// Whether nothing need wait for the command any more.
    pub fn has_ended(&self) -> bool {
        self.end().is_some()
    }

    /// Whether the driver ran the command to its end, and so all that it had to wait for.
    pub fn is_complete(&self) -> bool {
        matches!(self.end(), Some(None))
    }
}

/// A bare user event. The caller must pass it to [`complete_user_event`].
pub(crate) fn create_user_event(context: &ContextHandle) -> Result<EventHandle> {
    let platform = context.platform();
    // SAFETY: the handle keeps the context alive, and the new reference is ours.
    unsafe {
        create!(platform, clCreateUserEvent(context.as_raw()))
            .map(|raw| EventHandle::from_raw(platform, raw))
    }
    .attempting(|| "create a user event".into())
}

pub(crate) fn complete_user_event(event: &EventHandle) -> Result<()> {
    let status = ExecutionStatus::Complete.code();
    // SAFETY: the handle keeps the event alive.
    let set = || unsafe { call!(event.platform(), clSetUserEventStatus(event.as_raw(), status)) };
    persistently(set).attempting(|| "set a user event".into())
}

/// Appends `item`, and drops those that `is_done` each time the list would grow: constant time a push,
/// and a length in proportion to the work in flight.
pub(super) fn push_pruning<T>(list: &mut Vec<T>, item: T, is_done: impl Fn(&T) -> bool) {
    if list.len() == list.capacity() {
        list.retain(|item| !is_done(item));
        list.reserve(list.len());
    }
    list.push(item);
}
