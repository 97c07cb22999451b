//! What a user can set and see of a context's pool and staging memory.

use super::Context;
use crate::pool::PoolStats;
use crate::settings::TransferMode;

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
        self.shared().pool.stats()
    }

    /// Gives the pool's idle memory back to the driver, and returns how many bytes that was.
    pub fn trim_pool(&self) -> usize {
        self.shared().pool.shrink_to(self.tracker(), 0)
    }

    /// Limits the memory that the pool keeps idle. The default is an eighth of the device's.
    pub fn set_pool_cap(&self, bytes: usize) {
        self.shared().pool.set_cap(self.tracker(), bytes);
    }

    /// Chooses how large transfers are moved. `FERROCL_TRANSFER` sets the default.
    ///
    /// ```
    /// use ferrocl_core::{Context, TransferMode};
    ///
    /// let context = Context::builder().build()?;
    /// context.set_transfer_mode(TransferMode::Plain);
    /// context.default_queue()?.upload(&vec![1u8; 8 << 20])?;
    /// assert_eq!(context.staging_bytes(), 0);
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    pub fn set_transfer_mode(&self, mode: TransferMode) {
        self.shared().staging.set_mode(mode);
    }

    /// The pinned memory that this context holds for staging. All contexts together hold at most
    /// 256 MiB.
    pub fn staging_bytes(&self) -> usize {
        self.shared().staging.pinned_bytes()
    }
}
