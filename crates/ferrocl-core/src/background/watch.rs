//! Noticing that commands have ended, without a thread for each.
//!
//! The driver's callback only wakes one thread of ours, which then asks for the outcome itself.
//! Some drivers never call back for a failed command, so that thread also looks at what is left a
//! few times a second.

#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::ffi::c_void;
use std::ptr::without_provenance_mut;
use std::sync::{Arc, Condvar};
use std::time::{Duration, Instant};

use ferrocl_info::call;
use ferrocl_info::constants::ExecutionStatus;
use ferrocl_info::sys::cl_event;

use super::Job;
use crate::error::Attempt;
use crate::order::Mark;
use crate::sync::{Mutex, unpoisoned};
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
    /// By id. One that has ended leaves a gap until it is at the front, or until the next sweep.
    waiting: VecDeque<(usize, Option<(Goal, Job)>)>,
    fired: Vec<usize>,
    sweep_now: bool,
    next_id: usize,
    running: bool,
}

static WATCHES: Mutex<Watches> = Mutex::new(Watches {
    waiting: VecDeque::new(),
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
    add(context, mark, status, Box::new(action))
}

fn add(context: &Context, mark: &Arc<Mark>, status: ExecutionStatus, action: Job) -> Result<()> {
    let tracker = context.tracker();
    let goal = Goal { mark: mark.clone(), status, needs_wait: tracker.quirks.runs_in_caller };
    if !goal.needs_wait {
        tracker.flush_for(mark).attempting(|| "flush a queue for its event".into())?;
    }
    let mut watches = WATCHES.lock();
    if !watches.running {
        super::spawn("events", Box::new(serve)).map_err(Error::other)?;
        watches.running = true;
    }
    let id = watches.next_id;
    watches.next_id = id.wrapping_add(1);
    watches.waiting.push_back((id, Some((goal.clone(), action))));
    CHANGED.notify_one();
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

impl Watches {
    fn take(&mut self, id: usize) -> Option<(Goal, Job)> {
        // Ids wrap around, so they are compared by their distance from the oldest.
        let oldest = self.waiting.front()?.0;
        let age = |id: usize| id.wrapping_sub(oldest);
        let index = self.waiting.binary_search_by_key(&age(id), |watch| age(watch.0)).ok()?;
        let watch = self.waiting[index].1.take();
        while self.waiting.pop_front_if(|(_, watch)| watch.is_none()).is_some() {}
        watch
    }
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
        let mut fired = std::mem::take(&mut watches.fired);
        let mut unsure = Vec::new();
        if std::mem::take(&mut watches.sweep_now) || Instant::now() >= next_sweep {
            watches.waiting.retain(|(id, watch)| {
                unsure.extend(watch.as_ref().map(|(goal, _)| (*id, goal.clone())));
                watch.is_some()
            });
            next_sweep = Instant::now() + SWEEP_INTERVAL;
        }
        if watches.waiting.is_empty() {
            watches = unpoisoned(CHANGED.wait(watches));
        } else if fired.is_empty() && unsure.is_empty() {
            let pause = next_sweep.saturating_duration_since(Instant::now());
            watches = unpoisoned(CHANGED.wait_timeout(watches, pause)).0;
        } else {
            let look = Box::new(move || {
                fired.extend(unsure.iter().filter(|(_, goal)| goal.is_reached()).map(|(id, _)| id));
                drop(unsure);
                fired.into_iter().for_each(finish);
            });
            drop(watches);
            super::unless_exiting(look);
            watches = WATCHES.lock();
        }
    }
}

fn finish(id: usize) {
    let Some((goal, action)) = WATCHES.lock().take(id) else { return };
    if goal.status == ExecutionStatus::Complete || goal.needs_wait {
        // Seeing the status does not yet make the command's writes visible; a wait does.
        goal.mark.wait_until_over();
    }
    let _ = callback::catching(action);
}
