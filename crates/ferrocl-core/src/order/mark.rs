//! One enqueued command, and how to learn its true outcome.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use ferrocl_info::constants::{ErrorCode, EventInfo, ExecutionStatus, decode_error};
use ferrocl_info::{EventHandle, call};
use parking_lot::Mutex;

use super::{Failure, Gate, Gates};
use crate::{Error, Result};

/// A polling wait sleeps for a sixteenth of the time so far, within these limits.
const SHORTEST_SLEEP: Duration = Duration::from_micros(10);
const LONGEST_SLEEP: Duration = Duration::from_millis(1);

/// Failures that belong to a whole context.
#[derive(Default)]
pub(crate) struct Health {
    faults: AtomicU32,
    last_fault: Mutex<Option<Arc<Gate>>>,
    panics: Mutex<Vec<String>>,
}

impl Health {
    /// How often the device itself has failed a command.
    pub fn faults(&self) -> u32 {
        self.faults.load(Ordering::Acquire)
    }

    /// OpenCL leaves a context's state undefined after a fault, so all its memory turns suspect.
    #[cold]
    pub fn record_fault(&self, status: i32) -> Arc<Gate> {
        let cause = format!(
            "the device failed a command with {} ({status}); a kernel that goes out of bounds is \
             the usual reason, and most devices then need a new context",
            decode_error(status)
        );
        let gate = Gate::failed(Failure { cause, status });
        *self.last_fault.lock() = Some(gate.clone());
        self.faults.fetch_add(1, Ordering::Release);
        gate
    }

    /// The latest fault, if there were more than `seen`.
    pub fn fault_since(&self, seen: u32) -> Option<Arc<Gate>> {
        if self.faults() == seen { None } else { self.last_fault.lock().clone() }
    }

    pub fn record_panic(&self, message: String) {
        self.panics.lock().push(message);
    }

    pub fn report_panics(&self) -> Result<()> {
        let panics = std::mem::take(&mut *self.panics.lock());
        if panics.is_empty() { Ok(()) } else { Err(Error::Panicked(panics.join("; "))) }
    }
}

/// A command's event, with what the host knows of its fate.
pub(crate) struct Mark {
    pub event: EventHandle,
    /// The queue's id; none for a user event or a foreign one.
    pub lane: Option<u64>,
    pub gates: Gates,
    pub health: Arc<Health>,
    faults_before: u32,
    /// Whether the driver must not be asked to wait. Such a command was flushed at once.
    is_polled: bool,
    /// Set once the command is over: the fault that ended it, if any.
    ended: OnceLock<Option<Arc<Gate>>>,
    /// Held while the host does the command's work: a fault ends the event without waiting for that.
    host_work: Mutex<()>,
}

impl Mark {
    /// An event that is of none of our queues.
    pub fn of_event(event: EventHandle, gates: Gates, health: &Arc<Health>) -> Arc<Self> {
        Self::new(event, None, false, gates, health)
    }

    pub(super) fn new(
        event: EventHandle,
        lane: Option<u64>,
        is_polled: bool,
        gates: Gates,
        health: &Arc<Health>,
    ) -> Arc<Self> {
        let (health, faults_before) = (health.clone(), health.faults());
        let (ended, host_work) = Default::default();
        Arc::new(Self { event, lane, gates, health, faults_before, is_polled, ended, host_work })
    }

    /// The same command, for one that must follow it but does not fail with it.
    pub fn for_order_only(&self) -> Arc<Self> {
        let mut gates = Gates::default();
        gates.inherit(&self.gates, false);
        Self::new(self.event.clone(), self.lane, self.is_polled, gates, &self.health)
    }

    /// As [`wait_until_over`], for this command's event or an earlier one of its queue.
    pub fn wait_in_driver(&self, event: &EventHandle) -> Result<(), i32> {
        let start = Instant::now();
        while self.is_polled
            && let Ok(status) = raw_status(event)
        {
            match (status, start.elapsed() / 16) {
                (..0, _) => return Err(status),
                (0, _) => return Ok(()),
                (_, pause) if pause < SHORTEST_SLEEP => std::thread::yield_now(),
                (_, pause) => std::thread::sleep(pause.min(LONGEST_SLEEP)),
            }
        }
        wait_until_over(event)
    }

