//! Moving a transfer through a mapping.

#![allow(unsafe_code)]

use ferrocl_info::constants::MapFlags;
use ferrocl_info::{Device, Version};

use super::copy::{HUGE_PAGE, Stores};
use super::{Incomplete, Place, Staging, Transfer};
use crate::order::Map;
use crate::threads::copying;

/// # Safety
///
/// As for [`Staging::run`].
pub(super) unsafe fn run(
    staging: &Staging,
    device: &Device,
    transfer: Transfer,
) -> Result<(), Incomplete> {
    let Place::Linear { memory, offset } = transfer.place else { return Err(Incomplete) };
    let queue = staging.queues.on(device).map_err(|_| Incomplete)?;
    let flags = match transfer.upload {
        true if queue.platform().api_version() >= Version::V1_2 => {
            MapFlags::WRITE_INVALIDATE_REGION
        }
        true => MapFlags::WRITE,
        false => MapFlags::READ,
    };
    // SAFETY: the caller vouches for the range.
    let map = unsafe { Map::new(queue, memory, flags, (offset, transfer.bytes())) }
        .map_err(|_| Incomplete)?;
    let pieces = transfer.pieces(HUGE_PAGE);
    copying::for_each(pieces.len(), &|number| {
        if let Some((piece, skip)) = pieces.get(number) {
            // SAFETY: each piece is taken once, and lies within the mapping and the host's side.
            unsafe { piece.copy_through(map.address().add(skip), Stores::Cached) };
        }
    });
    // SAFETY: the copying has ended.
    unsafe { map.unmap() }.map_err(|error| {
        // Memory that is left mapped has undefined contents on the device.
        staging.faults.record_error(&error.into());
        Incomplete
    })
}
