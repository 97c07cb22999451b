//! Measures a case and prints it as a row of Markdown, with its ratio and goal.

use std::cell::Cell;

use crate::Result;
use crate::bench::Bench;
use crate::measure::{Entry, medians};

/// Ratios are a peer's time over ferrocl's, so more is better. With several forms of ferrocl in a
/// row, the slowest is judged.
pub struct Table<'a> {
    bench: &'a Bench,
    title: &'a str,
    /// ferrocl's forms, then peers, then limits that are no peers.
    columns: [&'a [&'a str]; 3],
    started: Cell<bool>,
}

/// The times that a goal is judged by, in seconds. An absent one is NaN, which meets no goal.
pub struct Times {
    pub ours: f64,
    pub peers: Vec<f64>,
    pub limits: Vec<f64>,
}

impl Times {
    /// How many times faster than the fastest peer.
    pub fn ratio(&self) -> f64 {
        self.peers.iter().copied().fold(f64::NAN, f64::min) / self.ours
    }

    pub fn at_least(&self, ratio: f64) -> Goal {
        let unknown = if self.ratio().is_nan() { " (is NaN)" } else { "" };
        Goal { text: format!("{ratio}x{unknown}"), met: self.ratio() >= ratio }
    }

    /// The goal of reaching `share` of the first limit's rate.
    pub fn share_of_limit(&self, share: f64, limit: &str) -> Goal {
        Goal::share(share, self.limits[0] / self.ours, limit)
    }
}

pub struct Goal {
    pub text: String,
    pub met: bool,
}

impl Goal {
    /// The goal of taking at most `factor` times as long as `other`.
    pub fn within(factor: f64, ours: f64, other: f64, name: &str) -> Self {
        let reached = ours / other;
        Self { text: format!("{factor}x {name} (is {reached:.2})"), met: reached <= factor }
    }

    pub fn share(share: f64, reached: f64, of: &str) -> Self {
        let text = format!("{:.0}% of {of} (is {:.0}%)", 100.0 * share, 100.0 * reached);
        Self { text, met: reached >= share }
    }

    pub fn and(self, other: Self) -> Self {
        Self { text: format!("{}, and {}", self.text, other.text), met: self.met && other.met }
    }

    pub fn verdict(&self) -> &'static str {
        if self.met { "met" } else { "**missed**" }
    }
}

impl<'a> Table<'a> {
    pub fn new(bench: &'a Bench, title: &'a str, columns: [&'a [&'a str]; 3]) -> Self {
        Self { bench, title, columns, started: Cell::new(false) }
    }

    /// `entries` gives one for each column, and is not called if `--only` leaves the case out.
    pub fn row<'e>(
        &self,
        case: &str,
        entries: impl FnOnce() -> Result<Vec<Entry<'e>>>,
        goal: impl FnOnce(&Times) -> Option<Goal>,
    ) -> Option<Times> {
        if !case.contains(&self.bench.options.only) {
            return None;
        }
        let entries = entries().map_err(|error| self.bench.fail(case, &*error)).ok()?;
        Some(self.print(case, medians(entries, self.bench.options.quick), goal))
    }

    /// Prints a row of seconds that are already measured.
    pub fn print(
        &self,
        case: &str,
        results: Vec<Option<Result<f64>>>,
        goal: impl FnOnce(&Times) -> Option<Goal>,
    ) -> Times {
        let names = self.columns.concat();
        assert_eq!(results.len(), names.len(), "{case} has an entry for each column");
        let (mut cells, mut seconds): (Vec<String>, Vec<f64>) = (vec![case.into()], Vec::new());
        let mut ours = f64::NAN;
        let mut ours_failed = false;
        for (column, (name, result)) in names.iter().zip(results).enumerate() {
            let is_ours = column < self.columns[0].len();
            let (cell, time) = match result {
                None => ("absent".into(), f64::NAN),
                Some(Ok(time)) => (show_seconds(time), time),
                Some(Err(error)) => {
                    self.bench.fail(&format!("{case}, {name},"), &*error);
                    ours_failed |= is_ours;
                    ("failed".into(), f64::NAN)
                }
            };
            cells.push(cell);
            if is_ours { ours = ours.max(time) } else { seconds.push(time) }
        }
        let limits = seconds.split_off(self.columns[1].len());
        let times =
            Times { ours: if ours_failed { f64::NAN } else { ours }, peers: seconds, limits };

        // Rounded down, so that a missed goal never looks met.
        let ratio = (100.0 * times.ratio()).floor() / 100.0;
        let has_peers = !times.peers.is_empty();
        if has_peers {
            cells.push(if ratio.is_nan() { String::new() } else { format!("{ratio:.2}x") });
        }
        cells.extend(match goal(&times) {
            Some(goal) if !goal.met && (goal.text.contains("NaN") || times.ours.is_nan()) => {
                [goal.text.replace("NaN", "unknown"), "not judged".into()]
            }
            Some(goal) => [goal.text.replace("NaN", "unknown"), goal.verdict().into()],
            None => Default::default(),
        });
        if !self.started.replace(true) {
            let ratio: &[&str] = if has_peers { &["ratio"] } else { &[] };
            let header = [&["case"], &names[..], ratio, &["goal", "verdict"]].concat();
            println!("\n### {}\n", self.title);
            println!("| {} |\n{}|", header.join(" | "), "|---".repeat(header.len()));
        }
        println!("| {} |", cells.join(" | "));
        times
    }
}

/// Three significant digits.
fn show_seconds(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (unit, name) = units.into_iter().find(|&(unit, _)| seconds >= unit).unwrap_or((1e-9, "ns"));
    let value = seconds / unit;
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {name}")
}
