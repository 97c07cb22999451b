//! Commands that the device itself has failed.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use ferrocl_info::constants::{ErrorCode, decode_error};
use parking_lot::Mutex;

use super::Failure;
use crate::error::Error;

/// A context's faults. OpenCL leaves its state undefined after one, so all its memory counts as failed.
#[derive(Default)]
pub(crate) struct Faults {
    count: AtomicU32,
    latest: Mutex<Option<Arc<Failure>>>,
}

impl Faults {
    #[inline]
    pub fn count(&self) -> u32 {
        self.count.load(Ordering::Acquire)
    }

    #[cold]
    pub fn record(&self, status: i32) -> Arc<Failure> {
        let cause = format!(
            "the device failed a command with {} ({status}); a kernel that goes out of bounds is \
             the usual reason, and most devices then need a new context",
            decode_error(status)
        );
        let failure = Failure::new(cause, status);
        *self.latest.lock() = Some(failure.clone());
        self.count.fetch_add(1, Ordering::Release);
        failure
    }

    /// Records a call that failed half way, and left memory with unknown contents.
    pub fn record_error(&self, error: &Error) -> Arc<Failure> {
        self.record(error.raw_code().unwrap_or(i32::MIN))
    }

    /// The latest fault, if there were more than `seen`.
    pub fn since(&self, seen: u32) -> Option<Arc<Failure>> {
        if self.count() == seen { None } else { self.latest.lock().clone() }
    }
}

/// Whether the driver has refused a call because memory is short.
pub(crate) fn is_out_of_memory(error: &Error) -> bool {
    use ErrorCode::{MemObjectAllocationFailure, OutOfHostMemory, OutOfResources};
    matches!(error, Error::Driver { .. })
        && matches!(
            error.code(),
            Some(MemObjectAllocationFailure | OutOfResources | OutOfHostMemory)
        )
}
