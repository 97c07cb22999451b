//! Lending a queue and buffers to other OpenCL code.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::kernel::Args;
use crate::order::{Access, Enqueue, Label, Mode};
use crate::{Queue, Result};

impl Queue {
    /// Runs `work`, which enqueues commands through this queue's raw handle, in program order with
    /// all other uses of `memory`: a tuple of `&` for what it reads and `&mut` for what it writes.
    ///
    /// ```
    /// use ferrocl_core::Context;
    ///
    /// let queue = Context::builder().build()?.default_queue()?;
    /// let (x, mut y) = (queue.upload(&[1.0f32; 8])?, queue.zeros::<f32>(8)?);
    /// let handles = (queue.as_raw(), x.as_raw()?, y.as_raw()?);
    /// queue.external((&x, &mut y), || println!("a C library would get {handles:?}"))?;
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    pub fn external<T>(&self, memory: impl Args, work: impl FnOnce() -> T) -> Result<T> {
        memory.with_values(|values| {
            // Nothing here vouches that `work` overwrites anything, so no failure is cleared.
            let in_doubt = |mode: Mode| if mode.writes() { Mode::Modify } else { mode };
            let memory = values.iter().filter_map(|value| value.memory());
            let accesses: Vec<_> = memory.map(|(view, mode)| view.access(in_doubt(mode))).collect();
            let order_only = |access| Access { mode: Mode::OrderAsRead, ..access };
            let barrier = &mut |with: Enqueue<'_>| with.barrier();
            self.submit_awaited(Label::Barrier, &accesses, barrier)?;
            // Commands that it enqueued before a panic are ordered too.
            let value = catch_unwind(AssertUnwindSafe(work));
            // With no wait list, a barrier follows the foreign commands on any kind of queue.
            let accesses: Vec<_> = accesses
                .into_iter()
                .map(|access| if access.mode.writes() { access } else { order_only(access) })
                .collect();
            let ordered = self.bare().barrier().and_then(|done| {
                self.context().tracker().may_wait_for_host(done.command());
                self.after(&[&done]).submit_awaited(Label::Barrier, &accesses, barrier)
            });
            let value = value.unwrap_or_else(|panic| resume_unwind(panic));
            ordered.map(|_| value)
        })
    }
}
