//! Moving a large transfer through pinned memory, on several threads.
//!
//! A driver copies ordinary memory through a pinned buffer on one thread, at a fraction of what the
//! bus carries. Here the transfer is cut into *pieces*, each one command on a slot of a pinned ring.
//! Each piece is cut into *parts*, which all threads copy. Only the calling thread talks to the
//! driver: commands cost it more than parts do, and cost more still when threads contend.

#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use ferrocl_info::{EventHandle, call};

use super::shape::Pieces;
use super::staging::{Incomplete, RING, Ring};
use super::{Transfer, host_vec};
use crate::Queue;
use crate::background::crew;
use crate::order::{Slot, wait_until_over};

/// Below this, a piece's command costs more than its bytes.
const SMALLEST_PIECE: usize = 1 << 20;
/// With fewer than eight slots, the device and the threads take turns instead of overlapping.
const LARGEST_PIECE: usize = RING / 8;
const PART: usize = 128 << 10;

/// Moves all of `transfer` through one of the library's own queues, and returns when it is over.
///
/// # Safety
///
/// The box lies within both sides. Nothing else writes either meanwhile, or reads the one written.
pub(super) unsafe fn run(queue: &Queue, transfer: Transfer) -> Result<(), Incomplete> {
    let (context, bytes) = (queue.context(), transfer.bytes());
    let staging = &context.shared().staging;
    let ring = staging.take(queue.device()).or_else(|| staging.pin(context, queue.device()));
    let ring = ring.ok_or(Incomplete)?;
    if transfer.host_is_new {
        // SAFETY: new memory is packed, and about to be overwritten.
        unsafe { host_vec::fault_in(transfer.host, bytes) };
    }
    let job = Job::new(transfer, &ring);
    let mut outcome = Err(Incomplete);
    // SAFETY: the caller's promise covers each piece, and the ring is this job's alone.
    let (help, lead) = unsafe { (|| job.help(), || outcome = job.lead()) };
    // Helpers spin between parts, so an eighth of the cores is left to the driver's threads.
    let threads = (bytes / SMALLEST_PIECE).max(8).min(crew::size() - crew::size() / 8);
    crew::lead(threads, &help, lead);
    staging.put(ring);
    outcome
}

struct Job<'a> {
    ring: &'a Ring,
    upload: bool,
    pieces: Pieces,
    piece_size: usize,
    /// Parts are numbered as if every piece had this many.
    parts_each: usize,
    next_part: AtomicUsize,
    /// How many pieces may be copied: their slot is free, or for a download, filled.
    open_pieces: AtomicUsize,
    /// For each slot, how many parts were ever copied through it.
    copied: Vec<AtomicUsize>,
    is_over: AtomicBool,
}

impl<'a> Job<'a> {
    fn new(transfer: Transfer, ring: &'a Ring) -> Self {
        let piece_size =
            (transfer.bytes() / 12).next_power_of_two().clamp(SMALLEST_PIECE, LARGEST_PIECE);
        let (pieces, slots) = (transfer.pieces(piece_size), RING / piece_size);
        Self {
            ring,
            upload: transfer.upload,
            parts_each: pieces.get(0).map_or(1, |(first, _)| first.pieces(PART).len()),
            next_part: 0.into(),
            open_pieces: if transfer.upload { slots.min(pieces.len()) } else { 0 }.into(),
            copied: (0..slots).map(|_| 0.into()).collect(),
            is_over: false.into(),
            pieces,
            piece_size,
        }
    }

    fn slot(&self, piece: usize) -> *mut u8 {
        self.ring.memory.address().wrapping_add(piece % self.copied.len() * self.piece_size)
    }

    fn is_copied(&self, piece: usize) -> bool {
        let slots = self.copied.len();
        self.copied[piece % slots].load(Ordering::Acquire) >= (piece / slots + 1) * self.parts_each
    }

