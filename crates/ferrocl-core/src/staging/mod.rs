//! Moving a large transfer on several threads, through pinned memory or a mapping.
//!
//! A driver copies ordinary memory on one thread, at a fraction of what the bus or the memory carries.

mod copy;
mod mapped;
mod pinned;
mod pipeline;
mod ring;
mod transfer;

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use ferrocl_info::Device;
use parking_lot::Mutex;

pub(crate) use copy::with_room_for;
pub(crate) use pinned::UserPinned;
use ring::Ring;
pub(crate) use transfer::{Place, Transfer, origin_of};

use crate::error::Result;
use crate::order::{Faults, InternalQueues, QueueCore, Tracker};
use crate::settings::{self, TransferMode};
use crate::threads::{Worker, copying};
use crate::trace;
use crate::workarounds::Workarounds;

const MIB: usize = 1 << 20;
/// Below this, one driver call is about as quick as waking threads.
const SMALLEST_STAGED: usize = 2 * MIB;
/// Below this, one thread copies within the caches, and mapping adds round trips for nothing.
const SMALLEST_MAPPED: usize = 16 * MIB;

/// How a transfer is moved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    /// In one driver call.
    Plain,
    /// As `Plain`, since it is too small to pay for pinning. The next one is worth staging.
    PlainUntilPinned,
    /// Through pinned memory.
    Staged,
    /// Through a mapping, on a device that shares the host's memory.
    Mapped,
}

impl Route {
    pub fn is_threaded(self) -> bool {
        matches!(self, Self::Staged | Self::Mapped)
    }
}

/// Some of a transfer was not moved. A plain call will say why, or succeed.
pub(crate) struct Incomplete;

pub(crate) struct Staging {
    /// A [`TransferMode`].
    mode: AtomicU8,
    /// Whether the devices' memory is the host's own.
    host_memory: bool,
    workarounds: Workarounds,
    rings: Mutex<Rings>,
    pub queues: Arc<InternalQueues>,
    pub faults: Arc<Faults>,
}

#[derive(Default)]
struct Rings {
    idle: Vec<Ring>,
    /// Of the idle ones and those in use.
    bytes: usize,
}

static PINNING: Worker = Worker::new("pinning");

impl Staging {
    pub fn new(tracker: &Tracker, host_memory: bool) -> Result<Self> {
        if !host_memory {
            // Started now, so that no transfer waits for a thread to start.
            PINNING.run(|| _ = copying::threads());
        }
        Ok(Self {
            mode: (settings::transfer_mode()? as u8).into(),
            host_memory,
            workarounds: tracker.workarounds,
            rings: Mutex::default(),
            queues: tracker.internal_queues.clone(),
            faults: tracker.faults.clone(),
        })
    }

    pub fn set_mode(&self, mode: TransferMode) {
        self.mode.store(mode as u8, Ordering::Relaxed);
    }

    fn is(&self, mode: TransferMode) -> bool {
        self.mode.load(Ordering::Relaxed) == mode as u8
    }

    pub fn pinned_bytes(&self) -> usize {
        self.rings.lock().bytes
    }

    pub fn route(&self, transfer: &Transfer) -> Route {
        let bytes = transfer.bytes();
        if self.is(TransferMode::Plain) || self.workarounds.runs_in_caller {
            Route::Plain
        } else if self.is(TransferMode::Staged) {
            Route::Staged
        } else if bytes < SMALLEST_STAGED || !copying::HELPERS.are_free() {
            Route::Plain
        } else if self.host_memory {
            let is_linear = matches!(transfer.place, Place::Linear { .. });
            // Only an upload has the buffer to itself.
            let may_map = transfer.upload || !self.workarounds.unmap_frees_other_maps;
            let gains = is_linear
                && bytes >= SMALLEST_MAPPED
                && may_map
                && !self.workarounds.maps_by_copying;
            if gains { Route::Mapped } else { Route::Plain }
        } else if UserPinned::contains(transfer.host) {
            Route::Plain
        } else if bytes >= Ring::BYTES_PER_BLOCK || self.pinned_bytes() > 0 {
            Route::Staged
        } else {
            Route::PlainUntilPinned
        }
    }

    /// Moves all of `transfer` by a threaded `route`, on a queue of the library's own, and returns when
    /// it has ended.
    ///
    /// # Safety
    ///
    /// The box lies within both sides. No command writes the allocation meanwhile, or reads it during
    /// an upload, and the host's side is lent likewise.
    #[allow(unsafe_code)]
    pub unsafe fn run(
        self: &Arc<Self>,
        route: Route,
        queue: &QueueCore,
        transfer: Transfer,
    ) -> Result<(), Incomplete> {
        let (started, device) = (trace::now(), &queue.device);
        if route == Route::Mapped {
            // SAFETY: the caller's promise is the same.
            unsafe { mapped::run(self, device, transfer)? };
        } else {
            // Whoever asks for staging gets a full ring at once.
            let bytes = if self.is(TransferMode::Staged) { usize::MAX } else { transfer.bytes() };
            // SAFETY: the caller's promise is the same.
            self.with_ring(device, bytes, |ring| unsafe { ring.run(transfer) })?;
        }
        trace::host_span(queue, transfer.label(), started);
        Ok(())
    }

    /// Lends the largest idle ring of `device`, or a new one, grown for a transfer of `bytes`.
    fn with_ring(
        &self,
        device: &Device,
        bytes: usize,
        body: impl FnOnce(&mut Ring) -> Result<(), Incomplete>,
    ) -> Result<(), Incomplete> {
        let mut rings = self.rings.lock();
        let own = (0..rings.idle.len()).filter(|&index| rings.idle[index].device == *device);
        let idle =
            own.max_by_key(|&index| rings.idle[index].size()).map(|index| rings.idle.remove(index));
        drop(rings);
        let mut ring =
            idle.or_else(|| Ring::new(&self.queues.context, device)).ok_or(Incomplete)?;
        let before = ring.size();
        if before == 0 {
            PINNING.run(copying::start);
        }
        ring.grow(&self.queues.context, bytes);
        if ring.size() == 0 {
            return Err(Incomplete);
        }
        let (grown, moved) = (ring.size() - before, body(&mut ring));
        let mut rings = self.rings.lock();
        rings.bytes += grown;
        rings.idle.push(ring);
        moved
    }

    /// Gets a ring and the threads ready for the next large transfer.
    pub fn pin_in_background(self: &Arc<Self>, device: &Device) {
        let (staging, device) = (Arc::downgrade(self), device.clone());
        PINNING.run(move || {
            if let Some(staging) = staging.upgrade().filter(|staging| staging.pinned_bytes() == 0) {
                let _ = staging.with_ring(&device, 0, |_| Ok(()));
            }
        });
    }
}
