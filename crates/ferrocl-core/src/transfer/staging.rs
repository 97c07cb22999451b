//! Choosing a transfer's route, and the pinned memory that the staged route keeps.

use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize, Ordering};

use ferrocl_info::constants::QueueProperties;
use ferrocl_info::{ContextHandle, Device, QueueHandle};
use parking_lot::Mutex;

use super::{Place, Transfer};
use crate::background::crew;
use crate::context::Limits;
use crate::memory::PinnedBlock;
use crate::queue::create_queue;
use crate::quirks::Quirks;
use crate::{Context, Error, Queue, Result};

#[doc(hidden)]
pub static TUNE: [AtomicUsize; 8] = [const { AtomicUsize::new(0) }; 8];
pub(super) fn tune(i: usize, d: usize) -> usize {
    match TUNE[i].load(Ordering::Relaxed) {
        0 => d,
        v => v,
    }
}

const MIB: usize = 1 << 20;
/// The largest piece. Each conveyor has two slots of this size.
pub(super) const SLOT: usize = 2 * MIB;
/// The most pinned memory that staging takes in a process.
const BUDGET: usize = 256 * MIB;
/// Below this, one driver call is quicker than waking threads.
const SMALLEST_SHARED: usize = 4 * MIB;
/// Pinning a conveyor takes about as long as staging saves on this many bytes.
const PAYS_FOR_A_CONVEYOR: usize = 48 * MIB;
/// With fewer conveyors, staging is no quicker than the driver's own.
const FEWEST_CONVEYORS: usize = 2;

static PINNED: AtomicUsize = AtomicUsize::new(0);

/// How a context moves large transfers. No choice changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TransferMode {
    /// By size and device: staged across a bus, and copied by several threads on a CPU.
    #[default]
    Auto,
    /// Always one driver call.
    Plain,
    /// Through pinned staging whatever the size, on any device.
    Staged,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    Plain,
    /// Too small to pay for pinning now, but worth staging next time.
    PlainWhilePinning,
    Staged,
    Mapped,
}

/// One thread's means of staging: it fills one slot while the device empties the other.
pub(super) struct Conveyor {
    pub slots: PinnedBlock,
    pub queue: QueueHandle,
    device: Device,
    _share: BudgetShare,
}

struct BudgetShare;

impl Drop for BudgetShare {
    fn drop(&mut self) {
        PINNED.fetch_sub(2 * SLOT, Ordering::Relaxed);
    }
}

pub(crate) struct Staging {
    mode: AtomicU8,
    host_memory: bool,
    quirks: Quirks,
    idle: Mutex<Vec<Conveyor>>,
    /// Idle or in use.
    conveyors: AtomicUsize,
    pub(super) is_pinning: AtomicBool,
    service_queues: Mutex<Vec<(Device, QueueHandle)>>,
}

impl Staging {
    pub fn new(limits: &Limits, quirks: Quirks) -> Result<Self> {
        let mode = match std::env::var("FERROCL_TRANSFER").unwrap_or_default().trim() {
            "" | "auto" => TransferMode::Auto,
            "plain" => TransferMode::Plain,
            "staged" => TransferMode::Staged,
            other => {
                let message = format!("FERROCL_TRANSFER is `{other}`; write auto, plain or staged");
                return Err(Error::invalid(message));
            }
        };
        Ok(Self {
            mode: AtomicU8::new(mode as u8),
            host_memory: limits.host_memory,
            quirks,
            idle: Mutex::default(),
            conveyors: 0.into(),
            is_pinning: false.into(),
            service_queues: Mutex::default(),
        })
    }

    fn is(&self, mode: TransferMode) -> bool {
        self.mode.load(Ordering::Relaxed) == mode as u8
    }

    #[inline]
    pub(super) fn route(&self, queue: &Queue, transfer: &Transfer) -> Route {
        if transfer.bytes() < tune(3, SMALLEST_SHARED) && !self.is(TransferMode::Staged) {
            return Route::Plain;
        }
        self.route_large(queue, transfer)
    }

    fn route_large(&self, queue: &Queue, transfer: &Transfer) -> Route {
        // Whoever captures an event wants one command, with the device's own times.
        if self.is(TransferMode::Plain) || queue.is_capturing() || self.quirks.runs_in_caller {
            Route::Plain
        } else if self.is(TransferMode::Staged) {
            Route::Staged
        } else if crew::size() < FEWEST_CONVEYORS {
            Route::Plain
        } else if self.host_memory {
            let is_linear = matches!(transfer.place, Place::Linear { .. } | Place::Shared(_));
            if is_linear && !self.quirks.maps_by_copying { Route::Mapped } else { Route::Plain }
        } else if PinnedBlock::holds(transfer.host) {
            Route::Plain
        } else if self.idle_on(queue.device()) + self.affordable(transfer.bytes())
            < FEWEST_CONVEYORS
        {
            Route::PlainWhilePinning
        } else {
            Route::Staged
        }
    }

    /// How many threads a transfer can keep busy.
    pub(super) fn threads_for(bytes: usize) -> usize {
        tune(0, (bytes / MIB).clamp(FEWEST_CONVEYORS, crew::size().max(FEWEST_CONVEYORS)))
    }

    /// How many conveyors a transfer may stop to pin.
    pub(super) fn affordable(&self, bytes: usize) -> usize {
        if self.is(TransferMode::Staged) { crew::size() } else { bytes / PAYS_FOR_A_CONVEYOR }
    }

    pub(super) fn idle_on(&self, device: &Device) -> usize {
        self.idle.lock().iter().filter(|conveyor| conveyor.device == *device).count()
    }

    pub(super) fn take(&self, device: &Device) -> Option<Conveyor> {
        let mut idle = self.idle.lock();
        let index = idle.iter().rposition(|conveyor| conveyor.device == *device)?;
        Some(idle.remove(index))
    }

    pub(super) fn put(&self, conveyor: Conveyor) {
        self.idle.lock().push(conveyor);
    }

    /// A new conveyor, unless the budget is spent or the driver refuses.
    pub(super) fn pin(&self, context: &ContextHandle, device: &Device) -> Option<Conveyor> {
        let spend = |pinned: usize| Some(pinned + 2 * SLOT).filter(|total| *total <= BUDGET);
        PINNED.try_update(Ordering::Relaxed, Ordering::Relaxed, spend).ok()?;
        let share = BudgetShare;
        let queue = if tune(2, 1) == 2 {
            self.service_queue(context, device).ok()?
        } else {
            create_queue(context, device, QueueProperties::empty(), &[]).ok()?
        };
        let slots = PinnedBlock::new(context, queue.clone(), 2 * SLOT).ok()?;
        self.conveyors.fetch_add(1, Ordering::Relaxed);
        Some(Conveyor { slots, queue, device: device.clone(), _share: share })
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
        self.shared().staging.conveyors.load(Ordering::Relaxed) * 2 * SLOT
    }
}
