//! A context's ordering state: whether it is tracked, and its queues.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use ferrocl_info::{ContextHandle, EventHandle};
use parking_lot::Mutex;

use super::pace::Pacing;
use super::queue_state::QueueState;
use super::reports::{OpenBatches, Reports};
use super::short_reads::ShortReads;
use super::{Command, Faults, History, InternalQueues, Mode, Outcome, QueueCore};
use crate::error::{Attempt, Result};
use crate::workarounds::Workarounds;

pub(crate) struct Tracker {
    /// Held across each enqueue, which never blocks, and never across a wait. It is taken before a
    /// history's lock, and that before an outcome's.
    pub(super) state: Mutex<State>,
    /// Set, under `state`'s lock, when tracking begins: a marker that follows the commands before.
    start: OnceLock<Option<Arc<Command>>>,
    pub(super) pacing: Pacing,
    pub(super) reports: Reports,
    pub(super) short_reads: ShortReads,
    pub faults: Arc<Faults>,
    pub internal_queues: Arc<InternalQueues>,
    pub workarounds: Workarounds,
}

#[derive(Default)]
pub(super) struct State {
    /// The id of the one queue that has had work, until tracking begins.
    pub only_queue: Option<u64>,
    /// Whether a command may fail without the driver's knowledge. Until then no history has an outcome.
    pub has_outcomes: bool,
    pub queues: BTreeMap<u64, QueueState>,
    /// How many queues there may be before the idle ones are forgotten.
    most_queues: usize,
    pub open_batches: OpenBatches,
}

impl State {
    /// Whether a flush of `queue` may spin, on a driver that runs commands in the caller. It runs an
    /// out-of-order queue that it depends on in order, so that one's user events count too.
    fn flush_may_spin(&self, queue: &QueueCore) -> bool {
        let counts = |other: &QueueState| other.queue.id == queue.id || !other.queue.in_order;
        self.queues.values().any(|other| counts(other) && other.is_blocked())
    }

    /// Lets go of the queues whose work has ended. The others may have been dropped, so they get the
    /// flush that releasing them would have given.
    fn forget_idle_queues(&mut self, workarounds: &Workarounds) {
        let is_idle = |state: &&QueueState| {
            !(workarounds.runs_in_caller && self.flush_may_spin(&state.queue))
                && state.queue.flush_if_needed().is_ok()
                && state.outstanding.iter().all(|command| command.has_ended())
        };
        let idle: Vec<_> = self.queues.values().filter(is_idle).map(|idle| idle.queue.id).collect();
        idle.iter().for_each(|id| drop(self.queues.remove(id)));
        self.most_queues = 2 * self.queues.len();
    }

    /// The one queue before tracking begins, if it may have work that made no event.
    fn busy_only_queue(&self) -> Option<&Arc<QueueCore>> {
        let queue = &self.queues.get(&self.only_queue?)?.queue;
        (queue.submitted.load(Ordering::Relaxed) > queue.finished.load(Ordering::Relaxed))
            .then_some(queue)
    }
}

impl Tracker {
    /// `device_memory` is in bytes.
    pub fn new(context: &ContextHandle, device_memory: usize, workarounds: Workarounds) -> Self {
        Self {
            state: Mutex::default(),
            start: OnceLock::new(),
            pacing: Pacing::new(device_memory),
            reports: Reports::default(),
            short_reads: ShortReads::default(),
            faults: Arc::default(),
            internal_queues: Arc::new(InternalQueues::new(context)),
            workarounds,
        }
    }

    pub(super) fn is_tracked(&self) -> bool {
        self.start.get().is_some()
    }

    pub(super) fn start(&self) -> Option<&Arc<Command>> {
        self.start.get()?.as_ref()
    }

    pub fn new_history(&self) -> History {
        History::new(&self.faults, self.is_tracked())
    }

    /// Tracks every command from now on.
    pub fn track(&self) -> Result<()> {
        self.track_locked(&mut self.state.lock())
    }

    fn track_locked(&self, state: &mut State) -> Result<()> {
        let mut start = None;
        if let Some(only) = state.only_queue.and_then(|id| state.queues.get_mut(&id)) {
            let marker = only.queue.marker(&self.faults);
            let marker = marker.attempting(|| "start ordering commands across queues".into())?;
            only.record(&marker, false);
            self.reports.close(&mut state.open_batches, Some(&marker));
            start = Some(marker);
        }
        (state.only_queue, state.has_outcomes) = (None, true);
        self.start.get_or_init(|| start);
        Ok(())
    }

