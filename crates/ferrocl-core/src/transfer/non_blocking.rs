//! Transfers that go on after the call returns.

#![allow(unsafe_code)]

use std::sync::Arc;
use std::time::Duration;

use ferrocl_info::EventHandle;
use ferrocl_info::constants::ExecutionStatus;

use crate::context::shortage;
use crate::error::Attempt;
use crate::memory::View;
use crate::order::{
    Command, Enqueue, Mode, Outcome, QueueCore, complete_user_event, create_user_event, is_pending,
    persistently,
};
use crate::staging::{Route, Staging, Transfer};
use crate::threads::{Worker, poll_until};
use crate::{Event, Queue, Result, watcher};

/// A smaller transfer ends in about the time that a flush takes.
const WORTH_A_FLUSH: usize = 64 << 10;
/// A driver takes several times this to call back, so a queue that is about to arrive is polled.
const LONGEST_POLL: Duration = Duration::from_micros(50);

/// One for each direction, since the bus carries both at once.
static UPLOADS: Worker = Worker::new("uploads");
static DOWNLOADS: Worker = Worker::new("downloads");

/// A transfer that has been started.
pub(crate) struct InFlight {
    pub event: Event,
    pub bytes: usize,
}

/// Completes a user event when it is dropped, and then decides the outcome.
struct Completion(EventHandle, Arc<Outcome>);

impl Drop for Completion {
    fn drop(&mut self) {
        let _ = complete_user_event(&self.0);
        self.1.decide(None);
    }
}

impl Queue {
    /// Starts `transfer`, which uses `view` as `mode` says. After an error, nothing was started.
    ///
    /// # Safety
    ///
    /// The box lies within both sides, and the host's stays lent until the event's command has ended.
    pub(crate) unsafe fn start_transfer(
        &self,
        view: &View,
        mode: Mode,
        transfer: Transfer,
    ) -> Result<InFlight> {
        let (context, bytes) = (self.context(), transfer.bytes());
        if bytes == 0 {
            return Ok(InFlight { event: self.marker()?, bytes });
        }
        view.allocation.check_host_may(transfer.upload)?;
        context.tracker().wait_for_dropped_memory();
        let (route, worker) =
            (self.route(&transfer), if transfer.upload { &UPLOADS } else { &DOWNLOADS });
        // With several devices, a driver may order the pieces behind the commands that await them.
        let command =
            if route.is_threaded() && context.devices().len() == 1 && worker.start().is_ok() {
                // SAFETY: the caller's promise is the same.
                unsafe { self.start_on_threads(view, mode, transfer, route, worker)? }
            } else {
                // SAFETY: the caller lends the host's side for long enough.
                let call = &mut |with: Enqueue<'_>| unsafe { transfer.enqueue(with, false) };
                let command = self.submit_awaited(transfer.label(), &[view.access(mode)], call)?;
                // Work that nobody flushes would start only when it is waited for, and overlap nothing.
                if bytes >= WORTH_A_FLUSH && !context.workarounds().runs_in_caller {
                    let _ = self.flush();
                }
                command
            };
        if route == Route::PlainUntilPinned {
            let (staging, device) = (context.shared().staging.clone(), self.device().clone());
            let pin = move || staging.pin_in_background(&device);
            let _ = watcher::when(context.tracker(), &command, ExecutionStatus::Complete, pin);
        }
        Ok(InFlight { event: Event::new(context, command), bytes })
    }

    /// The queue gets two markers. The host moves the pieces once the first is reached, and the second
    /// waits for that, so the transfer keeps its place in program order.
    ///
    /// # Safety
    ///
    /// As for [`start_transfer`](Self::start_transfer).
    unsafe fn start_on_threads(
        &self,
        view: &View,
        mode: Mode,
        transfer: Transfer,
        route: Route,
        worker: &'static Worker,
    ) -> Result<Arc<Command>> {
        let moved = Completion(create_user_event(self.context())?, Outcome::undecided());
        // That also keeps this transfer's own memory object.
        self.core().wait_for_host_work(&moved.1);
        let (access, mut first) = (view.access(mode), None);
        let command = self.submit_awaited(transfer.staged_label(), &[access], &mut |with| {
            first = Some(with.with_event(Enqueue::marker)?);
            // Not after the second marker: rusticl would then report neither until both have started.
            persistently(|| self.core().flush())?;
            with.after(&[moved.0.as_raw()]).marker()
        })?;
        let start =
            command.with_same_blockers(first.expect("the first marker comes before the second"));
        let (staging, queue, reached) =
            (self.context().shared().staging.clone(), self.core().clone(), start.clone());
        command.set_host_work(move || {
            if reached.wait_until_ended().is_none() {
                // SAFETY: the second marker holds conflicting commands and the owner back until `moved`.
                unsafe { move_now(&staging, route, &queue, transfer) };
            }
            drop(moved);
        });
        let pending = command.clone();
        worker.run(move || run_when_reached(worker, &start, pending));
        Ok(command)
    }
}

/// Runs on `worker`, which must not wait for one queue while transfers on others could go on.
fn run_when_reached(worker: &'static Worker, start: &Arc<Command>, command: Arc<Command>) {
    let can_start = || !command.has_host_work() || !is_pending(&start.event);
    if start.is_blocked() || !poll_until(Some(LONGEST_POLL), can_start) {
        let later = command.clone();
        if watcher::when_flushed_ends(start, move || worker.run(move || later.run_host_work()))
            .is_err()
        {
            command.wait_until_ended();
        }
    } else if command.has_host_work() {
        command.run_host_work();
    }
}

/// # Safety
///
/// As for [`Staging::run`].
unsafe fn move_now(staging: &Arc<Staging>, route: Route, queue: &QueueCore, transfer: Transfer) {
    // SAFETY: the caller's promise is the same, and the plain call is waited for.
    let moved = unsafe { staging.run(route, queue, transfer) }.or_else(|_| {
        let internal = staging.queues.on(&queue.device)?;
        shortage::making_room_without_waiting(|| {
            // SAFETY: as above.
            Enqueue::on(&internal)
                .and_wait(|with| unsafe { transfer.enqueue(with, false) })
                .attempting(|| transfer.label().to_string())
        })
    });
    if let Err(error) = moved {
        staging.faults.record_error(&error);
    }
}
