//! The lock around every call to a driver that is not thread-safe, as Oclgrind is not.
//!
//! Oclgrind also keeps thread-local state, and aborts when called after that has been destroyed.
//! Thread-local destructors run in the reverse order of their first use, so a sentinel first used
//! after the thread's first call goes before the driver's state does. From then on we refuse
//! calls, and a handle that is dropped leaks.

use std::cell::Cell;

use parking_lot::{Mutex, MutexGuard};

static DRIVER: Mutex<()> = Mutex::new(());

thread_local! {
    static HOLDS_LOCK: Cell<bool> = const { Cell::new(false) };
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
pub struct DriverGuard(Option<MutexGuard<'static, ()>>);

impl DriverGuard {
    /// For a thread-safe driver, or a callback inside a call that holds the lock.
    pub(crate) const UNLOCKED: Self = Self(None);

    /// Waits for the lock; `None` if this thread may no longer call the driver.
    #[cold]
    pub(crate) fn lock() -> Option<Self> {
        if IS_EXITING.get() {
            None
        } else if HOLDS_LOCK.replace(true) {
            Some(Self::UNLOCKED)
        } else {
            Some(Self(Some(DRIVER.lock())))
        }
    }
}

impl Drop for DriverGuard {
    #[inline]
    fn drop(&mut self) {
        if self.0.take().is_some() {
            HOLDS_LOCK.set(false);
            let _ = SENTINEL.try_with(|_| ());
        }
    }
}
