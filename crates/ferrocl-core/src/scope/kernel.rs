//! Launching kernels on the current scope's queue.

#![allow(unsafe_code)]

use super::with_current_of;
use crate::{Args, BoundKernel, Event, Kernel, Queue, Result, WorkSize};

impl Kernel {
    /// [`Queue::launch`] on the current scope's queue or, outside a scope of this kernel's context, on
    /// that context's default queue.
    ///
    /// # Safety
    ///
    /// As for [`Queue::launch`]: the kernel stays in bounds, has no races, and writes only through
    /// `&mut` arguments.
    #[doc(alias = "enq-kernel!")]
    pub unsafe fn launch(&self, size: impl Into<WorkSize>, args: impl Args) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        self.on_queue(|queue| unsafe { queue.launch(self, size, args) })
    }

    /// As [`launch`](Self::launch), and returns the command's event.
    ///
    /// # Safety
    ///
    /// As for [`Queue::launch`].
    pub unsafe fn launch_event(&self, size: impl Into<WorkSize>, args: impl Args) -> Result<Event> {
        // SAFETY: the caller's promise is the same.
        self.on_queue(|queue| queue.event_of(|queue| unsafe { queue.launch(self, size, args) }))
    }

    fn on_queue<T>(&self, body: impl FnOnce(&Queue) -> Result<T>) -> Result<T> {
        with_current_of(self.context(), |queue| match queue {
            Some(queue) => body(queue),
            None => body(&self.context().default_queue_on(&self.program().devices()[0])?),
        })
    }
}

impl BoundKernel {
    /// Launches it on the queue that [`Kernel::launch`] would use.
    ///
    /// # Safety
    ///
    /// As for [`launch_on`](Self::launch_on).
    pub unsafe fn launch(&self, size: impl Into<WorkSize>) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        self.kernel().on_queue(|queue| unsafe { self.launch_on(queue, size) })
    }
}
