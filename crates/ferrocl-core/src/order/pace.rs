//! Keeping a program that never waits from running far ahead of its device.
//!
//! Most drivers queue without limit, at about a kilobyte a command plus the memory that it keeps
//! alive, and some start nothing before a flush.

use std::time::{Duration, Instant};

use ferrocl_info::QueueHandle;

use super::mark::raw_status;
use super::{Slot, Tracker};
use crate::background;

/// A queue has at most twice this many commands in flight, and the device is never left with fewer.
const WINDOW: u64 = 1024;
/// The work may be waiting for this very thread in a way that we cannot see, such as a native kernel.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_micros(200);

impl Tracker {
    /// Follows each enqueue, outside the lock. `number` counts the commands of queue `id`.
    pub(super) fn pace(&self, queue: &QueueHandle, id: u64, number: u64) {
        background::guard_thread();
        if number.is_power_of_two() {
            // Launches make a driver compile, which gives it new statics.
            background::guard_exit();
        }
        if number.is_multiple_of(WINDOW) {
            self.let_device_catch_up(queue, id);
        }
    }

    #[cold]
    fn let_device_catch_up(&self, queue: &QueueHandle, id: u64) {
        let mut state = self.state.lock();
        let Some(lane) = state.lane(id).filter(|lane| !lane.is_blocked()) else { return };
        let previous = std::mem::replace(&mut lane.checkpoint, Slot::marker_on(queue).ok());
        drop(state);
        let (Ok(()), Some(previous)) = (self.flush(queue, id), previous) else { return };
        let start = Instant::now();
        while raw_status(&previous).is_ok_and(|now| now > 0) && start.elapsed() < LONGEST_PAUSE {
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}
