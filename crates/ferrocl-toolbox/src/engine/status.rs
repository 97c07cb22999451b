//! The memory in which groups publish their totals to those that look back.

use ferrocl_core::constants::QueueProperties;
use ferrocl_core::{Arg, Buffer, MemOptions, Null, Overwrite, Queue, Result};

use super::{Launcher, Pass};

/// Zeroing the status takes as long as a small scan, so one of this many words is kept.
const KEPT_WORDS: usize = 1 << 15;

/// A status that launches on one in-order queue use in turn, each with an epoch of its own.
pub(super) struct KeptStatus {
    queue: Queue,
    words: Buffer<u64>,
    epoch: u32,
}

/// The parameters `status` and `epoch` of `look_back.cl`.
struct Status<A>(A, u32);

impl<A: Arg> Pass for Status<A> {
    fn append_to<'a>(&'a self, args: &mut Vec<&'a dyn Arg>) {
        args.extend([&self.0 as &dyn Arg, &self.1]);
    }
}

impl Launcher<'_> {
    /// Calls `launch` with the status for a group to each tile, whose totals have at most
    /// `total_size` bytes.
    pub fn with_status(
        &self,
        total_size: usize,
        launch: impl FnOnce(&dyn Pass) -> Result<()>,
    ) -> Result<()> {
        let (queue, tiles) = (&self.call.queue, self.tiles());
        let words = 1 + (tiles + tiles.div_ceil(31)) * total_size.div_ceil(4);
        if tiles == 1 {
            return launch(&Status(Null, 0));
        }
        let slot = &self.call.programs.status;
        let kept = slot.lock().take_if(|it| words <= KEPT_WORDS && it.queue == *queue);
        let mut kept = match kept.filter(|kept| kept.epoch < u32::MAX) {
            Some(kept) => kept,
            None if words <= KEPT_WORDS && is_in_order(queue)? => {
                let queue = queue.unowned();
                let words = queue.zeros_with(KEPT_WORDS, &MemOptions::default())?;
                KeptStatus { queue, words, epoch: 0 }
            }
            None => return launch(&Status(&mut queue.zeros::<u64>(words)?, 1)),
        };
        kept.epoch += 1;
        // Nothing of an earlier epoch is used, so its failure must not pass to this launch.
        launch(&Status(Overwrite(&mut kept.words), kept.epoch))?;
        let replaced = slot.lock().replace(kept);
        drop(replaced);
        Ok(())
    }
}

fn is_in_order(queue: &Queue) -> Result<bool> {
    Ok(!queue.properties()?.contains(QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE))
}
