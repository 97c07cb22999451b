//! What each allocation remembers of the commands that used it.

use std::ops::Range;
use std::sync::Arc;

use super::{Gate, Gates, Health, Mark};
use crate::memory::Allocation;

/// What a command does to the bytes that it names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Depends on their contents.
    Read,
    /// Depends on their contents, and may change them.
    Modify,
    /// Replaces all of them.
    Overwrite,
    /// Ordered as a write, but neither depends on the contents nor is sure to replace them.
    Touch,
    /// Ordered as a read, but does not depend on the contents.
    Hold,
}

impl Mode {
    pub fn writes(self) -> bool {
        matches!(self, Self::Modify | Self::Overwrite | Self::Touch)
    }

    pub fn reads(self) -> bool {
        matches!(self, Self::Read | Self::Modify)
    }
}

/// One command's use of a byte range of an allocation.
#[derive(Clone)]
pub(crate) struct Access<'a> {
    pub allocation: &'a Allocation,
    pub bytes: Range<usize>,
    pub mode: Mode,
}

/// An allocation's last write, its reads since, and the ranges whose writer may have failed.
#[derive(Default)]
pub(crate) struct History {
    write: Option<Arc<Mark>>,
    reads: Vec<Arc<Mark>>,
    suspects: Vec<(Range<usize>, Arc<Gate>)>,
    /// False while commands from before tracking began may still be using the memory.
    complete: bool,
    faults_seen: u32,
}

impl History {
    pub fn new(tracked: bool, health: &Health) -> Self {
        Self { complete: tracked, faults_seen: health.faults(), ..Self::default() }
    }

    /// Learns that tracking has begun, with `start` as the last command before it.
    pub(super) fn catch_up(&mut self, start: Option<&Arc<Mark>>) {
        if !std::mem::replace(&mut self.complete, true) {
            self.write = start.cloned();
        }
    }

    /// Suspects all of the contents if there was a fault. Commands in flight keep their order.
    pub(super) fn notice_faults(&mut self, health: &Health) {
        let faults = health.faults();
        if let Some(fault) = health.fault_since(self.faults_seen) {
            (self.faults_seen, self.suspects) = (faults, vec![(0..usize::MAX, fault)]);
        }
    }

    /// The commands that one using `mode` must wait for.
    pub(super) fn conflicts(&self, mode: Mode) -> impl Iterator<Item = &Arc<Mark>> {
        let reads = if mode.writes() { &self.reads[..] } else { &[] };
        self.write.iter().chain(reads)
    }

    /// Adds the gates that decide whether `bytes` hold what the program wrote.
    pub(super) fn taint(&self, bytes: &Range<usize>, gates: &mut Gates) {
        for (range, gate) in &self.suspects {
            if range.start.max(bytes.start) < range.end.min(bytes.end) {
                gates.add(gate, true);
            }
        }
    }

    pub(super) fn record(&mut self, access: &Access<'_>, mark: &Arc<Mark>, in_order: bool) {
        if !access.mode.writes() {
            if in_order {
                self.reads.retain(|read| read.lane != mark.lane);
            }
            return push_pruning(&mut self.reads, mark);
        }
        self.write = Some(mark.clone());
        self.reads.clear();
        self.suspects.retain(|(_, gate)| !gate.is_spent());
        if access.mode == Mode::Overwrite {
            self.clear_suspects(&access.bytes);
        }
        for gate in mark.gates.tainting() {
            self.suspect(access.bytes.clone(), gate);
        }
    }

    fn suspect(&mut self, bytes: Range<usize>, gate: &Arc<Gate>) {
        let known = |(range, known): &(Range<usize>, Arc<Gate>)| {
            Arc::ptr_eq(known, gate) && range.start <= bytes.start && bytes.end <= range.end
        };
        if !self.suspects.iter().any(known) {
            self.suspects.push((bytes, gate.clone()));
        }
    }

    fn clear_suspects(&mut self, bytes: &Range<usize>) {
        for (range, gate) in std::mem::take(&mut self.suspects) {
            let before = range.start..range.end.min(bytes.start);
            let after = range.start.max(bytes.end)..range.end;
            let left = [before, after].into_iter().filter(|part| !part.is_empty());
            self.suspects.extend(left.map(|part| (part, gate.clone())));
        }
    }

    /// Whether the memory may serve as a new allocation. Its marks stay with it, so order holds
    /// wherever the new owner uses it.
    pub fn is_sound(&self, health: &Health) -> bool {
        self.faults_seen == health.faults() && self.suspects.iter().all(|(_, g)| g.is_spent())
    }

    /// Whether a new owner on queue `lane` would wait for nothing that it is not behind anyway.
    pub fn is_free_for(&self, lane: Option<u64>) -> bool {
        self.conflicts(Mode::Overwrite).all(|mark| {
            (lane.is_some() && mark.lane == lane && !mark.gates.are_blocking())
                || mark.is_complete()
        })
    }
}

/// Appends `mark`, and drops finished marks each time the list would grow: constant time a push,
/// and a length in proportion to the work in flight.
pub(super) fn push_pruning(marks: &mut Vec<Arc<Mark>>, mark: &Arc<Mark>) {
    if marks.len() == marks.capacity() {
        marks.retain(|mark| !mark.is_over());
        marks.reserve(marks.len());
    }
    marks.push(mark.clone());
}
