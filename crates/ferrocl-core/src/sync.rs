//! The standard locks, without poisoning.
//!
//! A panic in a user's closure may unwind through a lock of ours. No state is left half changed
//! across such a call, so the lock stays usable.

use std::sync::{self, LockResult, MutexGuard, PoisonError};

/// What a lock or a condition variable returned, whether or not a thread panicked with it.
pub(crate) fn unpoisoned<T>(result: LockResult<T>) -> T {
    result.unwrap_or_else(PoisonError::into_inner)
}

#[derive(Debug, Default)]
pub(crate) struct Mutex<T>(sync::Mutex<T>);

impl<T> Mutex<T> {
    pub const fn new(value: T) -> Self {
        Self(sync::Mutex::new(value))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        unpoisoned(self.0.lock())
    }
}
