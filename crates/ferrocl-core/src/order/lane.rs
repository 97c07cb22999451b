//! What the tracker knows of one queue.

#![allow(unsafe_code)]

use std::sync::{Arc, Weak};

use ferrocl_info::{EventHandle, QueueHandle, call};

use super::history::push_pruning;
use super::{Gate, Gates, Health, Mark, Slot};
use crate::Result;
use crate::queue::{LastRelease, QueueCore};
use crate::quirks::Quirks;

/// A queue that has been given work. It outlives the user's handle until that work is over.
pub(super) struct Lane {
    pub id: u64,
    pub handle: QueueHandle,
    pub in_order: bool,
    is_polled: bool,
    user: Weak<QueueCore>,
    /// Enough marks that waiting for them waits for everything.
    pub outstanding: Vec<Arc<Mark>>,
    barrier: Option<Arc<Mark>>,
    /// Gates that commands here fail with, so that `finish` can report what nobody else did.
    taints: Vec<Arc<Gate>>,
    unflushed: bool,
    /// How many commands it has been given.
    pub commands: u64,
    /// The latest marker that [`Tracker::pace`](super::Tracker::pace) placed.
    pub checkpoint: Option<EventHandle>,
    _last_release: Option<Arc<LastRelease>>,
}

impl Lane {
    pub fn new(queue: &Arc<QueueCore>, quirks: Quirks) -> Self {
        Self {
            id: queue.id,
            handle: queue.handle.clone(),
            in_order: queue.in_order,
            is_polled: quirks.out_of_order_waits_deadlock && !queue.in_order,
            user: Arc::downgrade(queue),
            outstanding: Vec::new(),
            barrier: None,
            taints: Vec::new(),
            unflushed: false,
            commands: 0,
            checkpoint: None,
            _last_release: queue.last_release.clone(),
        }
    }

    /// Whether the user has dropped the queue and its work is over. Work that is left gets the flush
    /// that releasing the queue would have given it.
    pub fn is_retired(&mut self) -> bool {
        self.user.strong_count() == 0
            && self.flush().is_ok()
            && self.outstanding.iter().all(|mark| mark.is_over())
    }

    /// Adds the gates that the queue itself puts a new command behind.
    pub fn hold_back(&self, waits_for_all: bool, gates: &mut Gates) {
        let ahead = match (self.in_order, waits_for_all) {
            (true, _) => self.outstanding.last().map_or(&[][..], std::slice::from_ref),
            (false, true) => &self.outstanding[..],
            (false, false) => self.barrier.as_slice(),
        };
        ahead.iter().for_each(|mark| gates.inherit(&mark.gates, false));
    }

    /// The mark of a command that was just enqueued here.
    pub fn mark(&mut self, event: EventHandle, gates: Gates, health: &Arc<Health>) -> Arc<Mark> {
        self.unflushed = true;
        let is_polled = self.is_polled && self.flush().is_ok();
        Mark::new(event, Some(self.id), is_polled, gates, health)
    }

    /// A mark that follows every command so far.
    pub fn marker(&mut self, health: &Arc<Health>) -> ferrocl_info::Result<Arc<Mark>> {
        Ok(self.mark(Slot::marker_on(&self.handle)?, Gates::default(), health))
    }

    pub fn record(&mut self, mark: &Arc<Mark>, is_barrier: bool) {
        if is_barrier {
            self.barrier = Some(mark.clone());
        }
        self.taints.retain(|gate| !gate.is_spent() && !gate.was_reported());
        for gate in mark.gates.tainting() {
            if !self.taints.iter().any(|known| Arc::ptr_eq(known, gate)) {
                self.taints.push(gate.clone());
            }
        }
        // In order, a command stands for the one before it unless it is behind a further gate.
        let blocking = mark.gates.blocking_count();
        while self.in_order
            && self.outstanding.pop_if(|last| last.gates.blocking_count() >= blocking).is_some()
        {
        }
        push_pruning(&mut self.outstanding, mark);
    }

    pub fn is_blocked(&self) -> bool {
        self.outstanding.iter().any(|mark| mark.gates.are_blocking())
    }

    pub fn flush(&mut self) -> ferrocl_info::Result<()> {
        if self.unflushed {
            // SAFETY: the handle keeps the queue alive.
            unsafe { call!(self.handle.platform(), clFlush(self.handle.as_raw()))? };
            self.unflushed = false;
        }
        Ok(())
    }

    pub fn report_unseen_failures(&self) -> Result<()> {
        let mut unseen = self.taints.iter().filter(|gate| !gate.was_reported());
        unseen.try_for_each(|gate| gate.report(&|| "an earlier command on the queue failed".into()))
    }
}
