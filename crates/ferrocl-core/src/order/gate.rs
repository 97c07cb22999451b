//! Outcomes that the host decides, and the sets of them that a command depends on.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, OnceLock};

use crate::sync::{Mutex, unpoisoned};
use crate::{Error, Result};

/// Why a command failed.
#[derive(Clone)]
pub(crate) struct Failure {
    /// Completes "… because ".
    pub cause: String,
    pub status: i32,
}

/// Something that commands wait behind, fail with, or both: a user event, the body of a native
/// kernel, or a fault of the device.
pub(crate) struct Gate {
    id: u64,
    outcome: OnceLock<Option<Failure>>,
    /// Whether the driver still holds commands back for it.
    blocking: Mutex<bool>,
    released: Condvar,
    reported: AtomicBool,
}

impl Gate {
    pub fn new(blocking: bool) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            outcome: OnceLock::new(),
            blocking: Mutex::new(blocking),
            released: Condvar::new(),
            reported: AtomicBool::new(false),
        })
    }

    pub fn failed(failure: Failure) -> Arc<Self> {
        let gate = Self::new(false);
        gate.decide(Some(failure));
        gate
    }

    /// Fixes the outcome. This comes before any dependant can end, so none misses it.
    pub fn decide(&self, failure: Option<Failure>) {
        self.outcome.get_or_init(|| failure);
    }

    pub fn release(&self) {
        *self.blocking.lock() = false;
        self.released.notify_all();
    }

    fn is_blocking(&self) -> bool {
        *self.blocking.lock()
    }

    /// Whether nothing can come of it any more.
    pub fn is_spent(&self) -> bool {
        matches!(self.outcome.get(), Some(None)) && !self.is_blocking()
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.outcome.get()?.as_ref()
    }

    pub fn was_reported(&self) -> bool {
        self.reported.load(Ordering::Relaxed)
    }

    /// The failure as an error, if it has failed. `what` is followed by "because …".
    pub fn report(&self, what: &dyn Fn() -> String) -> Result<()> {
        let Some(failure) = self.failure() else { return Ok(()) };
        self.reported.store(true, Ordering::Relaxed);
        let message = format!("{} because {}", what(), failure.cause);
        Err(Error::Failed { message, status: failure.status })
    }
}

#[derive(Clone)]
struct Link {
    gate: Arc<Gate>,
    /// A command that only queues behind a gate does not fail with it.
    taints: bool,
}

/// The gates ahead of one command, oldest first.
#[derive(Clone, Default)]
pub(crate) struct Gates(Vec<Link>);

impl Gates {
    pub fn add(&mut self, gate: &Arc<Gate>, taints: bool) {
        if gate.is_spent() || !(taints || gate.is_blocking()) {
            return;
        }
        match self.0.binary_search_by_key(&gate.id, |link| link.gate.id) {
            Ok(known) => self.0[known].taints |= taints,
            Err(place) => self.0.insert(place, Link { gate: gate.clone(), taints }),
        }
    }

    /// Adds an earlier command's gates. Its failures carry over only if `taints`.
    pub fn inherit(&mut self, earlier: &Self, taints: bool) {
        for link in &earlier.0 {
            self.add(&link.gate, taints && link.taints);
        }
    }

    pub fn tainting(&self) -> impl Iterator<Item = &Arc<Gate>> {
        self.0.iter().filter(|link| link.taints).map(|link| &link.gate)
    }

    pub fn blocking_count(&self) -> usize {
        self.0.iter().filter(|link| link.gate.is_blocking()).count()
    }

    pub fn are_blocking(&self) -> bool {
        self.blocking_count() > 0
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.tainting().find_map(|gate| gate.failure())
    }

    pub fn wait_until_released(&self) {
        for Link { gate, .. } in &self.0 {
            drop(unpoisoned(gate.released.wait_while(gate.blocking.lock(), |blocking| *blocking)));
        }
    }

    pub fn report(&self, what: &dyn Fn() -> String) -> Result<()> {
        self.tainting().try_for_each(|gate| gate.report(what))
    }
}
