//! What each allocation remembers of the commands that used it.

use std::ops::Range;
use std::sync::Arc;

use ferrocl_info::MemHandle;
use parking_lot::Mutex;
use rangemap::RangeMap;

use super::command::push_pruning;
use super::outcome::Join;
use super::{Command, Faults, Outcome, QueueCore};

/// What a command does to the bytes that it names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mode {
    /// Depends on their contents.
    Read,
    /// Depends on their contents, and may change them.
    Modify,
    /// Replaces all of them.
    Overwrite,
    /// Neither depends on the contents nor is sure to replace them, as a write with gaps.
    OrderAsWrite,
    /// Needs them left alone, but does not depend on the contents.
    OrderAsRead,
}

impl Mode {
    pub fn writes(self) -> bool {
        matches!(self, Self::Modify | Self::Overwrite | Self::OrderAsWrite)
    }

    pub fn reads(self) -> bool {
        matches!(self, Self::Read | Self::Modify)
    }
}

/// One command's use of a byte range of an allocation.
#[derive(Clone)]
pub(crate) struct Access<'a> {
    pub history: &'a History,
    pub bytes: Range<usize>,
    pub mode: Mode,
    /// The allocation's memory object, and the sub-buffer or image that the command is given.
    pub objects: [Option<&'a MemHandle>; 2],
}

/// An allocation's last write, its reads since, and the ranges whose writer may have failed.
pub(crate) struct History {
    /// Also tells which context the memory is of.
    faults: Arc<Faults>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    write: Option<Arc<Command>>,
    reads: Vec<Arc<Command>>,
    /// Bytes that hold what the program wrote only if their outcome succeeds.
    outcomes: RangeMap<usize, ByAddress>,
    /// Commands from before tracking began are not listed, and may be using the memory.
    predates_tracking: bool,
    faults_seen: u32,
}

#[derive(Clone)]
struct ByAddress(Arc<Outcome>);

impl PartialEq for ByAddress {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl History {
    pub(super) fn new(faults: &Arc<Faults>, is_tracked: bool) -> Self {
        let state = State {
            predates_tracking: !is_tracked,
            faults_seen: faults.count(),
            ..State::default()
        };
        Self { faults: faults.clone(), state: state.into() }
    }

    /// Moves the history out, to follow its memory into the pool. The next owner gets no contents,
    /// so their failures stay behind.
    pub fn take(&mut self) -> Self {
        let state = State { outcomes: RangeMap::new(), ..std::mem::take(self.state.get_mut()) };
        Self { faults: self.faults.clone(), state: state.into() }
    }

    #[inline]
    pub(super) fn is_of(&self, faults: &Arc<Faults>) -> bool {
        Arc::ptr_eq(&self.faults, faults)
    }

    /// Calls `each` with the commands that one using `mode` must follow. `start` is the last command
    /// from before tracking began.
    pub(super) fn conflicts(
        &self,
        mode: Mode,
        start: Option<&Arc<Command>>,
        each: impl FnMut(&Arc<Command>),
    ) {
        let mut state = self.state.lock();
        if std::mem::take(&mut state.predates_tracking) {
            state.write = start.cloned();
        }
        let reads = if mode.writes() { &state.reads[..] } else { &[] };
        state.write.iter().chain(reads).for_each(each);
    }

    pub(super) fn record(&self, mode: Mode, command: &Arc<Command>, queue: &QueueCore) {
        let mut state = self.state.lock();
        if mode.writes() {
            state.write = Some(command.clone());
            return state.reads.clear();
        }
        if queue.in_order {
            state.reads.pop_if(|read| read.is_on(queue));
        }
        push_pruning(&mut state.reads, command.clone(), |read| read.has_ended());
    }
}

impl Access<'_> {
    /// Adds the outcomes that decide whether the bytes that it reads hold what the program wrote.
    pub(super) fn depend_on_contents(&self, all: &mut Join) {
        let History { faults, state } = self.history;
        let (mut state, count) = (state.lock(), faults.count());
        if let Some(fault) = faults.since(state.faults_seen) {
            state.faults_seen = count;
            state.outcomes.insert(0..usize::MAX, ByAddress(Outcome::failed(fault)));
        }
        if self.mode.reads() && !self.bytes.is_empty() {
            state.outcomes.overlapping(&self.bytes).for_each(|(_, outcome)| all.add(&outcome.0));
        }
    }

