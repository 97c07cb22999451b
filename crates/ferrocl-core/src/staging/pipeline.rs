//! The order in which a staged transfer is copied and sent.
//!
//! The transfer is cut into *pieces*, each one command on a *slot* of pinned memory. Each piece is cut
//! into *parts*, which all threads copy. Only the calling thread talks to the driver: commands cost it
//! more than parts do, and cost more still when threads contend.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Incomplete;
use crate::threads::{Parts, spin_until};

/// Moves pieces between their slots and the device, in the order that they are sent.
pub(super) trait Bus {
    type Event;

    /// None if the driver refuses.
    fn send(&self, piece: usize) -> Option<Self::Event>;
    /// Whether a wait would return at once.
    fn has_ended(&self, event: &Self::Event) -> bool;
    /// Blocks until the device has left the slot, and says whether the piece was moved.
    fn wait(&self, event: &Self::Event) -> bool;
}

pub(super) struct Pipeline {
    upload: bool,
    pieces: usize,
    /// Parts are numbered as if every piece had this many.
    parts_each: usize,
    /// For each slot, how many parts were ever copied through it.
    copied: Vec<AtomicUsize>,
}

impl Pipeline {
    pub fn new(upload: bool, pieces: usize, parts_each: usize, slots: usize) -> Self {
        Self { upload, pieces, parts_each, copied: (0..slots).map(|_| 0.into()).collect() }
    }

    /// How many parts there are, and how many can be copied before anything is sent.
    pub fn parts(&self) -> (usize, usize) {
        (self.pieces * self.parts_each, self.ready_to_copy(0) * self.parts_each)
    }

    /// Has `copy` move part `number`, given its piece and its number in that.
    pub fn copy_part(&self, number: usize, copy: impl FnOnce(usize, usize)) {
        let piece = number / self.parts_each;
        copy(piece, number % self.parts_each);
        self.copied[piece % self.copied.len()].fetch_add(1, Ordering::Release);
    }

    /// How many pieces may be copied once the device has moved `moved`: for an upload their slot is
    /// free, and for a download it is filled.
    fn ready_to_copy(&self, moved: usize) -> usize {
        if self.upload { self.pieces.min(moved + self.copied.len()) } else { moved }
    }

    /// An upload's piece is sent once it is copied; a download's once its slot has been copied out.
    fn is_ready_to_send(&self, piece: usize) -> bool {
        let slots = self.copied.len();
        let turns = piece / slots + usize::from(self.upload);
        piece < self.pieces
            && self.copied[piece % slots].load(Ordering::Acquire) >= turns * self.parts_each
    }

    /// Keeps the device busy, and copies when there is time. No command is in flight afterwards.
    pub fn drive(&self, parts: &Parts, bus: &impl Bus) -> Result<(), Incomplete> {
        let (mut in_flight, mut sent, mut moved) = (VecDeque::new(), 0, 0);
        while moved < self.pieces {
            let can_send = self.is_ready_to_send(sent);
            // The helpers may be waiting for the oldest piece's slot, but the device comes first.
            let frees_a_slot = self.ready_to_copy(moved) < self.pieces;
            let may_look = frees_a_slot && (!can_send || in_flight.len() > 2);
            let mut takes_oldest =
                may_look && in_flight.front().is_some_and(|oldest| bus.has_ended(oldest));
            if !takes_oldest && can_send {
                let Some(event) = bus.send(sent) else { break };
                in_flight.push_back(event);
                sent += 1;
            } else if !takes_oldest && !parts.run_one() {
                // Blocking would leave the device idle if it has nothing to go on with.
                let goes_on = frees_a_slot && in_flight.len() > usize::from(self.upload);
                takes_oldest = goes_on || sent == self.pieces;
                spin_until(|| takes_oldest || self.is_ready_to_send(sent));
            }
            if let Some(oldest) = in_flight.pop_front_if(|_| takes_oldest) {
                if !bus.wait(&oldest) {
                    break;
                }
                moved += 1;
                parts.release(self.ready_to_copy(moved) * self.parts_each);
            }
        }
        in_flight.iter().for_each(|event| _ = bus.wait(event));
        while moved == self.pieces && parts.run_one() {}
        if moved == self.pieces { Ok(()) } else { Err(Incomplete) }
    }
}
