//! Lets threads take turns at a driver that is not thread-safe, as Oclgrind is not.
//!
//! Oclgrind also keeps thread-local state, and aborts when called after that has been destroyed.
//! Thread-local destructors run in the reverse order of their first use, so a sentinel first used
//! after the thread's first call goes before the driver's state does. From then on we refuse
//! calls, and a handle that is dropped leaks.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::sync::{Mutex, MutexGuard, PoisonError};

static DRIVER: Mutex<()> = Mutex::new(());

thread_local! {
    static HAS_TURN: Cell<bool> = const { Cell::new(false) };
    static IS_EXITING: Cell<bool> = const { Cell::new(false) };
    static SENTINEL: Sentinel = const { Sentinel };
}

struct Sentinel;

impl Drop for Sentinel {
    fn drop(&mut self) {
        IS_EXITING.set(true);
    }
}

/// The right to call a driver, until dropped. See [`Platform::enter`](crate::Platform::enter).
#[derive(Debug)]
pub struct Turn(
    // Only `end` drops it, so that each call site does not get a copy of the unlocking.
    Option<ManuallyDrop<MutexGuard<'static, ()>>>,
);

impl Turn {
    /// The turn at a thread-safe driver, or of a callback inside a call that has the turn.
    pub(crate) const FREE: Self = Self(None);

    /// Waits for the turn; `None` if this thread may no longer call the driver.
    #[cold]
    pub(crate) fn wait() -> Option<Self> {
        if IS_EXITING.get() {
            None
        } else if HAS_TURN.replace(true) {
            Some(Self::FREE)
        } else {
            let guard = DRIVER.lock().unwrap_or_else(PoisonError::into_inner);
            Some(Self(Some(ManuallyDrop::new(guard))))
        }
    }

    #[cold]
    fn end(&mut self) {
        drop(self.0.take().map(ManuallyDrop::into_inner));
        HAS_TURN.set(false);
        let _ = SENTINEL.try_with(|_| ());
    }
}

impl Drop for Turn {
    #[inline]
    fn drop(&mut self) {
        if self.0.is_some() {
            self.end();
        }
    }
}
