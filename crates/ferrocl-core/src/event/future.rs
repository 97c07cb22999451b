//! Events as futures.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{self, Poll, Waker};

use ferrocl_info::constants::ExecutionStatus;
use parking_lot::Mutex;

use super::Event;
use crate::{Result, watcher};

/// What `.await` makes of an [`Event`]. It is woken once, when the command ends.
#[derive(Debug)]
#[must_use = "a future does nothing until it is awaited"]
pub struct EventFuture {
    event: Event,
    signal: Option<Arc<Mutex<Signal>>>,
}

#[derive(Debug)]
enum Signal {
    Waiting(Waker),
    Ended,
}

impl EventFuture {
    pub(crate) fn event(&self) -> &Event {
        &self.event
    }

    /// Ready once the command has ended, whatever its outcome.
    pub(crate) fn poll_ended(&mut self, task: &task::Context<'_>) -> Poll<()> {
        if let Some(signal) = &self.signal {
            return match &mut *signal.lock() {
                Signal::Ended => Poll::Ready(()),
                Signal::Waiting(waker) => {
                    waker.clone_from(task.waker());
                    Poll::Pending
                }
            };
        }
        let Event { command, context } = &self.event;
        if command.has_reached(ExecutionStatus::Complete) {
            return Poll::Ready(());
        }
        let signal = Arc::new(Mutex::new(Signal::Waiting(task.waker().clone())));
        self.signal = Some(signal.clone());
        let watched =
            watcher::when(context.tracker(), command, ExecutionStatus::Complete, move || {
                let waiting = std::mem::replace(&mut *signal.lock(), Signal::Ended);
                if let Signal::Waiting(waker) = waiting {
                    waker.wake();
                }
            });
        // With nothing to wake the task, the caller's blocking wait is what is left.
        if watched.is_ok() { Poll::Pending } else { Poll::Ready(()) }
    }
}

impl Future for EventFuture {
    type Output = Result<()>;

    fn poll(mut self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Result<()>> {
        self.poll_ended(task).map(|()| self.event.wait())
    }
}

impl IntoFuture for Event {
    type Output = Result<()>;
    type IntoFuture = EventFuture;

    fn into_future(self) -> EventFuture {
        EventFuture { event: self, signal: None }
    }
}
