//! The pinned memory that users hold.

use std::collections::BTreeMap;

use parking_lot::Mutex;

use crate::order::PinnedBlock;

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