    /// Notes that the bytes that it writes are right only if `outcome` succeeds. That already depends
    /// on whatever the command reads.
    pub(super) fn record_outcome(&self, outcome: Option<&Arc<Outcome>>) {
        if !self.mode.writes() || self.bytes.is_empty() {
            return;
        }
        let (outcomes, bytes) = (&mut self.history.state.lock().outcomes, self.bytes.clone());
        let mut kept = Vec::new();
        if self.mode == Mode::OrderAsWrite {
            let overlaps = outcomes.overlapping(&bytes);
            kept.extend(overlaps.map(|(range, earlier)| {
                let overlap = range.start.max(bytes.start)..range.end.min(bytes.end);
                (overlap, Join::of([&earlier.0].into_iter().chain(outcome)))
            }));
        }
        for (range, outcome) in [(bytes, outcome.cloned())].into_iter().chain(kept) {
            match outcome {
                Some(outcome) => outcomes.insert(range, ByAddress(outcome)),
                None => outcomes.remove(range),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::order::Failure;

    fn access(history: &History, bytes: Range<usize>, mode: Mode) -> Access<'_> {
        Access { history, bytes, mode, objects: [None; 2] }
    }

    /// Which of the first 8 bytes cannot be read.
    fn failed_bytes(history: &History) -> Vec<usize> {
        let has_failed = |byte: &usize| {
            let mut all = Join::default();
            access(history, *byte..byte + 1, Mode::Read).depend_on_contents(&mut all);
            all.report(String::new).is_err()
        };
        (0..8).filter(has_failed).collect()
    }

    #[test]
    fn only_an_overwrite_clears_a_failure_and_only_where_it_writes() {
        let (history, write) = (History::new(&Arc::default(), true), Outcome::undecided());
        access(&history, 2..7, Mode::Overwrite).record_outcome(Some(&write));
        access(&history, 3..5, Mode::Overwrite).record_outcome(None);
        access(&history, 0..8, Mode::OrderAsWrite).record_outcome(None);
        assert_eq!(failed_bytes(&history), [0; 0]);
        write.decide(Some(Failure::new("", -1)));
        assert_eq!(failed_bytes(&history), [2, 5, 6]);
    }

    #[test]
    fn a_write_with_gaps_adds_its_outcome_to_the_earlier_one() {
        let history = History::new(&Arc::default(), true);
        let [first, second] = [(); 2].map(|()| Outcome::undecided());
        access(&history, 0..4, Mode::Overwrite).record_outcome(Some(&first));
        access(&history, 2..6, Mode::OrderAsWrite).record_outcome(Some(&second));
        first.decide(Some(Failure::new("", -1)));
        assert_eq!(failed_bytes(&history), [0, 1, 2, 3]);
        second.decide(Some(Failure::new("", -1)));
        assert_eq!(failed_bytes(&history), [0, 1, 2, 3, 4, 5]);
    }

    #[test]
    fn a_fault_fails_all_older_memory_until_it_is_overwritten() {
        let faults = Arc::<Faults>::default();
        let history = History::new(&faults, true);
        faults.record(-5);
        assert_eq!(failed_bytes(&history).len(), 8);
        access(&history, 0..6, Mode::Overwrite).record_outcome(None);
        assert_eq!(failed_bytes(&history), [6, 7]);
        assert_eq!(failed_bytes(&History::new(&faults, true)), [0; 0]);
    }

    #[test]
    fn the_next_owner_of_the_memory_inherits_no_failure() {
        let mut history = History::new(&Arc::default(), true);
        let failed = Outcome::failed(Failure::new("", -1));
        access(&history, 0..8, Mode::Overwrite).record_outcome(Some(&failed));
        assert_eq!(failed_bytes(&history.take()), [0; 0]);
    }
}
