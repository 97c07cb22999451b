//! Keeping replays away from borrowed memory during an operation of several commands.

use std::cell::Cell;
use std::fmt;
use std::sync::atomic::Ordering;

use ferrocl_info::constants::ErrorCode;
use parking_lot::{ArcRwLockReadGuard, RawRwLockRecursive, RecursiveRwLockWriteGuard};

use super::{BufferSlice, View};
use crate::{Context, Error, Result};

thread_local! {
    /// How many of this thread's holds have a lock.
    static HOLDS: Cell<usize> = const { Cell::new(0) };
}

/// Keeps command buffers from changing some memory: see [`BufferSlice::hold`].
#[must_use = "the memory is held only until this is dropped"]
pub struct Hold(Option<ArcRwLockReadGuard<RawRwLockRecursive, ()>>);

impl<T> BufferSlice<T> {
    /// Makes other threads' replays wait until the hold is dropped, if a command buffer uses this memory.
    ///
    /// A [`CommandBuffer`](crate::CommandBuffer) writes with no borrow. So a safe function whose second
    /// kernel trusts what its first has checked must hold that data until both are enqueued.
    ///
    /// ```
    /// use ferrocl_core::{Buffer, with_default};
    ///
    /// with_default(|| {
    ///     let indices = Buffer::from_slice(&[0u32, 1])?;
    ///     let _unchanged = indices.hold();
    ///     assert_eq!(indices.to_vec()?, indices.to_vec()?);
    ///     Ok(())
    /// })?;
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    pub fn hold(&self) -> Hold {
        self.view.hold()
    }
}

impl View {
    /// Recording a write takes `&mut`, so none can be added while the caller's borrow lasts.
    pub fn hold(&self) -> Hold {
        let is_recorded = self.allocation.recordings.load(Ordering::Relaxed) > 0;
        Hold(is_recorded.then(|| {
            let shared = self.allocation.home.context().shared();
            // A replay that is waiting goes first, unless it may be waiting for this thread.
            if HOLDS.replace(HOLDS.get() + 1) == 0 {
                drop(shared.waiting_replay.lock());
            }
            shared.holds.read_arc()
        }))
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        HOLDS.set(HOLDS.get().saturating_sub(self.0.is_some().into()));
    }
}

impl fmt::Debug for Hold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hold").finish_non_exhaustive()
    }
}

/// Waits until no recorded memory of `context` is held, and keeps it so while a replay is enqueued.
pub(crate) fn wait_for_holds(context: &Context) -> Result<RecursiveRwLockWriteGuard<'_, ()>> {
    let shared = context.shared();
    let guard = if HOLDS.get() == 0 {
        let _waiting = shared.waiting_replay.lock();
        Some(shared.holds.write())
    } else {
        shared.holds.try_write()
    };
    guard.ok_or_else(|| {
        let message = "cannot replay inside an operation on recorded memory; replay afterwards";
        Error::misuse(ErrorCode::InvalidOperation, message)
    })
}
