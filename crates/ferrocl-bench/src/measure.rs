//! Interleaved repeats and their medians.

use std::ops::DerefMut;
use std::time::{Duration, Instant};

use ferrocl::Queue;

use crate::Result;
use crate::data::check;

/// One library's way to do one case.
pub trait Contender {
    /// The seconds that each of `runs` runs takes.
    fn time(&mut self, runs: usize) -> Result<Vec<f64>>;

    /// Runs once more and checks the result.
    fn verify(&mut self) -> Result;

    /// The most runs that may follow each other in one turn.
    fn longest_burst(&self) -> usize {
        40
    }
}

/// A column's contender. `None` if the library is absent or lacks the operation.
pub type Entry<'a> = Option<Box<dyn Contender + 'a>>;

/// A contender in this process. `run(verify)` gives the seconds of its timed part.
pub fn entry<'a>(run: impl FnMut(bool) -> Result<f64> + 'a) -> Entry<'a> {
    Some(Box::new(InProcess(run)))
}

struct InProcess<F>(F);

impl<F: FnMut(bool) -> Result<f64>> Contender for InProcess<F> {
    fn time(&mut self, runs: usize) -> Result<Vec<f64>> {
        (0..runs).map(|_| self.0(false)).collect()
    }

    fn verify(&mut self) -> Result {
        self.0(true).map(drop)
    }
}

pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = Instant::now();
    let value = work()?;
    Ok((start.elapsed().as_secs_f64(), value))
}

/// A contender that times `work` until `queue` has finished, and checks what it returns.
pub fn on_queue<'a, T>(
    queue: &'a Queue,
    mut work: impl FnMut() -> ferrocl::Result<T> + 'a,
    is_right: impl Fn(T) -> ferrocl::Result<bool> + 'a,
) -> Entry<'a> {
    entry(move |verify| {
        let (seconds, output) = timed(|| Ok(work().and_then(|out| queue.finish().map(|()| out))?))?;
        check(!verify || is_right(output)?).map(|()| seconds)
    })
}

/// A contender that moves `host`, which holds `data`, to `memory` or from it.
pub fn transferring<'a, M: 'a>(
    is_upload: bool,
    (data, mut host): (&'a [u32], impl DerefMut<Target = [u32]> + 'a),
    mut memory: M,
    write: impl Fn(&mut M, &[u32]) -> Result + 'a,
    read: impl Fn(&M, &mut [u32]) -> Result + 'a,
) -> Result<Entry<'a>> {
    write(&mut memory, &host)?;
    Ok(entry(move |verify| {
        let transfer =
            || if is_upload { write(&mut memory, &host) } else { read(&memory, &mut host) };
        let (seconds, ()) = timed(transfer)?;
        if verify {
            host.fill(0);
            read(&memory, &mut host)?;
            check(*host == *data)?;
        }
        Ok(seconds)
    }))
}

/// Short runs come in bursts of about this many seconds, and the first of a burst is dropped:
/// it pays for the device's switch from another contender's context.
const BURST: f64 = 0.003;
const MOST_ROUNDS: usize = 25;

struct Runner<'a> {
    contender: Box<dyn Contender + 'a>,
    burst: usize,
    samples: Vec<f64>,
}

impl Runner<'_> {
    fn take_turn(&mut self) -> Result {
        let dropped = usize::from(self.burst > 1);
        let times = self.contender.time(self.burst + dropped)?;
        self.samples.extend(&times[dropped..]);
        let latest = times[times.len() - 1];
        self.burst = ((BURST / latest) as usize).clamp(1, self.contender.longest_burst());
        Ok(())
    }
}

/// The median seconds of each entry. One that fails drops out, and the others go on.
pub fn medians(entries: Vec<Entry>, quick: bool) -> Vec<Option<Result<f64>>> {
    let runner = |contender| Ok(Runner { contender, burst: 1, samples: Vec::new() });
    let mut runners: Vec<_> = entries.into_iter().map(|entry| entry.map(runner)).collect();
    let mut each = |round: usize, step: &dyn Fn(&mut Runner) -> Result| {
        // The order turns, so that nobody always follows the same contender.
        let count = runners.len();
        for turn in 0..count {
            let slot = &mut runners[(turn + round) % count];
            if let Some(Ok(runner)) = slot
                && let Err(error) = step(runner)
            {
                *slot = Some(Err(error));
            }
        }
    };

    each(0, &|runner| runner.take_turn().map(|()| runner.samples.clear()));
    // Three rounds always, five unless they are slow, and more while they are quick.
    let budget = Duration::from_millis(if quick { 50 } else { 200 });
    let start = Instant::now();
    for round in 0..MOST_ROUNDS {
        if round >= 3 && start.elapsed() > if round < 5 { budget * 6 } else { budget } {
            break;
        }
        each(round, &|runner| runner.take_turn());
    }
    each(0, &|runner| runner.contender.verify());

    let median = |mut runner: Runner| {
        runner.samples.sort_by(f64::total_cmp);
        runner.samples[runner.samples.len() / 2]
    };
    runners.into_iter().map(|slot| slot.map(|runner| runner.map(median))).collect()
}
