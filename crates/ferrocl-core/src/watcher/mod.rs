//! Noticing that commands have ended, without a thread for each.
//!
//! The driver's callback only wakes one thread of ours, which then asks for the outcome itself.
//! Some drivers never call back for a failed command, so that thread also looks at what is left a
//! few times a second.

#![allow(unsafe_code)]

mod callbacks;

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ptr::without_provenance_mut;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ferrocl_info::call;
use ferrocl_info::constants::ExecutionStatus;
use ferrocl_info::sys::cl_event;
use parking_lot::{Condvar, Mutex, MutexGuard};

pub(crate) use callbacks::Callbacks;

use crate::error::{Attempt, Result};
use crate::order::{Command, Tracker};
use crate::threads::{self, Task, callback, exit};

const SWEEP_INTERVAL: Duration = Duration::from_millis(250);

/// A command, and how far it must get.
#[derive(Clone)]
struct Goal {
    command: Arc<Command>,
    status: ExecutionStatus,
    /// The driver makes progress only while it is waited for.
    needs_wait: bool,
}

struct Watches {
    waiting: BTreeMap<usize, (Goal, Task)>,
    /// The ids of those that have reached their goal.
    reached: Vec<usize>,
    sweep_now: bool,
    next_id: usize,
    has_thread: bool,
}

static WATCHES: Mutex<Watches> = Mutex::new(Watches {
    waiting: BTreeMap::new(),
    reached: Vec::new(),
    sweep_now: false,
    next_id: 0,
    has_thread: false,
});
static CHANGED: Condvar = Condvar::new();

/// Runs `action`, which must be brief, once the command has reached `status` or failed. For
/// `Complete` the command has been waited for by then. On an error, `action` is dropped.
pub(crate) fn when(
    tracker: &Tracker,
    command: &Arc<Command>,
    status: ExecutionStatus,
    action: impl FnOnce() + Send + 'static,
) -> Result<()> {
    let needs_wait = tracker.workarounds.runs_in_caller;
    if !needs_wait {
        tracker.flush_for(command).attempting(|| "flush a queue for its event".into())?;
    }
    watch(Goal { command: command.clone(), status, needs_wait }, Box::new(action))
}

/// As [`when`] for `Complete`, of a command that was flushed to a driver with threads of its own.
pub(crate) fn when_flushed_ends(
    command: &Arc<Command>,
    action: impl FnOnce() + Send + 'static,
) -> Result<()> {
    let status = ExecutionStatus::Complete;
    watch(Goal { command: command.clone(), status, needs_wait: false }, Box::new(action))
}

fn watch(goal: Goal, action: Task) -> Result<()> {
    let mut watches = WATCHES.lock();
    if !watches.has_thread {
        threads::spawn("events", serve)?;
        watches.has_thread = true;
    }
    let id = watches.next_id;
    watches.next_id = id.wrapping_add(1);
    watches.waiting.insert(id, (goal.clone(), action));
    if watches.waiting.len() == 1 {
        CHANGED.notify_one();
    }
    drop(watches);

    let (event, data) = (&goal.command.event, without_provenance_mut(id));
    if !goal.needs_wait {
        let (raw, status) = (event.as_raw(), goal.status.code());
        // SAFETY: the command keeps the event alive, and the data is a number, never followed as a
        // pointer. If the driver refuses, a sweep finds the event all the same.
        let _ =
            unsafe { call!(event.platform(), clSetEventCallback(raw, status, Some(notify), data)) };
    }
    if goal.is_reached() {
        notify(std::ptr::null_mut(), 0, data);
    }
    Ok(())
}

/// Looks at every watched command now.
pub(crate) fn sweep_now() {
    WATCHES.lock().sweep_now = true;
    CHANGED.notify_one();
}

extern "system" fn notify(_: cl_event, _: i32, id: *mut c_void) {
    WATCHES.lock().reached.push(id.addr());
    CHANGED.notify_one();
}

impl Goal {
    fn is_reached(&self) -> bool {
        (self.needs_wait && !self.command.is_blocked()) || self.command.has_reached(self.status)
    }
}

fn serve() {
    let mut next_sweep = Instant::now() + SWEEP_INTERVAL;
    let mut watches = WATCHES.lock();
    loop {
        let (mut reached, mut unsure) = (std::mem::take(&mut watches.reached), Vec::new());
        if std::mem::take(&mut watches.sweep_now) || Instant::now() >= next_sweep {
            unsure.extend(watches.waiting.iter().map(|(id, (goal, _))| (*id, goal.clone())));
            next_sweep = Instant::now() + SWEEP_INTERVAL;
        }
        if watches.waiting.is_empty() {
            CHANGED.wait(&mut watches);
        } else if reached.is_empty() && unsure.is_empty() {
            CHANGED.wait_until(&mut watches, next_sweep);
        } else {
            let look = move || {
                reached.extend(
                    unsure.into_iter().filter(|(_, goal)| goal.is_reached()).map(|(id, _)| id),
                );
                reached.into_iter().for_each(act);
            };
            MutexGuard::unlocked(&mut watches, || exit::unless_exiting(look));
        }
    }
}

fn act(id: usize) {
    let Some((goal, action)) = WATCHES.lock().waiting.remove(&id) else { return };
    if goal.status == ExecutionStatus::Complete || goal.needs_wait {
        // Seeing the status does not yet make the command's writes visible; a wait does.
        goal.command.wait_until_ended();
    }
    let _ = callback::catching(action);
}
