//! Waiting for something that gives no notice.

use std::time::{Duration, Instant};

/// Sleeping cannot time a shorter pause.
const SHORTEST_SLEEP: Duration = Duration::from_micros(20);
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
