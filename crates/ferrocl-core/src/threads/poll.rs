//! Waiting for something that gives no notice.

use std::time::{Duration, Instant};

/// Sleeping cannot time a shorter pause.
const SHORTEST_SLEEP: Duration = Duration::from_micros(20);
const LONGEST_SPIN: Duration = Duration::from_micros(50);
const LONGEST_SLEEP: Duration = Duration::from_millis(1);

/// Asks `is_done` until it holds, or for at most `limit`, and gives its last answer.
///
/// Each pause is a sixteenth of the time so far, so polling adds at most that to the wait.
pub(crate) fn poll_until(limit: Option<Duration>, mut is_done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !is_done() {
        let waited = start.elapsed();
        if limit.is_some_and(|limit| waited >= limit) {
            return false;
        }
        match waited / 16 {
            pause if pause < SHORTEST_SLEEP => std::thread::yield_now(),
            pause => std::thread::sleep(pause.min(LONGEST_SLEEP)),
        }
    }
    true
}

/// Waits for a step of another thread that takes microseconds. Yielding at once would give the core
/// away for milliseconds on a busy host.
pub(crate) fn spin_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while start.elapsed() < LONGEST_SPIN {
        if is_done() {
            return;
        }
        std::hint::spin_loop();
    }
    poll_until(None, is_done);
}
