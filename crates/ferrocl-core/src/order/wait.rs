//! Waiting for a command, a queue or a whole context, and reporting what failed.

#![allow(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::Ordering;

use ferrocl_info::call;

use super::queue_state::QueueState;
use super::{Command, QueueCore, Tracker};
use crate::error::{Attempt, Result};

/// Which of a queue's commands a wait includes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wait {
    All,
    /// Not those behind a user event that is still unset.
    Unblocked,
}

impl Tracker {
    /// Waits for `command`, and reports a failure as "`what` because …".
    pub fn wait(&self, command: &Command, what: impl Fn() -> String) -> Result<()> {
        let fault = command.wait_until_ended();
        if let Some(outcome) = &command.outcome {
            self.read_reports_for(outcome);
            outcome.report(&what)?;
        }
        fault.map_or(Ok(()), |fault| Err(fault.report(&what())))
    }

    /// Waits for `queue`, and reports only a fault of the device.
    pub fn wait_for_queue(&self, queue: &Arc<QueueCore>, wait: Wait) -> Result<()> {
        const WHAT: &str = "could not finish the queue's work";
        let faults = self.faults.count();
        let mut state = self.state.lock();
        let own = state.queues.get(&queue.id);
        let mut commands = own.map(|own| own.outstanding.clone()).unwrap_or_default();
        let (is_blocked, submitted) =
            (own.is_some_and(QueueState::is_blocked), queue.submitted.load(Ordering::Relaxed));
        // A marker also covers what other libraries enqueued through the raw handle, and unlike
        // `clFinish` nothing that another thread adds meanwhile, perhaps behind a user event.
        let may_block =
            !self.is_tracked() && wait == Wait::All && self.workarounds.blocking_calls_work();
        let by_marker = !may_block || !state.open_batches.is_empty();
        let marker = (by_marker && !is_blocked).then(|| queue.marker(&self.faults));
        let marker = marker.transpose().attempting(|| "finish the queue".into())?;
        if self.is_tracked() || state.only_queue == Some(queue.id) {
            self.reports.close(&mut state.open_batches, marker.as_ref());
        }
        let has_outcomes = state.has_outcomes;
        if has_outcomes {
            // rusticl may not show an earlier command as complete until it is waited for itself.
            commands.extend(self.reports.last_commands_on(queue));
        }
        drop(state);

        let handle = &queue.handle;
        // SAFETY: the handle keeps the queue alive.
        let finish = || unsafe { call!(handle.platform(), clFinish(handle.as_raw())) };
        if !by_marker && let Err(error) = finish() {
            return Err(self.faults.record_error(&error.into()).report(WHAT));
        }
        if let Some(marker) = &marker
            && may_block
            && !self.workarounds.reads_leave_a_thread_idle
        {
            self.read_reports_behind(queue, marker);
        }
        commands.extend(marker);
        for command in commands.iter().filter(|each| wait == Wait::All || !each.is_blocked()) {
            command.wait_until_ended();
        }
        if has_outcomes {
            self.read_ended_reports();
        }
        if let Some(fault) = self.faults.since(faults) {
            return Err(fault.report(WHAT));
        }
        if !is_blocked {
            queue.finished.store(submitted, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Waits for all the work that can run, on every queue, and leaves failures unreported.
    pub fn drain(&self) {
        let mut commands = Vec::from_iter(self.untracked_work().ok().flatten());
        self.state
            .lock()
            .queues
            .values()
            .for_each(|state| commands.extend_from_slice(&state.outstanding));
        for command in commands.iter().filter(|command| !command.is_blocked()) {
            command.wait_until_ended();
        }
    }
}
