//! Work that is cut into small numbered parts, for several threads to share.
//!
//! Its owner takes parts too, and waits only for those that were taken. So a helper that comes late, or
//! never, holds nothing up.

#![allow(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::{poll_until, spin_until};

/// Numbered parts of one piece of work, which are taken in order.
pub(crate) struct Parts {
    /// Borrowed for as long as a part can be taken or is running.
    work: *const (dyn Fn(usize) + Sync),
    count: usize,
    available: AtomicUsize,
    next: AtomicUsize,
    finished: AtomicUsize,
    /// How many of those the helpers ran.
    helped: AtomicUsize,
}

// SAFETY: the pointer is to a `Sync` closure, and is followed only while that is borrowed.
unsafe impl Send for Parts {}
// SAFETY: as above.
unsafe impl Sync for Parts {}

/// Runs its closure when dropped, so also on a panic.
struct Finally<F: FnMut()>(F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        self.0();
    }
}

impl Parts {
    /// The parts can be taken, through any clone, only while `body` runs.
    pub fn lend<T>(
        count: usize,
        available: usize,
        work: &(dyn Fn(usize) + Sync),
        body: impl FnOnce(&Arc<Self>) -> T,
    ) -> T {
        type Work<'a> = *const (dyn Fn(usize) + Sync + 'a);
        // SAFETY: only the lifetime changes, and `_close` outlasts every use of the pointer.
        let work = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
        let (available, next, finished) = (available.min(count).into(), 0.into(), 0.into());
        let parts = Arc::new(Self { work, count, available, next, finished, helped: 0.into() });
        let _close = Finally(|| {
            let taken = parts.next.swap(count, Ordering::Relaxed);
            spin_until(|| parts.finished.load(Ordering::Acquire) == taken);
        });
        body(&parts)
    }

    /// Lets the numbers below `available` be taken.
    pub fn release(&self, available: usize) {
        self.available.store(available.min(self.count), Ordering::Release);
    }

    /// Whether a part can be taken now.
    fn has_one(&self) -> bool {
        self.next.load(Ordering::Relaxed) < self.available.load(Ordering::Relaxed)
    }

    /// Runs one part, if there is one to take now.
    pub fn run_one(&self) -> bool {
        let available = self.available.load(Ordering::Acquire);
        let take = |next: usize| (next < available).then_some(next + 1);
        let Ok(number) = self.next.try_update(Ordering::Relaxed, Ordering::Relaxed, take) else {
            return false;
        };
        let _count = Finally(|| _ = self.finished.fetch_add(1, Ordering::Release));
        // SAFETY: `lend` does not return until this part is counted as finished.
        unsafe { (*self.work)(number) };
        true
    }

    pub fn helped(&self) -> usize {
        self.helped.load(Ordering::Relaxed)
    }

    /// Runs parts until none is left.
    pub fn help(&self) {
        let is_over = || self.next.load(Ordering::Relaxed) == self.count;
        while !is_over() {
            if self.run_one() {
                self.helped.fetch_add(1, Ordering::Relaxed);
                // On a busy host, give way here rather than be preempted in the middle of a part.
                thread::yield_now();
            } else {
                poll_until(None, || self.has_one() || is_over());
            }
        }
    }
}
