//! Host memory that a device can reach directly.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ptr::null_mut;

use ferrocl_info::constants::{MapFlags, MemFlags};
use ferrocl_info::{ContextHandle, MemHandle, QueueHandle, create};
use parking_lot::Mutex;

use super::mapped::Map;
use crate::error::{Attempt, Result};

/// A buffer in the host's memory, mapped for as long as it lives.
pub(crate) struct PinnedBlock {
    map: Map,
    _object: MemHandle,
}

impl PinnedBlock {
    /// `queue` is one of the library's own, which no user event can hold up.
    pub fn new(context: &ContextHandle, queue: QueueHandle, size: usize) -> Result<Self> {
        let (platform, flags) =
            (context.platform(), MemFlags::READ_WRITE | MemFlags::ALLOC_HOST_PTR);
        // SAFETY: there is no host pointer, the new reference is ours, and the block keeps it while
        // the whole buffer is mapped.
        let pin = || unsafe {
            let raw = create!(
                platform,
                clCreateBuffer(context.as_raw(), flags.bits(), size, null_mut())
            )?;
            let object = MemHandle::from_raw(platform, raw);
            let map = Map::new(queue, raw, MapFlags::READ | MapFlags::WRITE, (0, size))?;
            Ok(Self { map, _object: object })
        };
        pin().attempting(|| format!("pin {size} bytes of host memory"))
    }

    pub fn address(&self) -> *mut u8 {
        self.map.address()
    }
}

impl Drop for PinnedBlock {
    fn drop(&mut self) {
        // SAFETY: the block's users have waited for their commands.
        let _ = unsafe { self.map.unmap() };
    }
}

/// The end of each [`UserPinned`] block, by its start.
static USERS: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());

/// A block that the user fills, which transfers know not to stage.
pub(crate) struct UserPinned(PinnedBlock);

impl UserPinned {
    pub fn new(block: PinnedBlock, size: usize) -> Self {
        let start = block.address().addr();
        USERS.lock().insert(start, start + size);
        Self(block)
    }

    pub fn address(&self) -> *mut u8 {
        self.0.address()
    }

    pub(super) fn contains(address: *const u8) -> bool {
        USERS
            .lock()
            .range(..=address.addr())
            .next_back()
            .is_some_and(|(_, end)| address.addr() < *end)
    }
}

impl Drop for UserPinned {
    fn drop(&mut self) {
        USERS.lock().remove(&self.address().addr());
    }
}
