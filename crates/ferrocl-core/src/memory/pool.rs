//! Reusing device memory, since allocating it costs several launches.

use ferrocl_info::MemHandle;
use parking_lot::Mutex;

use crate::context::Limits;
use crate::order::History;
use crate::quirks::Quirks;
use crate::{Context, Result};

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

pub(super) struct Block {
    pub handle: MemHandle,
    pub size: usize,
    pub history: History,
}

pub(crate) struct Pool {
    state: Mutex<State>,
    /// Idle blocks are released before live and idle memory together pass this.
    crowded: usize,
    /// A simulator that checks bounds must see each buffer's true size.
    exact_sizes: bool,
}

#[derive(Default)]
struct State {
    /// Sorted by size, then by when they were given back.
    idle: Vec<(Block, u64)>,
    clock: u64,
    stats: PoolStats,
}

impl State {
    fn remove(&mut self, index: usize) -> Block {
        let (block, _) = self.idle.remove(index);
        self.stats.idle_bytes -= block.size;
        self.stats.idle_blocks -= 1;
        block
    }

    /// Takes out the oldest blocks. The caller releases them, outside the lock.
    fn shrink_to(&mut self, bytes: usize) -> Vec<Block> {
        let mut evicted = Vec::new();
        while (self.stats.idle_bytes > bytes || self.idle.len() > MOST_BLOCKS)
            && let Some(oldest) = (0..self.idle.len()).min_by_key(|&index| self.idle[index].1)
        {
            evicted.push(self.remove(oldest));
        }
        evicted
    }
}

impl Pool {
    pub fn new(limits: &Limits, quirks: Quirks) -> Result<Self> {
        let cap = crate::settings::pool_cap()?.unwrap_or(limits.memory / 8);
        Ok(Self {
            state: Mutex::new(State {
                stats: PoolStats { cap, ..PoolStats::default() },
                ..State::default()
            }),
            crowded: limits.memory / 4 * 3,
            exact_sizes: quirks.runs_in_caller,
        })
    }

    /// A block for `size` bytes that the in-order queue `lane` can use at once.
    pub(super) fn take(&self, size: usize, lane: Option<u64>) -> Option<Block> {
        // Limits such as that on `constant` memory are powers of two, and slack crosses none.
        let largest = match size {
            _ if self.exact_sizes => size,
            ..=SMALL => size.next_power_of_two(),
            _ => size + size / 32,
        };
        let mut state = self.state.lock();
        let first = state.idle.partition_point(|(block, _)| block.size < size);
        let fitting = state.idle[first..].iter().take_while(|(block, _)| block.size <= largest);
        let free = fitting.take(MOST_CANDIDATES).position(|(b, _)| b.history.is_free_for(lane));
        if let Some(free) = free {
            let block = state.remove(first + free);
            state.stats.hits += 1;
            state.stats.live_bytes += block.size;
            return Some(block);
        }
        // Some drivers learn that memory is short only when a command runs, too late to retry.
        let room = self.crowded.saturating_sub(state.stats.live_bytes).saturating_sub(size);
        let evicted = state.shrink_to(room);
        drop(state);
        drop(evicted);
        None
    }

    pub(super) fn count_new(&self, size: usize) {
        let stats = &mut self.state.lock().stats;
        stats.misses += 1;
        stats.live_bytes += size;
    }

    pub(super) fn give_back(&self, block: Block, reusable: bool) {
        let mut state = self.state.lock();
        state.stats.live_bytes -= block.size;
        let (cap, age) = (state.stats.cap, state.clock);
        if !reusable || block.size > cap {
            return drop(state);
        }
        state.clock += 1;
        state.stats.idle_bytes += block.size;
        state.stats.idle_blocks += 1;
        let place = state.idle.partition_point(|(idle, _)| idle.size <= block.size);
        state.idle.insert(place, (block, age));
        let evicted = state.shrink_to(cap);
        drop(state);
        drop(evicted);
    }

    pub(super) fn shrink_to(&self, bytes: usize) -> usize {
        let evicted = self.state.lock().shrink_to(bytes);
        evicted.iter().map(|block| block.size).sum()
    }
}

impl Context {
    /// What the memory pool holds and has done.
    ///
    /// ```
    /// use ferrocl_core::Context;
    ///
    /// let context = Context::builder().build()?;
    /// context.set_pool_cap(1 << 20);
    /// drop(context.default_queue()?.zeros::<u8>(4096)?);
    /// assert_eq!(context.pool_stats().idle_bytes, 4096);
    /// assert_eq!(context.trim_pool(), 4096);
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    pub fn pool_stats(&self) -> PoolStats {
        self.shared().pool.state.lock().stats
    }

    /// Gives the pool's idle memory back to the driver, and returns how many bytes that was.
    pub fn trim_pool(&self) -> usize {
        self.shared().pool.shrink_to(0)
    }

    /// Limits the memory that the pool keeps idle. The default is an eighth of the device's.
    pub fn set_pool_cap(&self, bytes: usize) {
        self.shared().pool.state.lock().stats.cap = bytes;
        self.shared().pool.shrink_to(bytes);
    }
}
