//! Time per kernel and per kind of transfer.

use std::fmt;
use std::time::Duration;

use super::file::Span;

/// Where a trace's time went. It displays as a table.
#[derive(Clone, Debug, Default)]
pub struct Summary(
    /// By category and name.
    Vec<Entry>,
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
    /// How long it ran in all.
    pub time: Duration,
    /// How many bytes it moved in all.
    pub bytes: u64,
}

impl Summary {
    /// The entries, longest first.
    pub fn entries(&self) -> Vec<&Entry> {
        let mut entries: Vec<&Entry> = Vec::new();
        for entry in &self.0 {
            entries.insert(entries.partition_point(|longer| longer.time >= entry.time), entry);
        }
        entries
    }

    pub(super) fn add(&mut self, span: &Span) {
        let Span { category, ref name, .. } = *span;
        let place = self.0.binary_search_by_key(&(category, name), |e| (e.category, &e.name));
        if let Err(place) = place {
            self.0.insert(place, Entry { category, name: name.clone(), ..Entry::default() });
        }
        let entry = &mut self.0[place.unwrap_or_else(|new| new)];
        entry.count += 1;
        entry.time += span.duration;
        entry.bytes += span.bytes as u64;
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>10} {:>8} {:>10}  what", "total", "count", "mean")?;
        for Entry { category, name, count, time, bytes } in self.entries() {
            let mean = time.div_f64(*count as f64);
            write!(f, "\n{time:>10.2?} {count:>8} {mean:>10.2?}  {category} {name}")?;
            if *bytes > 0 {
                write!(f, ", {bytes} bytes")?;
            }
        }
        Ok(())
    }
}
