//! The work in flight on one queue.

use std::sync::Arc;

use ferrocl_info::EventHandle;

use super::command::push_pruning;
use super::outcome::Join;
use super::{Command, Outcome, QueueCore};

pub(super) struct QueueState {
    /// Enough commands that waiting for them waits for everything, where the context is tracked.
    pub outstanding: Vec<Arc<Command>>,
    /// Decided once no command so far is behind an unset user event.
    all_unblocked: Option<Arc<Outcome>>,
    /// The same for the latest barrier.
    barrier_unblocked: Option<Arc<Outcome>>,
    /// The latest marker that pacing placed, and how many commands came before it.
    pub checkpoint: Option<(EventHandle, u64)>,
    /// Last, so that it outlives that event.
    pub queue: Arc<QueueCore>,
}

impl QueueState {
    pub fn new(queue: &Arc<QueueCore>) -> Self {
        Self {
            queue: queue.clone(),
            outstanding: Vec::new(),
            all_unblocked: None,
            barrier_unblocked: None,
            checkpoint: None,
        }
    }

    /// Whether any of its commands is behind an unset user event.
    pub fn is_blocked(&self) -> bool {
        self.all_unblocked.as_ref().is_some_and(|all| all.is_undecided())
    }

    /// What the queue itself holds a new command back for.
    pub fn blockers_of_next(&self, follows_all: bool) -> Option<&Arc<Outcome>> {
        let is_behind_all = self.queue.in_order || follows_all;
        if is_behind_all { &self.all_unblocked } else { &self.barrier_unblocked }.as_ref()
    }

    pub fn record(&mut self, command: &Arc<Command>, is_barrier: bool) {
        if is_barrier {
            self.barrier_unblocked = command.unblocked.clone();
        }
        if self.queue.in_order {
            self.all_unblocked = command.unblocked.clone();
            // Waiting for this command waits for the one before. That one stays if only this one is
            // blocked, so that the end of a scope can still wait for it.
            self.outstanding.pop_if(|last| !command.is_blocked_after(last));
        } else {
            self.all_unblocked = Join::of(self.all_unblocked.iter().chain(&command.unblocked));
        }
        push_pruning(&mut self.outstanding, command.clone(), |command| command.has_ended());
    }
}
