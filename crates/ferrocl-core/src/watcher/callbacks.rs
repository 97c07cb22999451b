//! Users' event callbacks, which `finish` and the end of the process wait for.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ferrocl_info::constants::ExecutionStatus;
use parking_lot::{Condvar, Mutex};

use crate::error::{Error, Result};
use crate::order::{Command, QueueCore, Tracker, is_pending};
use crate::threads::{callback, exit};

/// After this long without its callback, the driver is suspected of having lost it.
const USUAL_DELAY: Duration = Duration::from_millis(2);

/// A queue's id, where none counts as 0, and a callback's.
type Key = (u64, u64);

/// The callbacks of one context.
#[derive(Default)]
pub(crate) struct Callbacks {
    state: Mutex<State>,
    one_has_run: Condvar,
    /// Spares `finish` the lock in a context that has never had a callback.
    was_used: AtomicBool,
}

#[derive(Default)]
struct State {
    /// Those that have not run to their end.
    pending: BTreeMap<Key, Arc<Command>>,
    next_id: u64,
    /// Each with its queue's id.
    panics: Vec<(u64, String)>,
}

/// Counts a callback as pending until it is dropped, whether or not it has run.
struct Registration(Arc<Callbacks>, Key);

impl Drop for Registration {
    fn drop(&mut self) {
        let _command = self.0.state.lock().pending.remove(&self.1);
        self.0.one_has_run.notify_all();
    }
}

impl Callbacks {
    /// Runs `action` on the callback thread once `command` has reached `status` or failed.
    pub fn add(
        self: &Arc<Self>,
        tracker: &Tracker,
        command: &Arc<Command>,
        status: ExecutionStatus,
        action: impl FnOnce() + Send + 'static,
    ) -> Result<()> {
        self.was_used.store(true, Ordering::Relaxed);
        let mut state = self.state.lock();
        let queue = command.queue.as_ref().map_or(0, |queue| queue.id);
        let pending = Registration(self.clone(), (queue, state.next_id));
        state.next_id += 1;
        state.pending.insert(pending.1, command.clone());
        drop(state);
        let run = move || {
            let panic = callback::catching(action).err();
            pending.0.state.lock().panics.extend(panic.map(|text| (queue, text)));
            drop(pending);
        };
        super::when(tracker, command, status, || callback::defer(run))
    }

    pub fn was_used(&self) -> bool {
        self.was_used.load(Ordering::Relaxed)
    }

    /// Reports the panics in the callbacks of `queue` and of user events or, with no queue, in all.
    pub fn report_panics(&self, queue: Option<&QueueCore>) -> Result<()> {
        let is_due =
            |(own, _): &mut (u64, _)| *own == 0 || queue.is_none_or(|queue| queue.id == *own);
        let panics: Vec<_> =
            self.state.lock().panics.extract_if(.., is_due).map(|(_, text)| text).collect();
        if panics.is_empty() { Ok(()) } else { Err(Error::Panicked(panics.join("; "))) }
    }

    /// The callbacks of these queues' commands that have not run yet.
    pub fn pending_on(&self, queues: RangeInclusive<u64>) -> Vec<(Key, Arc<Command>)> {
        let state = self.state.lock();
        let chosen = state.pending.range((*queues.start(), 0)..=(*queues.end(), u64::MAX));
        chosen.map(|(key, command)| (*key, command.clone())).collect()
    }

    /// Waits for callbacks whose queues have been waited for, and says whether there were any. Those
    /// behind an unset user event or a pending foreign one are left out.
    pub fn wait_for(&self, mut due: Vec<(Key, Arc<Command>)>) -> bool {
        due.retain(|(_, command)| {
            !command.is_blocked() && (command.queue.is_some() || !is_pending(&command.event))
        });
        // Callbacks run one at a time, so one that calls `finish` cannot wait for the others.
        if due.is_empty() || exit::is_in_task() {
            return false;
        }

        let (mut state, mut has_swept) = (self.state.lock(), false);
        for (id, _) in &due {
            let has_not_run = |state: &mut State| state.pending.contains_key(id);
            if !has_swept
                && self.one_has_run.wait_while_for(&mut state, has_not_run, USUAL_DELAY).timed_out()
            {
                super::sweep_now();
                has_swept = true;
            }
            self.one_has_run.wait_while(&mut state, has_not_run);
        }
        true
    }
}
