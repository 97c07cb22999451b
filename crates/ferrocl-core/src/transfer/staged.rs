//! Moving a large transfer through pinned slots, on several threads.
//!
//! A driver copies ordinary memory through one pinned buffer on one thread, at a fraction of what
//! the bus carries. Here each thread copies pieces through a conveyor of its own.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use ferrocl_info::{EventHandle, call};

use super::Transfer;
use super::shape::Pieces;
use super::staging::{Conveyor, SLOT, Staging, tune};
use crate::background::{self, crew};
use crate::order::{Slot, wait_until_over};
use crate::{Queue, trace};

/// Below this, a piece's command costs more than its bytes.
const SMALLEST_PIECE: usize = 256 << 10;

/// Some pieces were not moved. The plain route will say why, or succeed.
pub(super) struct Incomplete;

struct Job {
    pieces: Pieces,
    next: AtomicUsize,
    failed: AtomicBool,
}

/// Moves all of `transfer` through the library's own queues, and returns when it is over.
///
/// # Safety
///
/// The box lies within both sides. Nothing else writes either meanwhile, or reads the one written.
pub(super) unsafe fn run(queue: &Queue, transfer: Transfer) -> Result<(), Incomplete> {
    let (context, device, bytes) = (queue.context(), queue.device(), transfer.bytes());
    let (staging, started) = (&context.shared().staging, trace::now());
    let threads = Staging::threads_for(bytes);
    let piece = tune(1, (bytes / threads / 4).next_power_of_two().clamp(SMALLEST_PIECE, SLOT));
    let job = Job { pieces: transfer.pieces(piece), next: 0.into(), failed: false.into() };
    let may_pin = AtomicUsize::new(staging.affordable(bytes));
    crew::run(threads, &|| {
        let pin = || {
            job.pieces.get(job.next.load(Ordering::Relaxed))?;
            may_pin.try_update(Ordering::Relaxed, Ordering::Relaxed, |n| n.checked_sub(1)).ok()?;
            staging.pin(context, device)
        };
        if let Some(conveyor) = staging.take(device).or_else(pin) {
            // SAFETY: the caller's promise covers each piece, and the conveyor is this thread's.
            unsafe { job.work(&conveyor) };
            staging.put(conveyor);
        }
    });
    trace::host_span(queue, transfer.label(), started);
    pin_in_background(queue, bytes);
    let untouched = job.pieces.get(job.next.into_inner()).is_some();
    if untouched || job.failed.into_inner() { Err(Incomplete) } else { Ok(()) }
}

impl Job {
    /// Moves pieces until none is left. No command is in flight when it returns.
    unsafe fn work(&self, conveyor: &Conveyor) {
        let mut in_flight: [Option<(Transfer, EventHandle)>; 2] = [None, None];
        for turn in (0..2).cycle() {
            let slot = conveyor.slots.address().wrapping_add(turn * SLOT);
            if let Some((piece, event)) = in_flight[turn].take() {
                match wait_until_over(&event) {
                    // SAFETY: the device has filled the slot, and no other thread has this piece.
                    Ok(()) if !piece.upload => unsafe { piece.copy_through(slot) },
                    Ok(()) => {}
                    Err(_) => self.failed.store(true, Ordering::Relaxed),
                }
            }
            let next = || self.pieces.get(self.next.fetch_add(1, Ordering::Relaxed));
            match (!self.failed.load(Ordering::Relaxed)).then(next).flatten() {
                // SAFETY: the slot is idle, and holds a whole piece.
                Some(piece) => match unsafe { send(conveyor, piece, slot) } {
                    Ok(event) => in_flight[turn] = Some((piece, event)),
                    Err(_) => self.failed.store(true, Ordering::Relaxed),
                },
                None if in_flight.iter().all(Option::is_none) => return,
                None => {}
            }
        }
    }
}

/// Starts the device's half of moving `piece` through `slot`.
unsafe fn send(
    conveyor: &Conveyor,
    piece: Transfer,
    slot: *mut u8,
) -> ferrocl_info::Result<EventHandle> {
    let through_slot = Transfer::packed(piece.upload, piece.place, piece.size, slot);
    let queue = &conveyor.queue;
    // SAFETY: the caller keeps the slot for this piece until its event is over.
    unsafe {
        if piece.upload {
            piece.copy_through(slot);
        }
        let event = Slot::on(queue).with_event(|s| through_slot.enqueue(s, false))?;
        // A flush that fails only delays the piece until it is waited for.
        let _ = call!(queue.platform(), clFlush(queue.as_raw()));
        Ok(event)
    }
}

/// Gets enough conveyors ready for the next transfer of this size.
pub(super) fn pin_in_background(queue: &Queue, bytes: usize) {
    let (staging, wanted) = (&queue.context().shared().staging, Staging::threads_for(bytes));
    let missing = wanted.saturating_sub(staging.idle_on(queue.device()));
    if missing == 0 || staging.is_pinning.swap(true, Ordering::Acquire) {
        return;
    }
    let (shared, device) = (queue.context().shared().clone(), queue.device().clone());
    let _ = background::spawn("pinning", move || {
        background::unless_exiting(move || {
            let made = (0..missing).map_while(|_| shared.staging.pin(&shared.handle, &device));
            made.for_each(|conveyor| shared.staging.put(conveyor));
            shared.staging.is_pinning.store(false, Ordering::Release);
        });
    });
}
