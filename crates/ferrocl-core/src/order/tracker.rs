//! A context's ordering state: whether it is tracked, its queues, and waiting for them.

#![allow(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ferrocl_info::{QueueHandle, call};
use parking_lot::Mutex;

use super::lane::Lane;
use super::{Gates, Health, History, Mark, Mode, Slot};
use crate::Result;
use crate::error::Attempt;
use crate::queue::QueueCore;
use crate::quirks::Quirks;

/// Whether a wait includes commands that are behind a user event that is still unset.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Patience {
    Everything,
    Runnable,
}

pub(crate) struct Tracker {
    /// Held across each enqueue, which never blocks, and never across a wait.
    pub(super) state: Mutex<State>,
    /// Changed only under `state`'s lock, once.
    tracked: AtomicBool,
    pub health: Arc<Health>,
    pub quirks: Quirks,
}

#[derive(Default)]
pub(super) struct State {
    /// The id of the queue whose commands need no events, while there is one.
    pub sole: Option<u64>,
    /// Whether that queue was given work since it was last seen to be empty.
    pub sole_is_busy: bool,
    /// Follows all the commands from before tracking began.
    pub start: Option<Arc<Mark>>,
    pub lanes: Vec<Lane>,
}

impl State {
    pub fn lane(&mut self, id: u64) -> Option<&mut Lane> {
        self.lanes.iter_mut().find(|lane| lane.id == id)
    }

    /// Whether a flush of queue `id` may spin, on a driver that runs commands in the caller. It
    /// runs an out-of-order queue that it depends on in order, so that one's gates count too.
    fn flush_may_spin(&self, id: u64) -> bool {
        self.lanes.iter().any(|lane| (lane.id == id || !lane.in_order) && lane.is_blocked())
    }

    /// Forgets the queues that were dropped and whose work is over.
    fn retire_lanes(&mut self, quirks: Quirks) {
        for index in (0..self.lanes.len()).rev() {
            let must_wait = quirks.runs_in_caller && self.flush_may_spin(self.lanes[index].id);
            if !must_wait && self.lanes[index].is_retired() {
                self.lanes.remove(index);
            }
        }
    }

    /// Counts a command that queue `id` has taken, and returns its number there.
    pub fn count(&mut self, id: u64) -> u64 {
        self.sole_is_busy = true;
        self.lane(id).map_or(0, |lane| {
            lane.commands += 1;
            lane.commands
        })
    }

    /// A mark that follows the commands which made no event, if any may still be running.
    fn mark_sole(&mut self, health: &Arc<Health>) -> ferrocl_info::Result<Option<Arc<Mark>>> {
        let busy = self.sole.filter(|_| self.sole_is_busy);
        busy.and_then(|id| self.lane(id)).map(|lane| lane.marker(health)).transpose()
    }
}

impl Tracker {
    pub fn new(quirks: Quirks) -> Self {
        Self { state: Mutex::default(), tracked: false.into(), health: Arc::default(), quirks }
    }

    pub fn is_tracked(&self) -> bool {
        self.tracked.load(Ordering::Acquire)
    }

    pub fn new_history(&self) -> History {
        History::new(self.is_tracked(), &self.health)
    }

    /// Tracks every command from now on.
    pub fn track(&self) -> Result<()> {
        self.track_locked(&mut self.state.lock())
    }

    fn track_locked(&self, state: &mut State) -> Result<()> {
        if let Some(lane) = state.sole.and_then(|id| state.lane(id)) {
            let start = lane
                .marker(&self.health)
                .attempting(|| "start ordering commands across queues".into())?;
            lane.record(&start, false);
            state.start = Some(start);
        }
        state.sole = None;
        self.tracked.store(true, Ordering::Release);
        Ok(())
    }

    /// Registers `queue`, starts tracking if it now must, and returns the queue's lane.
    pub(super) fn admit(&self, state: &mut State, queue: &Arc<QueueCore>) -> Result<usize> {
        if !self.is_tracked() {
            let alone = queue.in_order && state.sole.is_none_or(|id| id == queue.id);
            if alone && self.health.faults() == 0 {
                state.sole = Some(queue.id);
            } else {
                self.track_locked(state)?;
            }
        }
        Ok(state.lanes.iter().position(|lane| lane.id == queue.id).unwrap_or_else(|| {
            state.retire_lanes(self.quirks);
            state.lanes.push(Lane::new(queue, self.quirks));
            state.lanes.len() - 1
        }))
    }

    /// Whether a blocking call on queue `id` needs no event: its own return says all there is.
    /// The caller's borrow keeps conflicting commands away until then, so it needs no lock either.
    pub fn may_block_on(&self, id: u64) -> bool {
        !(self.quirks.runs_in_caller || self.quirks.finish_returns_early)
            && self.health.faults() == 0
            && self.state.lock().sole == Some(id)
    }

