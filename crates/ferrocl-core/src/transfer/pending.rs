//! Host memory that is lent to a transfer, and the future that gives it back.

#![allow(unsafe_code)]

use std::fmt;
use std::pin::Pin;
use std::ptr::NonNull;
use std::task::{self, Poll};

use ferrocl_info::constants::ExecutionStatus;

use super::InFlight;
use crate::staging::with_room_for;
use crate::threads::callback;
use crate::{Error, Event, EventFuture, Refused, Result, watcher};

/// An owner at a fixed address. It leaks unless taken back, so forgetting it frees nothing early.
pub(crate) struct Lent<O>(NonNull<O>);

// SAFETY: it is a box that does not drop.
unsafe impl<O: Send> Send for Lent<O> {}
// SAFETY: a shared reference gives no access to the owner.
unsafe impl<O> Sync for Lent<O> {}

impl<O: Send + 'static> Lent<O> {
    pub fn new(owner: O) -> Self {
        Self(NonNull::from(Box::leak(Box::new(owner))))
    }

    /// `start` may hand the owner's memory to the command that it returns, and to no other.
    pub fn start(
        mut self,
        start: impl FnOnce(&mut O) -> Result<InFlight>,
    ) -> Result<Pending<O>, Refused<O>> {
        // SAFETY: the box is ours, and nothing else points into it yet.
        match start(unsafe { self.0.as_mut() }) {
            Ok(InFlight { event, bytes }) => Ok(Pending {
                ending: event.into_future(),
                owner: Some(self),
                bytes,
                on_success: None,
            }),
            // SAFETY: no command was started.
            Err(error) => Err(Refused::new(error, unsafe { self.take_back() })),
        }
    }

    /// # Safety
    ///
    /// No command uses the owner's memory any more.
    unsafe fn take_back(self) -> O {
        // SAFETY: this is the box of `new`, and `self` is consumed.
        *unsafe { Box::from_raw(self.0.as_ptr()) }
    }
}

/// A transfer in flight, which holds the host's side until it has ended.
///
/// [`wait`](Self::wait) for it or `.await` it on any executor. If it is dropped, the transfer goes on
/// and the memory is freed afterwards.
///
/// ```
/// use ferrocl_core::{Buffer, with_default};
///
/// with_default(|| {
///     let pending = Buffer::from_slice(&[1u8, 2])?.to_vec_async()?;
///     assert_eq!(pending.wait()?, [1, 2]);
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
pub struct Pending<O: Send + 'static> {
    ending: EventFuture,
    owner: Option<Lent<O>>,
    bytes: usize,
    /// What is left to do once the data has arrived, and its argument.
    on_success: Option<(Finish<O>, usize)>,
}

type Finish<O> = unsafe fn(&mut O, usize);

impl<T: Send + 'static> Pending<Vec<T>> {
    /// A new vector of `len` elements, which the command that `start` enqueues fills.
    ///
    /// # Safety
    ///
    /// If that command succeeds, it has written `len` valid elements at the address that it was given.
    pub(crate) unsafe fn filling(
        len: usize,
        start: impl FnOnce(*mut u8) -> Result<InFlight>,
    ) -> Result<Self> {
        let mut pending =
            Lent::new(with_room_for::<T>(len)?).start(|out| start(out.as_mut_ptr().cast()))?;
        pending.on_success = Some((Vec::set_len, len));
        Ok(pending)
    }
}

impl<O: Send + 'static> Pending<O> {
    /// Blocks until the transfer has ended, and gives the host's side back.
    pub fn wait(mut self) -> Result<O> {
        self.outcome()
    }

    /// As [`wait`](Self::wait), but a failure gives the host's side back too. After a failed read its
    /// contents are unspecified.
    ///
    /// # Panics
    ///
    /// If it was polled until it returned: there is no host's side left to give.
    pub fn wait_or_recover(mut self) -> Result<O, Refused<O>> {
        self.take().expect("a future is not used after it has returned")
    }

    /// The transfer's event, for wait lists and callbacks.
    pub fn event(&self) -> &Event {
        self.ending.event()
    }

    fn outcome(&mut self) -> Result<O> {
        Ok(self.take().ok_or_else(|| Error::invalid("the future has already returned"))??)
    }

    fn take(&mut self) -> Option<Result<O, Refused<O>>> {
        let outcome = self.event().wait();
        // SAFETY: the wait returned, so the command has ended.
        let mut owner = unsafe { self.owner.take()?.take_back() };
        if let Err(error) = outcome {
            return Some(Err(Refused::new(error, owner)));
        }
        if let Some((finish, argument)) = self.on_success {
            // SAFETY: the command succeeded, which is what `filling` asked.
            unsafe { finish(&mut owner, argument) };
        }
        Some(Ok(owner))
    }
}

impl<O: Send + 'static> Unpin for Pending<O> {}

impl<O: Send + 'static> Future for Pending<O> {
    type Output = Result<O>;

    fn poll(mut self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Result<O>> {
        self.ending.poll_ended(task).map(|()| self.outcome())
    }
}

impl<O: Send + 'static> Drop for Pending<O> {
    fn drop(&mut self) {
        let Some(owner) = self.owner.take() else { return };
        // Waiting here could deadlock behind a user event. If watching fails, the owner leaks.
        let (tracker, command) = (self.event().context().tracker(), self.event().command());
        tracker.count_dropped_until(self.bytes, vec![command.clone()]);
        let _ = watcher::when(tracker, command, ExecutionStatus::Complete, move || {
            // SAFETY: the watcher has waited for the command.
            callback::FREEING.run(move || drop(unsafe { owner.take_back() }));
        });
    }
}

impl<O: Send + 'static> fmt::Debug for Pending<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pending").field(self.event()).finish()
    }
}
