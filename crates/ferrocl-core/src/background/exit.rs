//! A clean exit with work pending.
//!
//! `exit` runs the static destructors of the driver and its compiler while the driver's threads may
//! still be using them. So an `atexit` handler waits for the work first. Handlers run last-in
//! first-out, and a compiler registers more whenever it runs, so ours is registered again by a
//! thread-local destructor: `exit` runs those of its thread before any handler. The handler does not
//! call the driver itself, whose own thread-local state may be gone by then.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Condvar};
use std::time::Duration;

use super::Job;
use crate::sync::{Mutex, unpoisoned};
use crate::{context, trace};

/// A kernel that never ends must not keep the process from ending.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// Nor must a callback that never returns.
const LONGEST_WAIT_FOR_THREADS: Duration = Duration::from_secs(2);

/// What the library's own threads are doing.
struct Background {
    may_start: bool,
    jobs: usize,
}

static BACKGROUND: Mutex<Background> = Mutex::new(Background { may_start: true, jobs: 0 });
static JOB_ENDED: Condvar = Condvar::new();

struct ThreadGuard {
    is_main: bool,
}

impl Drop for ThreadGuard {
    fn drop(&mut self) {
        static LEFT: AtomicU32 = AtomicU32::new(1 << 16);
        if self.is_main || spend(&LEFT) {
            register();
        }
    }
}

thread_local! {
    static GUARD: ThreadGuard =
        ThreadGuard { is_main: std::thread::current().name() == Some("main") };
    /// The background jobs that this thread is inside, which its own exit cannot wait for.
    static OWN_JOBS: Cell<usize> = const { Cell::new(0) };
}

/// Arranges the wait for an exit from this thread.
pub(crate) fn guard_thread() {
    let _ = GUARD.try_with(|_| ());
}

/// Also arranges it for an exit from a thread that never uses the library, as far as that can be
/// done: call it again after whatever may have given the driver new statics.
pub(crate) fn guard_exit() {
    static LEFT: AtomicU32 = AtomicU32::new(1 << 12);
    guard_thread();
    if spend(&LEFT) {
        register();
    }
}

/// A handler takes a few words of memory for good, so their number is limited.
fn spend(left: &AtomicU32) -> bool {
    left.try_update(Ordering::Relaxed, Ordering::Relaxed, |n| n.checked_sub(1)).is_ok()
}

/// Windows stops the other threads, the driver's included, before it runs any handler.
fn register() {
    unsafe extern "C" {
        fn atexit(handler: extern "C" fn()) -> c_int;
    }
    if cfg!(unix) {
        // SAFETY: the handler does not unwind, and its code is never unloaded.
        unsafe { atexit(before_exit) };
    }
}

extern "C" fn before_exit() {
    static HAS_RUN: AtomicBool = AtomicBool::new(false);
    if HAS_RUN.swap(true, Ordering::Relaxed) {
        return;
    }
    on_fresh_thread(Box::new(|| {
        context::live().iter().for_each(|context| context.tracker.drain());
        trace::finish_at_exit();
    }));
    let (mut background, own) = (BACKGROUND.lock(), OWN_JOBS.get());
    background.may_start = false;
    let is_busy = |now: &mut Background| now.jobs > own;
    drop(unpoisoned(JOB_ENDED.wait_timeout_while(background, LONGEST_WAIT_FOR_THREADS, is_busy)));
}

fn on_fresh_thread(work: Job) {
    let state = Arc::new((Mutex::new(false), Condvar::new()));
    let shared = state.clone();
    let body = Box::new(move || {
        let _ = crate::callback::catching(work);
        *shared.0.lock() = true;
        shared.1.notify_one();
    });
    if super::spawn("exit", body).is_ok() {
        let (is_done, changed) = &*state;
        drop(unpoisoned(changed.wait_timeout_while(is_done.lock(), LONGEST_WAIT, |done| !*done)));
    }
}

/// Runs `work`, which calls the driver, from a `Drop` that may be a thread-local's destructor.
pub(crate) fn outside_teardown(context: Arc<context::Shared>, work: fn(&context::Shared)) {
    // Oclgrind alone keeps thread-local state that a late call aborts on.
    if context.tracker.quirks.runs_in_caller {
        on_fresh_thread(Box::new(move || work(&context)));
    } else {
        work(&context);
    }
}

/// Runs background `work` that may call the driver, unless the process has begun to exit. The exit
/// waits for work that has started.
pub(crate) fn unless_exiting(work: Job) {
    let mut background = BACKGROUND.lock();
    if !background.may_start {
        // Dropping what it holds would call the driver too.
        return std::mem::forget(work);
    }
    background.jobs += 1;
    drop(background);
    OWN_JOBS.set(OWN_JOBS.get() + 1);
    let _ = crate::callback::catching(work);
    OWN_JOBS.set(OWN_JOBS.get() - 1);
    BACKGROUND.lock().jobs -= 1;
    JOB_ENDED.notify_one();
}