    /// Registers `queue`, and starts tracking if it now must.
    pub(super) fn admit(&self, state: &mut State, queue: &Arc<QueueCore>) -> Result<()> {
        if !self.is_tracked() {
            let is_alone = queue.in_order && state.only_queue.is_none_or(|id| id == queue.id);
            if is_alone && self.faults.count() == 0 {
                state.only_queue = Some(queue.id);
            } else {
                self.track_locked(state)?;
            }
        }
        if !state.queues.contains_key(&queue.id) {
            if state.queues.len() > state.most_queues {
                state.forget_idle_queues(&self.workarounds);
            }
            state.queues.insert(queue.id, QueueState::new(queue));
        }
        Ok(())
    }

    /// A user event, which holds commands back until `unblocked` is decided, and fails them with
    /// `outcome`. The context is tracked.
    pub fn user_event(
        &self,
        event: EventHandle,
        unblocked: &Arc<Outcome>,
        outcome: &Arc<Outcome>,
    ) -> Arc<Command> {
        Command::new(event, None, Some(unblocked.clone()), Some(outcome.clone()), &self.faults)
    }

    /// An event that other code made.
    pub fn foreign_event(&self, event: EventHandle) -> Arc<Command> {
        let command = Command::new(event, None, None, None, &self.faults);
        self.may_wait_for_host(&command);
        command
    }

    /// Runs `body` under the lock that launches set their arguments under.
    pub fn exclusively<T>(&self, body: impl FnOnce() -> T) -> T {
        let _state = self.state.lock();
        body()
    }

    /// Whether a command of `queue` is behind an unset user event.
    pub fn is_blocked(&self, queue: &QueueCore) -> bool {
        self.is_tracked()
            && self.state.lock().queues.get(&queue.id).is_some_and(QueueState::is_blocked)
    }

    pub fn flush(&self, queue: &QueueCore) -> ferrocl_info::Result<()> {
        // There a flush is a wait, so no user event may get in the way between the check and the call.
        let held = self.workarounds.runs_in_caller.then(|| self.state.lock());
        if held.as_ref().is_some_and(|state| state.flush_may_spin(queue)) {
            return Ok(());
        }
        queue.flush()
    }

    /// Makes sure that `command` will run without anybody waiting for it.
    pub fn flush_for(&self, command: &Command) -> ferrocl_info::Result<()> {
        command.queue.as_ref().map_or(Ok(()), |queue| self.flush(queue))
    }

    /// A command that follows all those which made no event, if any of them may still be running.
    pub(super) fn untracked_work(&self) -> ferrocl_info::Result<Option<Arc<Command>>> {
        let mut state = self.state.lock();
        let marker = state.busy_only_queue().map(|queue| queue.marker(&self.faults)).transpose()?;
        if marker.is_some() {
            self.reports.close(&mut state.open_batches, marker.as_ref());
        }
        Ok(marker.or_else(|| self.start().cloned()))
    }

    /// The commands that use the memory behind `history` and are not known to be complete, if the
    /// context is tracked.
    pub(super) fn tracked_uses(&self, history: &History) -> Option<Vec<Arc<Command>>> {
        let (start, mut uses) = (self.start.get()?.as_ref(), Vec::new());
        history.conflicts(Mode::Overwrite, start, |command| uses.push(command.clone()));
        uses.retain(|command| !command.is_complete());
        Some(uses)
    }

    /// Commands that end no earlier than every one which has used the memory behind `history`.
    pub fn last_uses(&self, history: &History) -> ferrocl_info::Result<Vec<Arc<Command>>> {
        match self.tracked_uses(history) {
            Some(uses) => Ok(uses),
            None => Ok(self.untracked_work()?.into_iter().collect()),
        }
    }

    /// Whether a new owner of the memory, on `queue`, would wait for nothing that it is not behind anyway.
    pub fn is_free_for(&self, history: &History, queue: &QueueCore) -> bool {
        let Some(start) = self.start.get() else { return true };
        let mut is_free = true;
        history.conflicts(Mode::Overwrite, start.as_ref(), |command| {
            let is_ahead = queue.in_order && command.is_on(queue) && !command.is_blocked();
            is_free = is_free && (is_ahead || command.is_complete());
        });
        is_free
    }

    /// Whether any command may still be running. Makes no driver call.
    pub fn may_be_busy(&self) -> bool {
        self.is_tracked()
            || self.state.try_lock().is_none_or(|state| state.busy_only_queue().is_some())
    }
}
