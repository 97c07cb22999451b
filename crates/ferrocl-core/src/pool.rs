//! Reusing device memory, since allocating it costs several launches.

use std::collections::BTreeMap;

use ferrocl_info::MemHandle;
use parking_lot::Mutex;

use crate::error::Result;
use crate::order::{History, QueueCore, Tracker};
use crate::settings;

const MOST_BLOCKS: usize = 1024;
/// Up to this size, a block serves any request in its half of a power of two.
const SMALL: usize = 1 << 20;
/// How many blocks of a fitting size are asked whether they are free before a new one is made.
const MOST_CANDIDATES: usize = 8;

/// What a context's memory pool holds and has done. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolStats {
    /// The most that the pool keeps idle.
    pub cap: usize,
    /// Memory that waits to be reused.
    pub idle_bytes: usize,
    /// The number of blocks that it is in.
    pub idle_blocks: usize,
    /// Memory that buffers hold now.
    pub live_bytes: usize,
    /// Allocations served from the pool.
    pub hits: u64,
    /// Allocations served by the driver.
    pub misses: u64,
}

pub(crate) struct Block {
    pub handle: MemHandle,
    pub size: usize,
    /// It stays with the block, so order holds wherever the next owner uses it.
    pub history: History,
}

pub(crate) struct Pool {
    state: Mutex<State>,
    /// Idle blocks are released before live and idle memory together pass this.
    most_memory: usize,
}

#[derive(Default)]
struct State {
    /// By size, then by when they were given back.
    idle: BTreeMap<(usize, u64), Block>,
    /// Their sizes, by when they were given back.
    ages: BTreeMap<u64, usize>,
    clock: u64,
    stats: PoolStats,
}

impl State {
    fn remove(&mut self, size: usize, age: u64) -> Option<Block> {
        self.ages.remove(&age);
        self.stats.idle_bytes -= size;
        self.stats.idle_blocks -= 1;
        self.idle.remove(&(size, age))
    }

    /// Takes out the oldest blocks. The caller releases them, outside the lock.
    fn shrink_to(&mut self, bytes: usize) -> Vec<Block> {
        let mut evicted = Vec::new();
        while (self.stats.idle_bytes > bytes || self.idle.len() > MOST_BLOCKS)
            && let Some((&age, &size)) = self.ages.first_key_value()
        {
            evicted.extend(self.remove(size, age));
        }
        evicted
    }
}

/// Gives blocks back to the driver, and returns their size.
fn release(tracker: &Tracker, blocks: impl IntoIterator<Item = Block>) -> usize {
    let count = |block: Block| {
        tracker.count_dropped(block.size, &block.history);
        block.size
    };
    blocks.into_iter().map(count).sum()
}

impl Pool {
    /// `device_memory` is in bytes.
    pub fn new(device_memory: usize) -> Result<Self> {
        let cap = settings::pool_cap()?.unwrap_or(device_memory / 8);
        let state = State { stats: PoolStats { cap, ..PoolStats::default() }, ..State::default() };
        Ok(Self { state: state.into(), most_memory: device_memory / 4 * 3 })
    }

    /// A block for `size` bytes that `queue` can use at once.
    pub fn take(&self, tracker: &Tracker, queue: &QueueCore, size: usize) -> Option<Block> {
        // Limits such as that on `constant` memory are powers of two, and slack crosses none.
        let largest = match size {
            // A simulator that checks bounds must see each buffer's true size.
            _ if tracker.workarounds.runs_in_caller => size,
            ..=SMALL => size.next_power_of_two(),
            _ => size + size / 32,
        };
        let mut state = self.state.lock();
        let mut fitting = state.idle.range((size, 0)..=(largest, u64::MAX)).take(MOST_CANDIDATES);
        let free = fitting.find(|(_, block)| tracker.is_free_for(&block.history, queue));
        if let Some((&(size, age), _)) = free {
            state.stats.hits += 1;
            state.stats.live_bytes += size;
            return state.remove(size, age);
        }
        // Some drivers learn that memory is short only when a command runs, too late to retry.
        let room = self.most_memory.saturating_sub(state.stats.live_bytes).saturating_sub(size);
        drop(state);
        self.shrink_to(tracker, room);
        None
    }

    pub fn count_new(&self, size: usize) {
        let stats = &mut self.state.lock().stats;
        stats.misses += 1;
        stats.live_bytes += size;
    }

    pub fn give_back(&self, tracker: &Tracker, block: Block, is_reusable: bool) {
        let mut state = self.state.lock();
        let (cap, age, size) = (state.stats.cap, state.clock, block.size);
        state.stats.live_bytes -= size;
        let evicted = if is_reusable && size <= cap {
            state.clock += 1;
            state.stats.idle_bytes += size;
            state.stats.idle_blocks += 1;
            state.ages.insert(age, size);
            state.idle.insert((size, age), block);
            state.shrink_to(cap)
        } else {
            vec![block]
        };
        drop(state);
        release(tracker, evicted);
    }

    /// Releases idle memory beyond `bytes`, and returns how much that was.
    pub fn shrink_to(&self, tracker: &Tracker, bytes: usize) -> usize {
        let evicted = self.state.lock().shrink_to(bytes);
        release(tracker, evicted)
    }

    pub fn set_cap(&self, tracker: &Tracker, bytes: usize) {
        self.state.lock().stats.cap = bytes;
        self.shrink_to(tracker, bytes);
    }

    pub fn stats(&self) -> PoolStats {
        self.state.lock().stats
    }
}
