//! Where the current queue is kept: one binding for each thread, and one for the process.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::Arc;

use parking_lot::RwLock;

use crate::{Context, Queue};

thread_local! {
    /// Points into the frame of the innermost `bind`. It owns nothing, so it has no destructor.
    static THREAD: Cell<*const Queue> = const { Cell::new(std::ptr::null()) };
}

/// Behind one count of its own, so that a look-up does not touch each of the queue's.
static PROCESS: RwLock<Option<Arc<Queue>>> = RwLock::new(None);

/// Binds `queue` on this thread while `body` runs.
pub(super) fn bind<T>(queue: &Queue, body: impl FnOnce() -> T) -> T {
    struct Restore(*const Queue);
    impl Drop for Restore {
        fn drop(&mut self) {
            THREAD.set(self.0);
        }
    }
    let _restore = Restore(THREAD.replace(queue));
    body()
}

pub(super) fn replace_for_process(queue: Option<Queue>) -> Option<Queue> {
    let previous = std::mem::replace(&mut *PROCESS.write(), queue.map(Arc::new));
    previous.map(Arc::unwrap_or_clone)
}

/// Calls `body` with the thread's queue, or else the process's.
#[inline]
pub(crate) fn with_current<T>(body: impl FnOnce(Option<&Queue>) -> T) -> T {
    let process;
    // SAFETY: a pointer here is the `queue` of a `bind` further up this thread's stack.
    let queue = match unsafe { THREAD.get().as_ref() } {
        Some(queue) => Some(queue),
        None => {
            process = PROCESS.read().clone();
            process.as_deref()
        }
    };
    body(queue)
}

/// Calls `body` with the current queue, if it can serve objects of `context`.
pub(crate) fn with_current_of<T>(context: &Context, body: impl FnOnce(Option<&Queue>) -> T) -> T {
    with_current(|queue| body(queue.filter(|queue| queue.context() == context)))
}
