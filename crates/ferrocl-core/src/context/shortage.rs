//! Making room when a driver says that memory is short.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::registry;
use crate::order::is_out_of_memory;
use crate::threads::poll_until;
use crate::{Error, Result};

/// A free may be behind a user event, or have been given up.
const PATIENCE_WITH_FREES: Duration = Duration::from_secs(1);

static PENDING_FREES: AtomicUsize = AtomicUsize::new(0);

/// Stands for memory that was dropped, and that another thread frees after its last command.
pub(crate) struct PendingFree(());

impl PendingFree {
    pub fn new() -> Self {
        PENDING_FREES.fetch_add(1, Ordering::Relaxed);
        Self(())
    }

    fn exists() -> bool {
        PENDING_FREES.load(Ordering::Acquire) > 0
    }
}

impl Drop for PendingFree {
    fn drop(&mut self) {
        PENDING_FREES.fetch_sub(1, Ordering::Release);
    }
}

/// Runs `attempt`. If memory is short, it empties every pool, waits for dropped memory to be freed,
/// and runs it once more.
pub(crate) fn making_room<T>(attempt: impl FnMut() -> Result<T>) -> Result<T> {
    retrying(attempt, true)
}

/// As [`making_room`], for a thread that queued commands are waiting for: it must not wait for them.
pub(crate) fn making_room_without_waiting<T>(attempt: impl FnMut() -> Result<T>) -> Result<T> {
    retrying(attempt, false)
}

fn retrying<T>(mut attempt: impl FnMut() -> Result<T>, may_wait: bool) -> Result<T> {
    // Asked first, since the free may come just after the refusal.
    let was_freeing = PendingFree::exists();
    let outcome = attempt();
    if outcome.as_ref().is_err_and(|error| made_room(error, was_freeing, may_wait)) {
        attempt()
    } else {
        outcome
    }
}

/// Whether `error` says that memory is short, and there may be more now.
#[cold]
fn made_room(error: &Error, was_freeing: bool, may_wait: bool) -> bool {
    if !is_out_of_memory(error) {
        return false;
    }
    let mut releasing = registry::all();
    releasing.retain(|context| context.pool.shrink_to(&context.tracker, 0) > 0 || was_freeing);
    if may_wait {
        // A released block is freed only after the commands that use it.
        releasing.iter().for_each(|context| context.tracker.drain());
        poll_until(Some(PATIENCE_WITH_FREES), || !PendingFree::exists());
    }
    !releasing.is_empty()
}
