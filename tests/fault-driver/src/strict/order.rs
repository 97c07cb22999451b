//! Which commands are certain to end before another starts, whatever the device's speed.
//!
//! Order comes from in-order queues, wait lists, markers and barriers, and from the host having
//! seen a command end. Commands are strung into chains, each of which runs in order, and a command
//! notes how far along each chain it follows: a vector clock.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// A command, or a user event.
#[derive(Default)]
pub struct Command {
    pub name: &'static str,
    /// Rises in the order of enqueueing.
    pub number: u64,
    /// Its queue's [`Queue::flushed`], which also tells queues apart.
    flushed: Option<Arc<AtomicU64>>,
    /// Set once no unset user event holds it back.
    place: OnceLock<Place>,
    is_refused: AtomicBool,
}

struct Place {
    chain: usize,
    position: u64,
    /// For each chain, the last position that ends before this command does.
    follows: HashMap<usize, u64>,
}

impl Command {
    pub fn is_user_event(&self) -> bool {
        self.flushed.is_none()
    }

    pub fn is_held_back(&self) -> bool {
        self.place.get().is_none()
    }

    /// Notes that its call failed, so that it touches no memory.
    pub fn refuse(&self) {
        self.is_refused.store(true, Relaxed);
    }

    pub fn is_refused(&self) -> bool {
        self.is_refused.load(Relaxed)
    }

    pub fn shares_queue_with(&self, other: &Self) -> bool {
        self.flushed.as_ref().map(Arc::as_ptr) == other.flushed.as_ref().map(Arc::as_ptr)
    }

    pub fn is_flushed(&self) -> bool {
        self.flushed.as_ref().is_none_or(|flushed| flushed.load(Relaxed) >= self.number)
    }

    pub fn flush(&self) {
        self.flushed.iter().for_each(|flushed| _ = flushed.fetch_max(self.number, Relaxed));
    }
}

#[derive(Default)]
pub struct Queue {
    is_out_of_order: bool,
    /// The number of the last command that was sent to the device.
    flushed: Arc<AtomicU64>,
    /// What every later command follows.
    barrier: Option<Arc<Command>>,
    /// The commands since then, except some that are known to be over.
    others: Vec<Arc<Command>>,
}

impl Queue {
    pub fn new(is_out_of_order: bool) -> Self {
        Self { is_out_of_order, ..Self::default() }
    }

    /// Commands that between them follow all of the queue's.
    pub fn last_commands(&self) -> Vec<Arc<Command>> {
        self.barrier.iter().chain(&self.others).cloned().collect()
    }
}

#[derive(Clone, Copy, Default)]
struct Chain {
    len: u64,
    /// How many of its commands the host has seen end.
    ended: u64,
}

#[derive(Default)]
pub struct Order {
    chains: Vec<Chain>,
    count: u64,
}

impl Order {
    pub fn user_event(&mut self) -> Arc<Command> {
        self.count += 1;
        Arc::new(Command { name: "a user event", number: self.count, ..Command::default() })
    }

    /// Adds a call of `name` to `queue`, and adds what it follows there to its wait list `after`.
    pub fn enqueue(
        &mut self,
        queue: &mut Queue,
        name: &'static str,
        after: &mut Vec<Arc<Command>>,
    ) -> Arc<Command> {
        self.count += 1;
        let flushed = Some(queue.flushed.clone());
        let command = Arc::new(Command { name, number: self.count, flushed, ..Command::default() });
        let is_barrier = name.contains("Barrier") || name == "clEnqueueWaitForEvents";
        if after.is_empty() && (is_barrier || name.contains("Marker")) {
            after.append(&mut queue.others);
        }
        after.extend(queue.barrier.clone());
        if is_barrier || !queue.is_out_of_order {
            queue.barrier = Some(command.clone());
        } else {
            if queue.others.len() == queue.others.capacity() {
                queue.others.retain(|other| !self.is_over(other));
            }
            queue.others.push(command.clone());
        }
        command
    }

    /// Puts `command` behind `after`, none of which is held back.
    pub fn place(&mut self, command: &Command, after: &[Arc<Command>]) {
        let places = || after.iter().filter_map(|earlier| earlier.place.get());
        let mut follows = HashMap::new();
        for (&chain, &position) in places().flat_map(|place| &place.follows) {
            if position > self.chains[chain].ended {
                let last = follows.entry(chain).or_default();
                *last = position.max(*last);
            }
        }
        let last_of_its_chain =
            places().rfind(|place| place.position == self.chains[place.chain].len);
        let chain = last_of_its_chain.map(|place| place.chain).unwrap_or_else(|| {
            self.chains.push(Chain::default());
            self.chains.len() - 1
        });
        self.chains[chain].len += 1;
        let position = self.chains[chain].len;
        follows.insert(chain, position);
        _ = command.place.set(Place { chain, position, follows });
    }

    /// Notes that the host has seen `command` end.
    pub fn end(&mut self, command: &Command) {
        for (&chain, &position) in command.place.get().iter().flat_map(|place| &place.follows) {
            self.chains[chain].ended = position.max(self.chains[chain].ended);
        }
    }

    pub fn is_over(&self, command: &Command) -> bool {
        command.place.get().is_some_and(|place| place.position <= self.chains[place.chain].ended)
    }

    pub fn precedes(&self, earlier: &Command, later: &Command) -> bool {
        let (Some(first), Some(second)) = (earlier.place.get(), later.place.get()) else {
            return false;
        };
        self.is_over(earlier) || second.follows.get(&first.chain) >= Some(&first.position)
    }
}