    /// Copies one part, if there is one to copy now.
    unsafe fn copy_a_part(&self) -> bool {
        let open = self.open_pieces.load(Ordering::Acquire) * self.parts_each;
        let claim = |next: usize| (next < open).then_some(next + 1);
        let Ok(number) = self.next_part.try_update(Ordering::Relaxed, Ordering::Relaxed, claim)
        else {
            return false;
        };
        let (piece, part) = (number / self.parts_each, number % self.parts_each);
        if let Some((part, skip)) =
            self.pieces.get(piece).and_then(|(p, _)| p.pieces(PART).get(part))
        {
            // SAFETY: an open piece's slot is not the device's, and only this thread has this part.
            unsafe { part.copy_through(self.slot(piece).add(skip)) };
        }
        self.copied[piece % self.copied.len()].fetch_add(1, Ordering::Release);
        true
    }

    unsafe fn help(&self) {
        let mut idle = Idle::default();
        while !self.is_over.load(Ordering::Relaxed)
            && self.next_part.load(Ordering::Relaxed) < self.pieces.len() * self.parts_each
        {
            // SAFETY: the caller's promise is that of `run`.
            idle.after(unsafe { self.copy_a_part() });
        }
    }

    /// Keeps the device busy, and copies when there is time. No command is in flight afterwards.
    unsafe fn lead(&self) -> Result<(), Incomplete> {
        let (count, slots) = (self.pieces.len(), self.copied.len());
        let (mut in_flight, mut sent, mut idle) = (VecDeque::new(), 0usize, Idle::default());
        let outcome = loop {
            // An upload is sent once it is copied; a download once its slot has been copied out.
            let awaited = if self.upload { Some(sent) } else { sent.checked_sub(slots) };
            if sent < count && awaited.is_none_or(|piece| self.is_copied(piece)) {
                // SAFETY: no thread uses the slot until this command has been waited for.
                let Some(event) = (unsafe { self.send(sent) }) else { break Err(Incomplete) };
                in_flight.push_back(event);
                sent += 1;
                continue;
            }
            // While the device has a piece to go on with, opening the next keeps the helpers busy.
            let all_open = self.open_pieces.load(Ordering::Relaxed) == count;
            let should_open = !all_open && in_flight.len() > 1;
            // SAFETY: the caller's promise is that of `run`.
            if !should_open && unsafe { self.copy_a_part() } {
                continue;
            }
            // An upload waits for the device only when that frees a slot, or at its end.
            if (!(self.upload && all_open) || sent == count)
                && let Some(oldest) = in_flight.pop_front()
            {
                if wait_until_over(&oldest).is_err() {
                    break Err(Incomplete);
                }
                self.open_pieces.fetch_add(usize::from(!all_open), Ordering::Release);
            } else if sent == count {
                break Ok(());
            } else {
                idle.after(false);
            }
        };
        self.is_over.store(true, Ordering::Relaxed);
        in_flight.iter().for_each(|event| _ = wait_until_over(event));
        outcome
    }

    unsafe fn send(&self, number: usize) -> Option<EventHandle> {
        let ((piece, _), queue) = (self.pieces.get(number)?, &self.ring.queue);
        let through_slot =
            Transfer::packed(piece.upload, piece.place, piece.size, self.slot(number));
        // SAFETY: the caller keeps the slot for this piece until its event is over.
        unsafe {
            let event =
                Slot::on(queue).with_event(|slot| through_slot.enqueue(slot, false)).ok()?;
            // A flush that fails only delays the piece until it is waited for.
            let _ = call!(queue.platform(), clFlush(queue.as_raw()));
            Some(event)
        }
    }
}

/// Waiting for a step that usually takes microseconds, too few to sleep through.
#[derive(Default)]
struct Idle(u32);

impl Idle {
    fn after(&mut self, progress: bool) {
        self.0 = if progress { 0 } else { self.0.saturating_add(1) };
        match self.0 {
            0 => {}
            1..64 => std::hint::spin_loop(),
            64..4096 => std::thread::yield_now(),
            _ => std::thread::sleep(Duration::from_micros(100)),
        }
    }
}
