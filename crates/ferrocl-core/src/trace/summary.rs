//! Time per kernel and per kind of transfer.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use super::file::Span;

/// Where a trace's time went. It displays as a table.
#[derive(Clone, Debug, Default)]
pub struct Summary(
    /// By category and name.
    BTreeMap<(&'static str, String), Entry>,
);

/// All the runs of one kernel, one kind of transfer or one build.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// `kernel`, `memory`, `build` or `other`.
    pub category: &'static str,
    /// The kernel's or the program's name, or a verb such as `read`.
    pub name: String,
    /// How often it ran.
    pub count: u64,
    /// How many of those runs have no known time, as on a queue from before the trace.
    pub untimed: u64,
    /// How long the other runs took in all.
    pub time: Duration,
    /// How many bytes it moved in all.
    pub bytes: u64,
}

impl Summary {
    /// The entries, longest first.
    pub fn entries(&self) -> Vec<&Entry> {
        let mut entries: Vec<_> = self.0.values().collect();
        entries.sort_by_key(|entry| Reverse(entry.time));
        entries
    }

    pub(super) fn add(&mut self, span: &Span) {
        let Span { category, ref name, .. } = *span;
        let new = || Entry { category, name: name.clone(), ..Entry::default() };
        let entry = self.0.entry((category, name.clone())).or_insert_with(new);
        entry.count += 1;
        entry.bytes += span.bytes as u64;
        match span.duration {
            Some(duration) => entry.time += duration,
            None => entry.untimed += 1,
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>10} {:>8} {:>10}  what", "total", "count", "mean")?;
        for &Entry { category, ref name, count, untimed, time, bytes } in self.entries() {
            let [total, mean] = match count - untimed {
                0 => ["unknown"; 2].map(String::from),
                timed => [time, time.div_f64(timed as f64)].map(|time| format!("{time:.2?}")),
            };
            write!(f, "\n{total:>10} {count:>8} {mean:>10}  {category} {name}")?;
            if bytes > 0 {
                write!(f, ", {bytes} bytes")?;
            }
            if 0 < untimed && untimed < count {
                write!(f, ", {untimed} not timed")?;
            }
        }
        if self.0.values().any(|entry| entry.untimed > 0) {
            f.write_str(
                "\nA command is timed only on a queue that was made during the trace, or with \
                 profiling, and only if the driver has a clock.",
            )?;
        }
        Ok(())
    }
}
