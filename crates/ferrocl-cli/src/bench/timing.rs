//! Timing work at a size that suits the device, from a simulator to a large GPU.

use std::time::{Duration, Instant};

use ferrocl::{Queue, Result};

/// A run this long dwarfs the cost of starting it.
const LONG_ENOUGH: Duration = Duration::from_millis(25);
const GROWTH: usize = 4;
const REPEATS: usize = 5;

/// An amount of work, and the median time that it took.
#[derive(Clone, Copy)]
pub struct Sample {
    pub work: u64,
    pub time: Duration,
}

/// Calls `at_size` with sizes from `least` up, until its work takes long enough or `most` is reached.
pub fn growing(
    least: usize,
    most: usize,
    mut at_size: impl FnMut(usize) -> Result<Sample>,
) -> Result<Sample> {
    let mut size = least;
    loop {
        let sample = at_size(size)?;
        size *= GROWTH;
        if sample.time >= LONG_ENOUGH || size > most {
            return Ok(sample);
        }
    }
}

/// The median time for `run` and its commands to finish.
pub fn median(mut run: impl FnMut() -> Result<()>) -> Result<Duration> {
    let queue = Queue::current()?;
    let mut time = || {
        let start = Instant::now();
        run()?;
        queue.finish()?;
        Ok(start.elapsed())
    };
    // The first run pays for compiling, allocating and pinning.
    time()?;
    let mut times = (0..REPEATS).map(|_| time()).collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok(times[REPEATS / 2])
}
