//! Releasing a queue that its driver must not be the one to destroy.

#![allow(unsafe_code)]

use ferrocl_info::{QueueHandle, call};

use crate::background::Worker;

/// One thread, since two that wait for out-of-order queues can deadlock.
static RELEASING: Worker = Worker::new("releasing");

/// A reference that is given up only when the driver's threads have left the queue's commands.
///
/// A command's event completes before that, but `clFinish` returns after it.
pub(crate) struct LastRelease(QueueHandle);

impl LastRelease {
    pub fn of(queue: &QueueHandle) -> Self {
        Self(queue.clone())
    }
}

impl Drop for LastRelease {
    fn drop(&mut self) {
        let queue = self.0.clone();
        // SAFETY: the handle keeps the queue alive.
        let finish = move || _ = unsafe { call!(queue.platform(), clFinish(queue.as_raw())) };
        RELEASING.run(Box::new(finish));
    }
}
