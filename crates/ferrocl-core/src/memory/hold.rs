//! Keeping replays away from borrowed memory during an operation of several commands.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, ThreadId};
use std::time::Duration;

use ferrocl_info::constants::ErrorCode;
use parking_lot::Mutex;
use smallvec::SmallVec;

use super::{Allocation, BufferSlice};
use crate::threads::poll_until;
use crate::{Error, Result};

/// How long a new hold lets a waiting replay go first. That replay may in turn be waiting for this thread.
const LONGEST_COURTESY: Duration = Duration::from_millis(50);

thread_local! {
    /// How many holds this thread has.
    static HOLDS: Cell<usize> = const { Cell::new(0) };
}

/// Keeps command buffers from changing some memory: see [`BufferSlice::hold`].
#[must_use = "the memory is held only until this is dropped"]
pub struct Hold {
    allocation: Arc<Allocation>,
    on_this_thread: PhantomData<*const ()>,
}

/// The holds on one allocation. A replay looks under the tracker's lock, so it is either enqueued
/// before all of a holder's commands, or sees the hold.
#[derive(Default)]
pub(super) struct Holds {
    holders: Mutex<SmallVec<[ThreadId; 2]>>,
    waiting_replays: AtomicUsize,
}

impl<T> BufferSlice<T> {
    /// Makes other threads' replays that write this memory wait until the hold is dropped. On this thread
    /// they are refused.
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
        self.view.allocation.hold()
    }

    /// Whether a command buffer could change this memory.
    #[doc(hidden)]
    pub fn is_recorded(&self) -> bool {
        self.view.allocation.recordings.load(Ordering::Relaxed) > 0
    }
}

impl Allocation {
    pub fn hold(self: &Arc<Self>) -> Hold {
        let is_wanted = || self.holds.waiting_replays.load(Ordering::Relaxed) > 0;
        // A thread that holds the memory again and again would keep a replay waiting for ever.
        if HOLDS.replace(HOLDS.get() + 1) == 0 && is_wanted() {
            poll_until(Some(LONGEST_COURTESY), || !is_wanted());
        }
        self.holds.holders.lock().push(thread::current().id());
        Hold { allocation: self.clone(), on_this_thread: PhantomData }
    }

    pub fn is_held(&self) -> bool {
        !self.holds.holders.lock().is_empty()
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        HOLDS.set(HOLDS.get() - 1);
        let (mut holders, me) = (self.allocation.holds.holders.lock(), thread::current().id());
        if let Some(index) = holders.iter().position(|holder| *holder == me) {
            holders.swap_remove(index);
        }
    }
}

impl fmt::Debug for Hold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hold").finish_non_exhaustive()
    }
}

/// Calls `replay` whenever none of the memory that it writes is held, until it gives an answer. It gives
/// none if it finds a hold after all.
pub(crate) fn when_not_held<T>(
    written: &[&Allocation],
    mut replay: impl FnMut() -> Option<Result<T>>,
) -> Result<T> {
    let (holds, me) = (written.iter().map(|allocation| &allocation.holds), thread::current().id());
    if holds.clone().any(|holds| holds.holders.lock().contains(&me)) {
        let message =
            "cannot replay inside an operation on memory that the replay writes; replay afterwards";
        return Err(Error::misuse(ErrorCode::InvalidOperation, message));
    }
    holds.clone().for_each(|holds| _ = holds.waiting_replays.fetch_add(1, Ordering::Relaxed));
    let answer = loop {
        poll_until(None, || !written.iter().any(|allocation| allocation.is_held()));
        if let Some(answer) = replay() {
            break answer;
        }
    };
    holds.for_each(|holds| _ = holds.waiting_replays.fetch_sub(1, Ordering::Relaxed));
    answer
}
