//! The pinned memory that one transfer at a time passes through.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicUsize, Ordering};

use ferrocl_info::constants::QueueProperties;
use ferrocl_info::{ContextHandle, Device, EventHandle, QueueHandle, call};

use super::copy::{Stores, fault_in};
use super::pipeline::{Bus, Pipeline};
use super::transfer::Pieces;
use super::{Incomplete, MIB, PinnedBlock, Transfer};
use crate::order::{Enqueue, create_queue, has_ended, wait_for_event};
use crate::threads::copying;

/// The most pinned memory that rings take in a process.
const BUDGET: usize = 256 * MIB;
/// Below this, a piece's command costs more than its bytes.
const SMALLEST_PIECE: usize = MIB / 2;
/// With fewer, the device and the threads take turns instead of overlapping.
const FEWEST_SLOTS: usize = 8;
const PART: usize = 64 << 10;
/// A larger download does not stay in the caches anyway.
const LARGEST_CACHED: usize = 16 * MIB;

static PINNED: AtomicUsize = AtomicUsize::new(0);

/// Pinned memory, and a queue that no user event can hold up.
pub(super) struct Ring {
    pub size: usize,
    pub device: Device,
    memory: PinnedBlock,
    queue: QueueHandle,
    _share: BudgetShare,
}

struct BudgetShare(usize);

impl Drop for BudgetShare {
    fn drop(&mut self) {
        PINNED.fetch_sub(self.0, Ordering::Relaxed);
    }
}

impl Ring {
    pub const SMALL: usize = FEWEST_SLOTS * SMALLEST_PIECE;
    pub const FULL: usize = 32 * MIB;

    /// A new ring, unless the budget is spent or the driver refuses.
    pub fn pin(context: &ContextHandle, device: &Device, size: usize) -> Option<Self> {
        let spend = |pinned: usize| Some(pinned + size).filter(|total| *total <= BUDGET);
        PINNED.try_update(Ordering::Relaxed, Ordering::Relaxed, spend).ok()?;
        let share = BudgetShare(size);
        let queue = create_queue(context, device, QueueProperties::empty(), &[]).ok()?;
        let memory = PinnedBlock::new(context, queue.clone(), size).ok()?;
        Some(Self { size, device: device.clone(), memory, queue, _share: share })
    }

    /// # Safety
    ///
    /// As for [`Staging::run`](super::Staging::run), and nothing else uses the ring.
    pub unsafe fn run(&self, transfer: Transfer) -> Result<(), Incomplete> {
        static T: std::sync::OnceLock<[usize; 6]> = std::sync::OnceLock::new();
        let [t_div, t_min, t_slots, t_part, t_cached, t_ring] = *T.get_or_init(|| {
            use copying::tune;
            [
                tune("T_DIV", 16),
                tune("T_MIN", SMALLEST_PIECE),
                tune("T_SLOTS", FEWEST_SLOTS),
                tune("T_PART", PART),
                tune("T_CACHED", LARGEST_CACHED),
                tune("T_RING", 32) * MIB,
            ]
        });
        let bytes = transfer.bytes();
        if transfer.host_is_new {
            // SAFETY: new memory is packed, and about to be overwritten.
            unsafe { fault_in(transfer.host, bytes) };
        }
        let size = self.size.min(t_ring);
        let piece_size = (1 << (bytes / t_div).max(t_min).ilog2()).min(size / t_slots);
        let slots = Slots {
            ring: self,
            pieces: transfer.pieces(piece_size),
            piece_size,
            count: size / piece_size,
        };
        let parts_each = slots.pieces.get(0).map_or(1, |(first, _)| first.pieces(t_part).len());
        let pipeline = Pipeline::new(transfer.upload, slots.pieces.len(), parts_each, slots.count);
        let is_read_next = !transfer.upload && (transfer.host_is_new || bytes <= t_cached);
        let stores = if is_read_next { Stores::Cached } else { Stores::Streaming };
        let copy = |piece: usize, part: usize| {
            if let Some((part, skip)) =
                slots.pieces.get(piece).and_then(|(own, _)| own.pieces(t_part).get(part))
            {
                // SAFETY: the pipeline gives each part to one thread, while its slot is not the device's.
                unsafe { part.copy_through(slots.address(piece).add(skip), stores) };
            }
        };
        let (count, available) = pipeline.parts();
        let work = |number| pipeline.copy_part(number, copy);
        copying::share(count, available, &work, |parts| pipeline.drive(parts, &slots))
    }
}

/// A transfer's pieces, each with its place in the ring. Only [`Ring::run`] makes one.
struct Slots<'a> {
    ring: &'a Ring,
    pieces: Pieces,
    piece_size: usize,
    count: usize,
}

impl Slots<'_> {
    fn address(&self, piece: usize) -> *mut u8 {
        self.ring.memory.address().wrapping_add(piece % self.count * self.piece_size)
    }
}

impl Bus for Slots<'_> {
    type Event = EventHandle;

    fn send(&self, number: usize) -> Option<EventHandle> {
        let ((piece, _), queue) = (self.pieces.get(number)?, &self.ring.queue);
        let through_slot =
            Transfer::packed(piece.upload, piece.place, piece.size, self.address(number));
        // SAFETY: the caller of `run` vouches for the device's side, and the pipeline keeps the slot for
        // this piece until it has waited for the event.
        unsafe {
            let event =
                Enqueue::on(queue).with_event(|with| through_slot.enqueue(with, false)).ok()?;
            // A flush that fails only delays the piece until it is waited for.
            let _ = call!(queue.platform(), clFlush(queue.as_raw()));
            Some(event)
        }
    }

    fn has_ended(&self, event: &EventHandle) -> bool {
        has_ended(event)
    }

    fn wait(&self, event: &EventHandle) -> bool {
        wait_for_event(event).is_ok()
    }
}