    /// Blocks until the driver is done with the command, and so with the memory that it used.
    pub fn wait_until_over(&self) -> &Option<Arc<Gate>> {
        if let Some(ended) = self.ended.get() {
            return ended;
        }
        self.gates.wait_until_released();
        let failed = self.wait_in_driver(&self.event).err();
        let _host_is_done = self.host_work.lock();
        self.ended.get_or_init(|| {
            let earlier = self.health.fault_since(self.faults_before);
            earlier.or_else(|| failed.map(|status| self.health.record_fault(status)))
        })
    }

    /// Runs `work` as part of the command, unless that is already over.
    pub fn work_on_host(&self, work: impl FnOnce()) {
        let _working = self.host_work.lock();
        if self.ended.get().is_none() {
            work();
        }
    }

    /// Waits, and reports a failure as "`what` because …".
    pub fn wait(&self, what: &dyn Fn() -> String) -> Result<()> {
        let fault = self.wait_until_over();
        self.gates.report(what)?;
        fault.iter().try_for_each(|gate| gate.report(what))
    }

    /// The driver's status, where a failure known to the host overrides "complete".
    pub fn status(&self) -> ferrocl_info::Result<i32> {
        let status = raw_status(&self.event)?;
        let failure = self.gates.failure().or_else(|| self.ended.get()?.as_ref()?.failure());
        Ok(failure.filter(|_| status == 0).map_or(status, |failure| failure.status))
    }

    /// Whether the command is known to have reached `status`, or to have failed.
    pub fn has_reached(&self, status: ExecutionStatus) -> bool {
        self.ended.get().is_some()
            || !self.gates.are_blocking()
                && raw_status(&self.event).is_ok_and(|now| now <= status.code())
    }

    /// Without blocking: none while the command is pending, and then the fault that ended it, if any.
    pub fn outcome(&self) -> Option<&Option<Arc<Gate>>> {
        // Seeing the status does not yet make the command's writes visible; a wait does.
        self.has_reached(ExecutionStatus::Complete).then(|| self.wait_until_over())
    }

    /// Whether nothing need wait for the command any more.
    pub fn is_over(&self) -> bool {
        self.outcome().is_some()
    }

    /// Whether the driver ran the command to its end, and so all that it had to wait for.
    pub fn is_complete(&self) -> bool {
        matches!(self.outcome(), Some(None))
    }
}

pub(super) fn raw_status(event: &EventHandle) -> ferrocl_info::Result<i32> {
    let mut status = 0i32;
    let (query, value) = (EventInfo::CommandExecutionStatus.code(), (&raw mut status).cast());
    // SAFETY: the handle keeps the event alive, and this query fills one `cl_int`.
    unsafe {
        call!(
            event.platform(),
            clGetEventInfo(event.as_raw(), query, size_of::<i32>(), value, std::ptr::null_mut())
        )?;
    }
    Ok(status)
}

/// Waits for `event`; the error is the command's negative status.
///
/// Callers lend the driver memory until this returns, so a wait that is merely refused is tried
/// again for as long as the command is seen to be pending.
pub(crate) fn wait_until_over(event: &EventHandle) -> Result<(), i32> {
    const UNANSWERED_TRIES: u32 = 1000;
    let mut unanswered = 0;
    loop {
        // SAFETY: the list is one event, which the handle keeps alive.
        let waited = unsafe { call!(event.platform(), clWaitForEvents(1, &event.as_raw())) };
        let error = match (waited, raw_status(event)) {
            // NVIDIA's wait succeeds on a user event that has failed.
            (_, Ok(status)) if status < 0 => return Err(status),
            (Ok(()), _) => return Ok(()),
            (Err(error), status) => {
                unanswered += u32::from(!status.is_ok_and(|status| status > 0));
                error
            }
        };
        let dependency_failed = error.code() == Some(ErrorCode::ExecStatusErrorForEventsInWaitList);
        // NVIDIA reports a faulting kernel with a code of its own, and keeps doing so.
        if dependency_failed || error.code().is_none() || unanswered == UNANSWERED_TRIES {
            return Err(error.raw_code().unwrap_or(ErrorCode::OutOfResources.code()));
        }
        std::thread::sleep(Duration::from_micros(100));
    }
}
