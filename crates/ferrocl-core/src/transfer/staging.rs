//! Choosing a transfer's route, and the pinned memory that the staged route keeps.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering};
use std::time::Instant;

use ferrocl_info::constants::QueueProperties;
use ferrocl_info::{ContextHandle, Device, QueueHandle};
use parking_lot::Mutex;

use super::race::{Race, Races, Runner};
use super::{Place, Transfer, mapped, staged};
use crate::background::{Worker, crew};
use crate::context::Limits;
use crate::memory::PinnedBlock;
use crate::queue::create_queue;
use crate::quirks::Quirks;
use crate::{Context, Queue, Result, TransferMode, settings, trace};

const MIB: usize = 1 << 20;
/// The pinned memory of one transfer in flight.
pub(super) const RING: usize = 32 * MIB;
/// The most pinned memory that staging takes in a process.
const BUDGET: usize = 256 * MIB;
/// Below this, one driver call is quicker than waking threads.
pub(crate) const SMALLEST_THREADED: usize = 4 * MIB;
/// Below this, one thread copies within the caches, and mapping adds round trips for nothing.
const SMALLEST_MAPPED: usize = 16 * MIB;
/// Pinning a ring takes less time than staging saves on this much.
const PAYS_FOR_A_RING: usize = 512 * MIB;

static PINNED: AtomicUsize = AtomicUsize::new(0);
static PINNING: Worker = Worker::new("pinning");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    Plain,
    /// Too small to pay for pinning now, but worth staging next time.
    PlainWhilePinning,
    Threaded(Mover),
}

/// A way to move a transfer on several threads, through a queue of the library's own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mover {
    Staged,
    Mapped,
}

/// Some of a transfer was not moved. The plain route will say why, or succeed.
pub(super) struct Incomplete;

impl Mover {
    /// # Safety
    ///
    /// The box lies within both sides. Nothing else writes either meanwhile, or reads the one written.
    #[allow(unsafe_code)]
    pub unsafe fn run(self, queue: &Queue, transfer: Transfer) -> Result<(), Incomplete> {
        let (traced_from, started) = (trace::now(), Instant::now());
        // SAFETY: the caller's promise is the same.
        unsafe {
            match self {
                Self::Staged => staged::run(queue, transfer)?,
                Self::Mapped => mapped::run(queue, transfer)?,
            }
        }
        queue.context().shared().staging.record(Runner::Threaded, &transfer, started);
        trace::host_span(queue, transfer.label(), traced_from);
        Ok(())
    }
}

/// Pinned memory for one transfer at a time, and a queue that no user event can hold up.
pub(super) struct Ring {
    pub memory: PinnedBlock,
    pub queue: QueueHandle,
    device: Device,
    _share: BudgetShare,
}

struct BudgetShare;

impl Drop for BudgetShare {
    fn drop(&mut self) {
        PINNED.fetch_sub(RING, Ordering::Relaxed);
    }
}

pub(crate) struct Staging {
    mode: AtomicU8,
    host_memory: bool,
    quirks: Quirks,
    idle: Mutex<Vec<Ring>>,
    /// Idle or in use.
    rings: AtomicUsize,
    races: Races,
    service_queues: Mutex<Vec<(Device, QueueHandle)>>,
}

impl Staging {
    pub fn new(limits: &Limits, quirks: Quirks) -> Result<Self> {
        let mode = settings::transfer_mode()?;
        if !limits.host_memory {
            // Started now, so that no transfer waits for a thread to start.
            PINNING.run(Box::new(|| _ = crew::size()));
        }
        Ok(Self {
            mode: AtomicU8::new(mode as u8),
            host_memory: limits.host_memory,
            quirks,
            idle: Mutex::default(),
            rings: 0.into(),
            races: Races::default(),
            service_queues: Mutex::default(),
        })
    }

    fn is(&self, mode: TransferMode) -> bool {
        self.mode.load(Ordering::Relaxed) == mode as u8
    }

    pub(super) fn route(&self, queue: &Queue, transfer: &Transfer) -> Route {
        if transfer.bytes() < SMALLEST_THREADED && !self.is(TransferMode::Staged) {
            return Route::Plain;
        }
        self.route_large(queue, transfer)
    }

