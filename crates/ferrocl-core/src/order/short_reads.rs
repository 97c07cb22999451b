//! Short blocking reads through pinned memory, on a driver where that ends sooner.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicUsize, Ordering};

use ferrocl_info::sys::cl_mem;
use ferrocl_info::{Device, QueueHandle};
use parking_lot::Mutex;

use super::{Enqueue, PinnedBlock, Tracker};

const LONGEST: usize = 8 << 10;
/// This many reads lose about the time that pinning a block takes.
const READS_PER_BLOCK: usize = 128;

/// At most one block for each read that has run at one time.
#[derive(Default)]
pub(super) struct ShortReads {
    idle: Mutex<Vec<PinnedBlock>>,
    /// The reads that found no idle block.
    misses: AtomicUsize,
}

impl Tracker {
    /// Reads `size` bytes of `memory` into `out`, after the commands on the in-order `queue` of `device`.
    /// None asks for a plain read, and nothing was enqueued.
    ///
    /// # Safety
    ///
    /// The range lies within `memory`, and `out` is `size` bytes that only this call uses.
    pub unsafe fn read_if_short(
        &self,
        (queue, device): (&QueueHandle, &Device),
        (memory, offset): (cl_mem, usize),
        out: *mut u8,
        size: usize,
    ) -> Option<ferrocl_info::Result<()>> {
        if !self.workarounds.slow_blocking_reads || size > LONGEST {
            return None;
        }
        let idle = self.short_reads.idle.lock().pop();
        let block = idle.or_else(|| self.pin_if_it_pays(device))?;
        let pinned = block.address();
        // SAFETY: the block has room and no other user, and the command has ended when this returns.
        let read = Enqueue::on(queue).and_wait(|with| unsafe {
            enqueue!(with, clEnqueueReadBuffer(memory, 0, offset, size, pinned.cast()))
        });
        if read.is_ok() {
            // SAFETY: the read has filled these bytes, and the caller vouches for `out`.
            unsafe { out.copy_from_nonoverlapping(pinned, size) };
        }
        self.short_reads.idle.lock().push(block);
        Some(read)
    }

    fn pin_if_it_pays(&self, device: &Device) -> Option<PinnedBlock> {
        let misses = self.short_reads.misses.fetch_add(1, Ordering::Relaxed) + 1;
        let queues = misses.is_multiple_of(READS_PER_BLOCK).then_some(&self.internal_queues)?;
        PinnedBlock::new(&queues.context, queues.on(device).ok()?, LONGEST).ok()
    }
}
