//! The pinned memory that one transfer at a time passes through.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicUsize, Ordering};

use ferrocl_info::constants::QueueProperties;
use ferrocl_info::{ContextHandle, Device, EventHandle, QueueHandle, call};

use super::copy::{Stores, fault_in};
use super::pipeline::{Bus, Pipeline};
use super::transfer::Pieces;
use super::{Incomplete, MIB, Transfer};
use crate::order::{Enqueue, PinnedBlock, create_queue, is_pending, wait_for_event};
use crate::threads::copying;

/// The most pinned memory that rings take in a process.
const BUDGET: usize = 256 * MIB;
/// Below this, a piece's command costs more than its bytes.
const SMALLEST_PIECE: usize = MIB / 2;
/// With fewer, the device and the threads take turns instead of overlapping.
const FEWEST_SLOTS: usize = 8;
/// With fewer, the device waits long for the first piece, or the host for the last.
const FEWEST_PIECES: usize = 16;
const PART: usize = 64 << 10;
/// A larger download does not stay in the caches anyway.
const LARGEST_CACHED: usize = 32 * MIB;
/// Up to this size, further threads cost more than they bring.
const FEW_THREADS_UP_TO: usize = 64 * MIB;
const FEW_THREADS: usize = 8;
/// A ring grows by this much at a time, which keeps the driver from all other calls for over a millisecond.
const BLOCK: usize = FEWEST_SLOTS * SMALLEST_PIECE;
const MOST_BLOCKS: usize = 8;

static PINNED: AtomicUsize = AtomicUsize::new(0);

/// Pinned memory, and a queue that no user event can hold up.
pub(super) struct Ring {
    pub device: Device,
    blocks: Vec<PinnedBlock>,
    queue: QueueHandle,
    moved_since_growth: usize,
    /// Where the next transfer begins. The device writes slowly to what is still in a core's cache, so
    /// transfers go round the whole ring.
    start: usize,
}

impl Drop for Ring {
    fn drop(&mut self) {
        PINNED.fetch_sub(self.size(), Ordering::Relaxed);
    }
}

impl Ring {
    /// It grows by a block for each so many bytes that it moves, which saves several times what the
    /// block takes to pin.
    pub const BYTES_PER_BLOCK: usize = 32 * BLOCK;

    /// It has no memory yet.
    pub fn new(context: &ContextHandle, device: &Device) -> Option<Self> {
        let queue = create_queue(context, device, QueueProperties::empty(), &[]).ok()?;
        Some(Self {
            device: device.clone(),
            blocks: Vec::new(),
            queue,
            moved_since_growth: 0,
            start: 0,
        })
    }

    pub fn size(&self) -> usize {
        self.blocks.len() * BLOCK
    }

    /// Grows ahead of a transfer of `bytes`, by at least a first block, unless the budget is spent or the
    /// driver refuses.
    pub fn grow(&mut self, context: &ContextHandle, bytes: usize) {
        self.moved_since_growth = self.moved_since_growth.saturating_add(bytes);
        let spend = |pinned: usize| Some(pinned + BLOCK).filter(|total| *total <= BUDGET);
        while (self.blocks.is_empty()
            || (self.blocks.len() < MOST_BLOCKS
                && self.moved_since_growth >= Self::BYTES_PER_BLOCK))
            && PINNED.try_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_ok()
        {
            self.moved_since_growth = self.moved_since_growth.saturating_sub(Self::BYTES_PER_BLOCK);
            let Ok(block) = PinnedBlock::new(context, self.queue.clone(), BLOCK) else {
                PINNED.fetch_sub(BLOCK, Ordering::Relaxed);
                return;
            };
            self.blocks.push(block);
        }
    }

    /// # Safety
    ///
    /// As for [`Staging::run`](super::Staging::run).
    pub unsafe fn run(&mut self, transfer: Transfer) -> Result<(), Incomplete> {
        let (bytes, size, start) = (transfer.bytes(), self.size(), self.start);
        if transfer.host_is_new {
            // SAFETY: new memory is packed, and about to be overwritten.
            unsafe { fault_in(transfer.host, bytes) };
        }
        let piece_size =
            1 << (bytes / FEWEST_PIECES).clamp(SMALLEST_PIECE, size / FEWEST_SLOTS).ilog2();
        self.start = (start + bytes.next_multiple_of(piece_size)) % size;
        let (pieces, first, count) =
            (transfer.pieces(piece_size), start / piece_size, size / piece_size);
        let slots = Slots { ring: self, pieces, piece_size, first, count };
        let parts_each = slots.pieces.get(0).map_or(1, |(first, _)| first.pieces(PART).len());
        let pipeline = Pipeline::new(transfer.upload, slots.pieces.len(), parts_each, count);
        let stays_cached = !transfer.upload && (transfer.host_is_new || bytes <= LARGEST_CACHED);
        let stores = if stays_cached { Stores::Cached } else { Stores::Streaming };
        let copy = |piece: usize, part: usize| {
            if let Some((part, skip)) =
                slots.pieces.get(piece).and_then(|(own, _)| own.pieces(PART).get(part))
            {
                // SAFETY: the pipeline gives each part to one thread, while its slot is not the device's.
                unsafe { part.copy_through(slots.address(piece).add(skip), stores) };
            }
        };
        let (count, available) = pipeline.parts();
        let work = |number| pipeline.copy_part(number, copy);
        let threads = if bytes <= FEW_THREADS_UP_TO { FEW_THREADS } else { usize::MAX };
        copying::HELPERS
            .share(threads, count, available, &work, |parts| pipeline.drive(parts, &slots))
    }
}

/// A transfer's pieces, each with its place in the ring. Only [`Ring::run`] makes one.
struct Slots<'a> {
    ring: &'a Ring,
    pieces: Pieces,
    piece_size: usize,
    first: usize,
    count: usize,
}

impl Slots<'_> {
    fn address(&self, piece: usize) -> *mut u8 {
        let offset = (piece + self.first) % self.count * self.piece_size;
        self.ring.blocks[offset / BLOCK].address().wrapping_add(offset % BLOCK)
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
        !is_pending(event)
    }

    fn wait(&self, event: &EventHandle) -> bool {
        wait_for_event(event).is_ok()
    }
}
