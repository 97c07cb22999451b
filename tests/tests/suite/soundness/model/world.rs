//! The objects of a random program, and the host's account of what they should hold.

use std::fmt::Write;
use std::ops::Range;

use ferrocl::prelude::*;
use ferrocl::{Error, Result};
use ferrocl_tests::*;

use crate::soundness::{Mix, SUB_BUFFER_STEP};

/// A set of the program's user events, one bit for each.
pub type Gates = u128;

/// What the model knows of a command.
#[derive(Clone, Copy, Default)]
pub struct Fate {
    /// It fails if one of these does.
    pub fails_with: Gates,
    /// It may not run before these are set, so the program sets them before it waits.
    pub behind: Gates,
}

/// The model of a buffer: each element's value, and the user events that it is lost with.
pub struct Shadow {
    pub elements: Vec<(u32, Gates)>,
    pub behind: Gates,
}

/// Some elements of one buffer.
#[derive(Clone, Debug)]
pub struct Part {
    pub buffer: usize,
    pub range: Range<usize>,
}

/// A command that is about to be enqueued.
pub struct Command {
    pub queue: Queue,
    pub lane: usize,
    pub fate: Fate,
}

pub struct World {
    pub rng: Rng,
    pub context: Context,
    pub mix: Mix,
    pub out_of_order: bool,
    pub queues: Vec<(Queue, Gates)>,
    pub buffers: Vec<Buffer<u32>>,
    pub shadows: Vec<Shadow>,
    pub user_events: Vec<Option<UserEvent>>,
    pub failed: Gates,
    pub events: Vec<(Event, Fate)>,
    /// Transfers in flight, with what each should give back.
    pub transfers: Vec<(Pending<Vec<u32>>, Vec<u32>, Fate)>,
    /// Steps left before the program may use a second queue or a user event.
    pub plain_steps: usize,
    log: String,
}

impl World {
    pub fn new(context: &Context, seed: u64, out_of_order: bool) -> Self {
        let mut rng = Rng::new(seed);
        Self {
            plain_steps: rng.range(0..80),
            rng,
            context: context.clone(),
            mix: Mix::new(context),
            out_of_order,
            queues: vec![(context.default_queue().unwrap(), 0)],
            buffers: Vec::new(),
            shadows: Vec::new(),
            user_events: Vec::new(),
            failed: 0,
            events: Vec::new(),
            transfers: Vec::new(),
            log: format!("seed {seed}"),
        }
    }

    pub fn note(&mut self, step: impl std::fmt::Display) {
        write!(self.log, "\n{step}").unwrap();
    }

    /// Some elements of a random buffer; often all, or what can be a sub-buffer.
    pub fn part(&mut self) -> Part {
        let buffer = self.rng.range(0..self.buffers.len());
        let whole = self.buffers[buffer].len();
        let len = if self.rng.one_in(3) { whole } else { self.rng.range(1..whole + 1) };
        self.part_of(buffer, len)
    }

    pub fn part_of(&mut self, buffer: usize, len: usize) -> Part {
        let mut start = self.rng.range(0..self.buffers[buffer].len() - len + 1);
        if self.rng.one_in(2) {
            start -= start % SUB_BUFFER_STEP;
        }
        Part { buffer, range: start..start + len }
    }

    pub fn values(&self, part: &Part) -> Vec<u32> {
        self.elements(part).iter().map(|(value, _)| *value).collect()
    }

    fn elements(&self, part: &Part) -> &[(u32, Gates)] {
        &self.shadows[part.buffer].elements[part.range.clone()]
    }

    /// Picks a queue and a wait list for a command that depends on `reads` and also uses `others`.
    pub fn command(&mut self, name: &str, reads: &[&Part], others: &[&Part]) -> Command {
        let lane = self.rng.range(0..self.queues.len());
        let (mut queue, behind) = self.queues[lane].clone();
        let mut fate = Fate { fails_with: 0, behind };
        while !self.events.is_empty() && self.rng.one_in(4) {
            let (event, earlier) = self.rng.pick(&self.events);
            queue = queue.after(&[event]);
            fate.fails_with |= earlier.fails_with;
            fate.behind |= earlier.behind;
        }
        for (_, lost_with) in reads.iter().flat_map(|part| self.elements(part)) {
            fate.fails_with |= lost_with;
        }
        let buffers = reads.iter().chain(others).map(|part| part.buffer);
        buffers.clone().for_each(|buffer| fate.behind |= self.shadows[buffer].behind);
        buffers.for_each(|buffer| self.shadows[buffer].behind = fate.behind);
        self.queues[lane].1 = fate.behind;
        let Fate { fails_with, behind } = fate;
        self.note(format_args!(
            "{name} on queue {lane}: {reads:?} {others:?}, with {fails_with:x}, behind {behind:x}"
        ));
        Command { queue, lane, fate }
    }

