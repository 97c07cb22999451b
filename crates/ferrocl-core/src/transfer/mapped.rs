//! Moving a large transfer on a device that shares the host's memory, where a driver copies on one
//! thread: the memory is mapped, and several threads copy it.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

use ferrocl_info::Version;
use ferrocl_info::constants::MapFlags;

use super::staging::Incomplete;
use super::{Place, Transfer};
use crate::Queue;
use crate::background::crew;
use crate::order::{Slot, wait_until_over};

/// What one thread copies at a time: a huge page.
const PIECE: usize = 2 << 20;

/// Moves all of `transfer` through one of the library's own queues, and returns when it is over.
///
/// # Safety
///
/// The range lies within both sides. Nothing else writes either meanwhile, or reads the one written.
pub(super) unsafe fn run(queue: &Queue, transfer: Transfer) -> Result<(), Incomplete> {
    let Place::Linear { memory, offset } = transfer.place else { return Err(Incomplete) };
    let context = queue.context();
    let service =
        context.shared().staging.service_queue(context, queue.device()).map_err(|_| Incomplete)?;
    let flags = match transfer.upload {
        true if queue.platform().api_version() >= Version::V1_2 => {
            MapFlags::WRITE_INVALIDATE_REGION
        }
        true => MapFlags::WRITE,
        false => MapFlags::READ,
    };
    let (slot, size) = (Slot::on(&service), transfer.bytes());
    // SAFETY: the caller vouches for the range.
    let mapped: *mut c_void =
        unsafe { enqueue!(slot, create clEnqueueMapBuffer(memory, 1, flags.bits(), offset, size)) }
            .map_err(|_| Incomplete)?;

    let (pieces, next, start) =
        (transfer.pieces(PIECE), AtomicUsize::new(0), AtomicPtr::new(mapped.cast::<u8>()));
    crew::run(pieces.len(), &|| {
        while let Some((piece, skip)) = pieces.get(next.fetch_add(1, Ordering::Relaxed)) {
            // SAFETY: each piece is taken once, and lies within the mapping and the host's side.
            unsafe { piece.copy_through(start.load(Ordering::Relaxed).add(skip)) };
        }
    });

    // SAFETY: this is the address that was mapped, and the copying is over.
    let enqueue = |slot| unsafe { enqueue!(slot, clEnqueueUnmapMemObject(memory, mapped)) };
    let unmap = || slot.with_event(enqueue);
    // Memory left mapped has undefined contents on the device, so it is worth a second try.
    let unmapped =
        unmap().or_else(|_| unmap()).inspect_err(|error| queue.spoil(&error.clone().into()));
    wait_until_over(&unmapped.map_err(|_| Incomplete)?).map_err(|_| Incomplete)
}