    fn route_large(&self, queue: &Queue, transfer: &Transfer) -> Route {
        // Whoever captures an event wants one command, with the device's own times.
        if self.is(TransferMode::Plain) || queue.is_capturing() || self.quirks.runs_in_caller {
            Route::Plain
        } else if self.is(TransferMode::Staged) {
            Route::Threaded(Mover::Staged)
        } else if crew::size() == 1 {
            Route::Plain
        } else if self.host_memory {
            let is_linear = matches!(transfer.place, Place::Linear { .. });
            if is_linear && transfer.bytes() >= SMALLEST_MAPPED && !self.quirks.maps_by_copying {
                Route::Threaded(Mover::Mapped)
            } else {
                Route::Plain
            }
        } else if PinnedBlock::holds(transfer.host) {
            Route::Plain
        } else if transfer.bytes() >= PAYS_FOR_A_RING || self.has_idle_ring(queue.device()) {
            Route::Threaded(Mover::Staged)
        } else {
            Route::PlainWhilePinning
        }
    }

    /// What decides between staging `transfer` and a plain call, if their speed does.
    pub(super) fn race(&self, transfer: &Transfer) -> Option<&Mutex<Race>> {
        self.races.of(transfer).filter(|_| self.is(TransferMode::Auto) && !self.host_memory)
    }

    pub(super) fn record(&self, runner: Runner, transfer: &Transfer, started: Instant) {
        if let Some(race) = self.race(transfer) {
            race.lock().record(runner, transfer.bytes(), started.elapsed());
        }
    }

    fn has_idle_ring(&self, device: &Device) -> bool {
        self.idle.lock().iter().any(|ring| ring.device == *device)
    }

    pub(super) fn take(&self, device: &Device) -> Option<Ring> {
        let mut idle = self.idle.lock();
        let index = idle.iter().rposition(|ring| ring.device == *device)?;
        Some(idle.remove(index))
    }

    pub(super) fn put(&self, ring: Ring) {
        self.idle.lock().push(ring);
    }

    /// A new ring, unless the budget is spent or the driver refuses.
    pub(super) fn pin(&self, context: &ContextHandle, device: &Device) -> Option<Ring> {
        let spend = |pinned: usize| Some(pinned + RING).filter(|total| *total <= BUDGET);
        PINNED.try_update(Ordering::Relaxed, Ordering::Relaxed, spend).ok()?;
        let share = BudgetShare;
        let queue = create_queue(context, device, QueueProperties::empty(), &[]).ok()?;
        let memory = PinnedBlock::new(context, queue.clone(), RING).ok()?;
        self.rings.fetch_add(1, Ordering::Relaxed);
        Some(Ring { memory, queue, device: device.clone(), _share: share })
    }

    /// Gets a ring and the threads ready for the queue's next large transfer.
    pub(super) fn pin_in_background(queue: &Queue) {
        let (context, device) = (Arc::downgrade(queue.context().shared()), queue.device().clone());
        PINNING.run(Box::new(move || {
            let Some(context) = context.upgrade() else { return };
            let staging = &context.staging;
            if !staging.has_idle_ring(&device)
                && let Some(ring) = staging.pin(&context.handle, &device)
            {
                staging.put(ring);
            }
            crew::run(crew::size(), &|| ());
        }));
    }

    /// A queue of the library's own, which no user event can hold up.
    pub fn service_queue(&self, context: &ContextHandle, device: &Device) -> Result<QueueHandle> {
        let mut queues = self.service_queues.lock();
        if let Some((_, queue)) = queues.iter().find(|(own, _)| own == device) {
            return Ok(queue.clone());
        }
        let queue = create_queue(context, device, QueueProperties::empty(), &[])?;
        queues.push((device.clone(), queue.clone()));
        Ok(queue)
    }
}

impl Context {
    /// Chooses how large transfers are moved. `FERROCL_TRANSFER` sets the default.
    ///
    /// ```
    /// use ferrocl_core::{Context, TransferMode};
    ///
    /// let context = Context::builder().build()?;
    /// context.set_transfer_mode(TransferMode::Plain);
    /// context.default_queue()?.upload(&vec![1u8; 8 << 20])?;
    /// assert_eq!(context.staging_bytes(), 0);
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    pub fn set_transfer_mode(&self, mode: TransferMode) {
        self.shared().staging.mode.store(mode as u8, Ordering::Relaxed);
    }

    /// The pinned memory that this context holds for staging. All contexts together hold at most
    /// 256 MiB.
    pub fn staging_bytes(&self) -> usize {
        self.shared().staging.rings.load(Ordering::Relaxed) * RING
    }
}