    /// A [`command`](Self::command) that the host waits for. Other user events stay unset.
    pub fn blocking(&mut self, name: &str, reads: &[&Part], others: &[&Part]) -> Command {
        let command = self.command(name, reads, others);
        self.set_user_events(command.fate.behind);
        command
    }

    /// Completes, fails or drops each of `gates` that is still unset.
    pub fn set_user_events(&mut self, gates: Gates) {
        for index in (0..self.user_events.len()).filter(|index| gates >> index & 1 == 1) {
            let Some(event) = self.user_events[index].take() else { continue };
            let choice = self.rng.range(0..6);
            self.note(format_args!("set user event {:x}, fails: {}", 1u128 << index, choice < 2));
            self.failed |= Gates::from(choice < 2) << index;
            match choice {
                0 => drop(event),
                1 => event.fail(-7).unwrap(),
                _ => event.complete().unwrap(),
            }
        }
    }

    /// Checks that a call failed if and only if the model says so.
    #[track_caller]
    pub fn expect<T>(&self, fate: Fate, outcome: Result<T, impl Into<Error>>) -> Option<T> {
        match (outcome.map_err(Into::into), fate.fails_with & self.failed != 0) {
            (Ok(value), false) => Some(value),
            (Err(Error::Failed { .. }), true) => None,
            (Ok(_), true) => panic!("a command succeeded although it depends on a failure"),
            (Err(error), _) => panic!("{error}"),
        }
    }

    /// Enqueues with `work`, sometimes keeping the event. False if it was rightly refused.
    #[track_caller]
    pub fn enqueue(
        &mut self,
        command: &Command,
        work: impl FnOnce(&Queue, &mut [Buffer<u32>]) -> Result<()>,
    ) -> bool {
        let outcome = match self.rng.one_in(5) {
            true => command.queue.event_of(|queue| work(queue, &mut self.buffers)).map(Some),
            false => work(&command.queue, &mut self.buffers).map(|()| None),
        };
        let event = self.expect(command.fate, outcome);
        event.map(|event| self.keep(event, command.fate)).is_some()
    }

    pub fn keep(&mut self, event: Option<Event>, fate: Fate) {
        self.events.extend(event.map(|event| (event, fate)));
        if self.events.len() > 4 {
            self.events.remove(0);
        }
    }

    pub fn store(&mut self, part: &Part, values: &[u32], fate: Fate) {
        let elements = &mut self.shadows[part.buffer].elements[part.range.clone()];
        elements.iter_mut().zip(values).for_each(|(old, new)| *old = (*new, fate.fails_with));
    }

    pub fn check(&mut self, part: &Part) {
        let Command { queue, fate, .. } = self.blocking("read", &[part], &[]);
        let read = queue.to_vec(&self.buffers[part.buffer].slice(part.range.clone()).unwrap());
        if let Some(read) = self.expect(fate, read) {
            assert_same(&read, &self.values(part));
        }
    }

    pub fn check_everything(&mut self) {
        self.set_user_events(Gates::MAX);
        self.events.clear();
        while !self.transfers.is_empty() {
            self.end_transfer();
        }
        for buffer in 0..self.buffers.len() {
            let elements = self.shadows[buffer].elements.clone();
            let mut start = 0;
            for run in elements.chunk_by(|left, right| left.1 == right.1) {
                self.check(&Part { buffer, range: start..start + run.len() });
                start += run.len();
            }
        }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.log);
        }
    }
}

/// Fails with the ranges that differ, which say more than all of the values.
#[track_caller]
pub fn assert_same(seen: &[u32], expected: &[u32]) {
    assert_eq!(seen.len(), expected.len());
    let wrong: Vec<_> = (0..seen.len()).filter(|&index| seen[index] != expected[index]).collect();
    if let [first, .., last] | [first @ last] = wrong[..] {
        let (count, seen, expected) = (wrong.len(), seen[first], expected[first]);
        panic!("{count} elements in {first}..={last} differ; the first is {seen}, not {expected}");
    }
}