    /// Runs `body` under the lock that launches set their arguments under.
    pub fn exclusively<T>(&self, body: impl FnOnce() -> T) -> T {
        let _state = self.state.lock();
        body()
    }

    pub fn is_blocked(&self, id: u64) -> bool {
        self.is_tracked() && self.state.lock().lane(id).is_some_and(|lane| lane.is_blocked())
    }

    pub fn flush(&self, queue: &QueueHandle, id: u64) -> ferrocl_info::Result<()> {
        // There a flush is a wait, so no gate may get in the way between the check and the call.
        let held = self.quirks.runs_in_caller.then(|| self.state.lock());
        if held.as_ref().is_some_and(|state| state.flush_may_spin(id)) {
            return Ok(());
        }
        // SAFETY: the handle keeps the queue alive.
        unsafe { call!(queue.platform(), clFlush(queue.as_raw())) }
    }

    /// Makes sure that the command behind `mark` will run without anybody waiting for it.
    pub fn flush_for(&self, mark: &Mark) -> ferrocl_info::Result<()> {
        let Some(id) = mark.lane else { return Ok(()) };
        let queue = self.state.lock().lane(id).map(|lane| lane.handle.clone());
        queue.map_or(Ok(()), |queue| self.flush(&queue, id))
    }

    /// Waits for queue `id`, and reports what failed on it unseen.
    pub fn finish(&self, queue: &QueueHandle, id: u64, patience: Patience) -> Result<()> {
        let what = || "could not finish the queue's work".to_owned();
        let faults = self.health.faults();
        let mut state = self.state.lock();
        let mut marks = state.lane(id).map(|lane| lane.outstanding.clone()).unwrap_or_default();
        let blocked = marks.iter().any(|mark| mark.gates.are_blocking());
        let Quirks { runs_in_caller, finish_returns_early, .. } = self.quirks;
        let commands = state.lane(id).map(|lane| lane.commands);
        // A marker also covers what other libraries enqueued through the raw handle, and unlike
        // `clFinish` nothing that another thread adds meanwhile, perhaps behind a user event.
        let by_marker = self.is_tracked()
            || patience == Patience::Runnable
            || runs_in_caller
            || finish_returns_early;
        if by_marker && !blocked {
            let unused = |event| Mark::of_event(event, Gates::default(), &self.health);
            let marker = match state.lane(id) {
                Some(lane) => lane.marker(&self.health),
                None => Slot::marker_on(queue).map(unused),
            };
            marks.push(marker.attempting(|| "finish the queue".into())?);
        }
        drop(state);

        if !by_marker {
            // SAFETY: the handle keeps the queue alive.
            if let Err(error) = unsafe { call!(queue.platform(), clFinish(queue.as_raw())) } {
                let fault = self.health.record_fault(error.raw_code().unwrap_or(i32::MIN));
                return fault.report(&what);
            }
        }
        for mark in marks {
            if patience == Patience::Everything || !mark.gates.are_blocking() {
                mark.wait_until_over();
            }
        }
        self.health.fault_since(faults).iter().try_for_each(|fault| fault.report(&what))?;
        let mut state = self.state.lock();
        if state.sole == Some(id) && state.lane(id).map(|lane| lane.commands) == commands {
            state.sole_is_busy = false;
        }
        state.lane(id).map_or(Ok(()), |lane| lane.report_unseen_failures())
    }

    /// Commands that end no earlier than every one which has used the memory behind `history`.
    pub fn last_uses(&self, history: &Mutex<History>) -> ferrocl_info::Result<Vec<Arc<Mark>>> {
        let mut state = self.state.lock();
        if !self.is_tracked() {
            return Ok(state.mark_sole(&self.health)?.into_iter().collect());
        }
        let mut history = history.lock();
        history.catch_up(state.start.as_ref());
        Ok(history.conflicts(Mode::Overwrite).filter(|mark| !mark.is_complete()).cloned().collect())
    }

    /// Whether any command may still be running. Makes no driver call.
    pub fn may_be_busy(&self) -> bool {
        self.is_tracked() || self.state.try_lock().is_none_or(|state| state.sole_is_busy)
    }

    /// Waits for all the work that can run, on every queue, and leaves failures unreported.
    pub fn drain(&self) {
        let mut state = self.state.lock();
        let mut marks = Vec::new();
        state.lanes.iter().for_each(|lane| marks.extend_from_slice(&lane.outstanding));
        marks.extend(state.mark_sole(&self.health).ok().flatten());
        drop(state);
        for mark in marks.iter().filter(|mark| !mark.gates.are_blocking()) {
            mark.wait_until_over();
        }
    }
}
