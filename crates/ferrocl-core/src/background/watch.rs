//! Noticing that commands have ended, without a thread for each.
//!
//! The driver's callback only wakes one thread of ours, which then asks for the outcome itself.
//! Some drivers never call back for a failed command, so that thread also looks at what is left a
//! few times a second.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ptr::without_provenance_mut;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ferrocl_info::call;
use ferrocl_info::constants::ExecutionStatus;
use ferrocl_info::sys::cl_event;
use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::error::Attempt;
use crate::order::Mark;
use crate::{Context, Error, Result, callback};

const SWEEP_INTERVAL: Duration = Duration::from_millis(250);

/// A command, and how far it must get.
#[derive(Clone)]
struct Goal {
    mark: Arc<Mark>,
    status: ExecutionStatus,
    /// The driver makes progress only while it is waited for.
    needs_wait: bool,
}

struct Watches {
    waiting: BTreeMap<usize, (Goal, callback::Job)>,
    fired: Vec<usize>,
    sweep_now: bool,
    next_id: usize,
    running: bool,
}

static WATCHES: Mutex<Watches> = Mutex::new(Watches {
    waiting: BTreeMap::new(),
    fired: Vec::new(),
    sweep_now: false,
    next_id: 0,
    running: false,
});
static CHANGED: Condvar = Condvar::new();

/// Runs `action`, which must be brief, once the command has reached `status` or failed. For
/// `Complete` the command has been waited for by then. On an error, `action` is dropped.
pub(crate) fn when(
    context: &Context,
    mark: &Arc<Mark>,
    status: ExecutionStatus,
    action: impl FnOnce() + Send + 'static,
) -> Result<()> {
    let tracker = context.tracker();
    let goal = Goal { mark: mark.clone(), status, needs_wait: tracker.quirks.runs_in_caller };
    if !goal.needs_wait {
        tracker.flush_for(mark).attempting(|| "flush a queue for its event".into())?;
    }
    let mut watches = WATCHES.lock();
    if !watches.running {
        super::spawn("events", serve).map_err(Error::other)?;
        watches.running = true;
    }
    let id = watches.next_id;
    watches.next_id = id.wrapping_add(1);
    if watches.waiting.insert(id, (goal.clone(), Box::new(action))).is_none() {
        CHANGED.notify_one();
    }
    drop(watches);

    if !goal.needs_wait {
        let (event, data) = (mark.event.as_raw(), without_provenance_mut(id));
        // SAFETY: the mark keeps the event alive, and the data is a number, never followed as a
        // pointer. If the driver refuses, a sweep finds the event all the same.
        let _ = unsafe {
            call!(mark.event.platform(), clSetEventCallback(event, status.code(), Some(fire), data))
        };
    }
    if goal.is_reached() {
        fire(std::ptr::null_mut(), 0, without_provenance_mut(id));
    }
    Ok(())
}

/// Looks at every watched command now.
pub(crate) fn sweep_now() {
    WATCHES.lock().sweep_now = true;
    CHANGED.notify_one();
}

extern "system" fn fire(_: cl_event, _: i32, id: *mut c_void) {
    WATCHES.lock().fired.push(id.addr());
    CHANGED.notify_one();
}

impl Goal {
    fn is_reached(&self) -> bool {
        (self.needs_wait && !self.mark.gates.are_blocking()) || self.mark.has_reached(self.status)
    }
}

fn serve() {
    let mut next_sweep = Instant::now() + SWEEP_INTERVAL;
    let mut watches = WATCHES.lock();
    loop {
        let fired = std::mem::take(&mut watches.fired);
        let mut unsure = Vec::new();
        if std::mem::take(&mut watches.sweep_now) || Instant::now() >= next_sweep {
            unsure.extend(watches.waiting.iter().map(|(id, (goal, _))| (*id, goal.clone())));
            next_sweep = Instant::now() + SWEEP_INTERVAL;
        }
        if watches.waiting.is_empty() {
            CHANGED.wait(&mut watches);
        } else if fired.is_empty() && unsure.is_empty() {
            CHANGED.wait_until(&mut watches, next_sweep);
        } else {
            MutexGuard::unlocked(&mut watches, || {
                let mut swept = Vec::new();
                super::unless_exiting(|| {
                    swept.extend(
                        unsure.into_iter().filter(|(_, g)| g.is_reached()).map(|(id, _)| id),
                    );
                    fired.into_iter().chain(swept).for_each(finish);
                });
            });
        }
    }
}

fn finish(id: usize) {
    let Some((goal, action)) = WATCHES.lock().waiting.remove(&id) else { return };
    if goal.status == ExecutionStatus::Complete || goal.needs_wait {
        // Seeing the status does not yet make the command's writes visible; a wait does.
        goal.mark.wait_until_over();
    }
    let _ = callback::catching(action);
}
