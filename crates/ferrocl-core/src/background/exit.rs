//! A clean exit with work pending.
//!
//! `exit` runs the static destructors of the driver and its compiler while the driver's threads may
//! still be using them. So the work is waited for first. The main thread's thread-local destructors
//! run before any static one; an `atexit` handler covers an exit from another thread. Neither calls
//! the driver itself, whose own thread-local state may be gone by then.

#![allow(unsafe_code)]

use std::sync::mpsc::channel;
use std::time::Duration;

use parking_lot::RwLock;

use crate::{context, trace};

/// A kernel that never ends must not keep the process from ending.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

static EXITING: RwLock<bool> = RwLock::new(false);

struct ThreadGuard {
    is_main: bool,
}

impl Drop for ThreadGuard {
    fn drop(&mut self) {
        if self.is_main {
            before_exit();
        }
    }
}

thread_local! {
    static GUARD: ThreadGuard =
        ThreadGuard { is_main: std::thread::current().name() == Some("main") };
}

/// Arranges the wait. Handlers run last-in first-out, so this is called again after whatever may
/// have given the driver new statics.
pub(crate) fn guard_exit() {
    let _ = GUARD.try_with(|_| ());
    #[cfg(unix)]
    {
        use std::sync::atomic::{AtomicU32, Ordering};
        static LEFT: AtomicU32 = AtomicU32::new(16);
        if LEFT.try_update(Ordering::Relaxed, Ordering::Relaxed, |n| n.checked_sub(1)).is_ok() {
            // SAFETY: the handler does not unwind, and its code is never unloaded.
            unsafe { libc::atexit(before_exit) };
        }
    }
}

extern "C" fn before_exit() {
    // Windows has already stopped the other threads, the driver's included.
    if cfg!(unix) && !EXITING.try_read().is_some_and(|exiting| *exiting) {
        on_fresh_thread(|| {
            context::live().iter().for_each(|context| context.tracker.drain());
            trace::finish_at_exit();
            *EXITING.write() = true;
        });
    }
}

fn on_fresh_thread(work: impl FnOnce() + Send + 'static) {
    let (done, wait) = channel::<()>();
    let _ = super::spawn("exit", move || {
        work();
        drop(done);
    });
    let _ = wait.recv_timeout(LONGEST_WAIT);
}

/// Runs `work`, which calls the driver, from a `Drop` that may be a thread-local's destructor.
pub(crate) fn outside_teardown(
    context: std::sync::Arc<context::Shared>,
    work: fn(&context::Shared),
) {
    // Oclgrind alone keeps thread-local state that a late call aborts on.
    if context.tracker.quirks.runs_in_caller {
        on_fresh_thread(move || work(&context));
    } else {
        work(&context);
    }
}

/// Runs background `work` that calls the driver, unless the process has begun to exit. The exit
/// waits for work that has started.
pub(crate) fn unless_exiting(work: impl FnOnce()) {
    let exiting = EXITING.read();
    if !*exiting {
        work();
    }
}
