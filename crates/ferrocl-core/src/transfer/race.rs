//! Finding out whether staging pays on this host.
//!
//! Staging needs other threads at once. Where they start milliseconds late, as on a busy host or in
//! some virtual machines, a transfer of a few MiB is quicker as one plain call.

use std::time::Duration;

use parking_lot::Mutex;

use super::staging::SMALLEST_THREADED;
use super::{Place, Transfer};

/// Each is twice the size of the one before. Beyond them, a late start no longer matters.
const SIZE_CLASSES: usize = 4;
/// In bytes a second, about the best that a plain call does. Faster staging needs no trial.
const ONE_THREAD_AT_BEST: f64 = 16e9;
/// The slower route is tried again so rarely that it takes this share of the time.
const REMATCH_SHARE: f64 = 1.0 / 32.0;

/// A race for each direction and size.
#[derive(Default)]
pub(super) struct Races([[Mutex<Race>; SIZE_CLASSES]; 2]);

impl Races {
    /// Other shapes have rates of their own, and new memory always gains by staging.
    pub fn of(&self, transfer: &Transfer) -> Option<&Mutex<Race>> {
        let class = (transfer.bytes() / SMALLEST_THREADED).checked_ilog2()?;
        let is_comparable = matches!(transfer.place, Place::Linear { .. }) && !transfer.host_is_new;
        self.0[usize::from(transfer.upload)].get(class as usize).filter(|_| is_comparable)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Runner {
    Threaded,
    Plain,
}

#[derive(Default)]
pub(super) struct Race {
    /// Each runner's last two rates, so that one stall decides nothing.
    rates: [[Option<f64>; 2]; 2],
    since_rematch: u32,
}

impl Race {
    fn rate(&self, runner: Runner) -> Option<f64> {
        let [last, before] = self.rates[runner as usize];
        Some(last?.max(before?))
    }

    fn slow_staged_rate(&self) -> Option<f64> {
        self.rate(Runner::Threaded).filter(|rate| *rate < ONE_THREAD_AT_BEST)
    }

    fn plain_is_ahead(&self) -> bool {
        self.slow_staged_rate().is_some_and(|staged| self.rate(Runner::Plain) > Some(staged))
    }

    /// Who takes the next blocking transfer.
    pub fn next_runner(&mut self) -> Runner {
        let Some(staged) = self.slow_staged_rate() else { return Runner::Threaded };
        let Some(plain) = self.rate(Runner::Plain) else { return Runner::Plain };
        let (ahead, behind, lead) = match plain > staged {
            true => (Runner::Plain, Runner::Threaded, plain / staged),
            false => (Runner::Threaded, Runner::Plain, staged / plain),
        };
        self.since_rematch += 1;
        if f64::from(self.since_rematch) * REMATCH_SHARE < lead {
            return ahead;
        }
        self.since_rematch = 0;
        behind
    }

    /// For a non-blocking transfer, which can be timed only if it is staged.
    pub fn next_goes_plainly_untimed(&mut self) -> bool {
        self.plain_is_ahead() && self.next_runner() == Runner::Plain
    }

    pub fn record(&mut self, runner: Runner, bytes: usize, time: Duration) {
        let rates = &mut self.rates[runner as usize];
        *rates = [Some(bytes as f64 / time.as_secs_f64()), rates[0]];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of `transfers` go plainly, at these rates in GB/s.
    fn plain_among(race: &mut Race, transfers: usize, staged: f64, plain: f64) -> usize {
        let mut run = || {
            let runner = race.next_runner();
            let rate = if runner == Runner::Plain { plain } else { staged };
            race.record(runner, 1_000_000_000, Duration::from_secs_f64(1.0 / rate));
            runner
        };
        (0..transfers).filter(|_| run() == Runner::Plain).count()
    }

    #[test]
    fn fast_staging_is_never_put_on_trial_even_after_a_stall() {
        let race = &mut Race::default();
        for staged in [1.0, 40.0, 1.0, 40.0, 40.0] {
            assert_eq!(plain_among(race, 1, staged, 10.0), 0);
        }
        assert_eq!(plain_among(race, 1000, 40.0, 10.0), 0);
    }

    #[test]
    fn the_slower_route_takes_a_small_share_of_the_time() {
        let (late_threads, slow_bus) = (&mut Race::default(), &mut Race::default());
        assert!((980..1000).contains(&plain_among(late_threads, 1000, 7.0, 14.0)));
        assert!((3..=10).contains(&plain_among(slow_bus, 1000, 12.0, 3.0)));
        assert!(late_threads.plain_is_ahead() && !slow_bus.plain_is_ahead());
    }

    #[test]
    fn staging_returns_when_the_host_is_quiet_again() {
        let race = &mut Race::default();
        plain_among(race, 10, 7.0, 14.0);
        plain_among(race, 70, 40.0, 14.0);
        assert_eq!(plain_among(race, 1000, 40.0, 14.0), 0);
    }
}
