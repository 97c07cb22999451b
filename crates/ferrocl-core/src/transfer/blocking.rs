//! Transfers that are over when the call returns.

#![allow(unsafe_code)]

use std::time::Instant;

use super::race::Runner;
use super::staging::{Mover, Route};
use super::{Staging, Transfer};
use crate::error::Attempt;
use crate::memory::{View, shortage};
use crate::order::{Mode, Patience, Slot};
use crate::{Error, Queue, Result};

impl Queue {
    /// Moves `transfer`, which uses `view` as `mode` says, by the quickest route.
    ///
    /// # Safety
    ///
    /// The box lies within both sides. The side that is written is borrowed exclusively, and the
    /// other is borrowed.
    pub(crate) unsafe fn transfer(
        &self,
        view: &View,
        mode: Mode,
        transfer: Transfer,
    ) -> Result<()> {
        if transfer.bytes() == 0 {
            return self.wait_for_wait_list();
        }
        view.allocation.check_host_may(transfer.upload)?;
        let staging = &self.context().shared().staging;
        // SAFETY: each route asks what this function does, and is over when it returns.
        unsafe {
            match staging.route(self, &transfer) {
                Route::Plain => self.transfer_plainly(view, mode, transfer),
                Route::PlainWhilePinning => {
                    self.transfer_plainly(view, mode, transfer)?;
                    Staging::pin_in_background(self);
                    Ok(())
                }
                Route::Threaded(mover) => self.transfer_threaded(view, mode, transfer, mover),
            }
        }
    }

    unsafe fn transfer_plainly(&self, view: &View, mode: Mode, transfer: Transfer) -> Result<()> {
        let label = transfer.label();
        if self.may_block_with(view) {
            // SAFETY: the call blocks, so the caller's borrows cover the command.
            match unsafe { transfer.enqueue(Slot::on(self), true) } {
                Err(error) if shortage::is_out_of_memory(error.code()) => {}
                done => return done.attempting(|| label.to_string()),
            }
        }
        // SAFETY: the wait below returns only once the driver is done with the host's memory.
        let enqueue = &mut |slot: Slot<'_>| unsafe { transfer.enqueue(slot, false) };
        self.submit_marked(label, &[view.access(mode)], None, enqueue)?
            .wait(&|| format!("could not {label}"))
    }

    unsafe fn transfer_threaded(
        &self,
        view: &View,
        mode: Mode,
        transfer: Transfer,
        mover: Mover,
    ) -> Result<()> {
        let _use = view.allocation.use_on_host();
        // The pieces go through another queue, so this one's earlier commands must be over first.
        if self.may_block_with(view) {
            self.context().tracker().finish(self, self.core().id, Patience::Everything)?;
        } else {
            let (label, marker) = (transfer.staged_label(), &mut |slot: Slot<'_>| slot.marker());
            self.submit_marked(label, &[view.access(mode)], None, marker)?
                .wait(&|| format!("could not {label}"))?;
        }
        let staging = &self.context().shared().staging;
        let runner =
            staging.race(&transfer).map_or(Runner::Threaded, |race| race.lock().next_runner());
        // SAFETY: the caller's borrows keep other commands away until this returns.
        if runner == Runner::Threaded && unsafe { mover.run(self, transfer) }.is_ok() {
            return Ok(());
        }
        let started = Instant::now();
        // SAFETY: as above. The plain route frees the pool if need be, and words the error.
        let outcome = unsafe { self.transfer_plainly(view, mode, transfer) };
        match &outcome {
            Ok(()) => staging.record(Runner::Plain, &transfer, started),
            // The marker already counts as the write.
            Err(error) if transfer.upload => self.spoil(error),
            Err(_) => {}
        }
        outcome
    }

    /// Whether the queue's own order is all that a blocking command on `view` needs.
    fn may_block_with(&self, view: &View) -> bool {
        self.is_plain()
            && self.owns(&view.allocation)
            && self.context().tracker().may_block_on(self.core().id)
    }

    /// What a blocking operation on no elements does: it still waits for its wait list.
    pub(crate) fn wait_for_wait_list(&self) -> Result<()> {
        if self.waits().is_empty() { Ok(()) } else { self.marker()?.wait() }
    }

    /// Records that a write stopped half way, after which no contents can be vouched for.
    pub(crate) fn spoil(&self, error: &Error) {
        self.context().tracker().health.record_fault(error.raw_code().unwrap_or(i32::MIN));
    }
}
