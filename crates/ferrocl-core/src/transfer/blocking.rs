//! Transfers that have ended when the call returns.

#![allow(unsafe_code)]

use crate::error::Attempt;
use crate::memory::View;
use crate::order::{Enqueue, Mode, Wait, is_out_of_memory};
use crate::staging::{Place, Route, Transfer};
use crate::{Queue, Result};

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
        if !view.is_alone() {
            // SAFETY: the wait returns only once the driver is done with the host's memory.
            let started = unsafe { self.start_transfer(view, mode, transfer)? };
            return self.wait_for(started.event.command(), transfer.label());
        }
        view.allocation.check_host_may(transfer.upload)?;
        let route = self.route(&transfer);
        // SAFETY: each asks what this function does, and the view is alone.
        unsafe {
            match route.is_threaded() {
                true => self.transfer_on_threads(view, mode, transfer, route)?,
                false => self.transfer_in_one_call(view, mode, transfer)?,
            }
        }
        if route == Route::PlainUntilPinned {
            self.context().shared().staging.pin_in_background(self.device());
        }
        Ok(())
    }

    /// # Safety
    ///
    /// As for [`transfer`](Self::transfer), and the view is alone.
    unsafe fn transfer_in_one_call(
        &self,
        view: &View,
        mode: Mode,
        transfer: Transfer,
    ) -> Result<()> {
        let (tracker, label, access) =
            (self.context().tracker(), transfer.label(), view.access(mode));
        // SAFETY: the call blocks, so the caller's borrows cover the command.
        let call = || unsafe { self.transfer_blocking(transfer) };
        let call = || call().attempting(|| label.to_string());
        if self.needs_no_events()
            && let Some(done) = tracker.run_blocking(self.core(), label, &access, call)
            && !done.as_ref().is_err_and(is_out_of_memory)
        {
            return done;
        }
        // SAFETY: the wait returns only once the driver is done with the host's memory.
        let command = self.submit_awaited(label, &[access], &mut |with| unsafe {
            transfer.enqueue(with, false)
        })?;
        self.wait_for(&command, label)
    }

    /// # Safety
    ///
    /// As for [`transfer`](Self::transfer), and this queue alone keeps program order.
    unsafe fn transfer_blocking(&self, transfer: Transfer) -> ferrocl_info::Result<()> {
        let (tracker, queue) = (self.context().tracker(), (&self.core().handle, self.device()));
        // SAFETY: the call blocks, and the caller vouches for both sides.
        let plain = || unsafe { transfer.enqueue(Enqueue::on(self), true) };
        let (false, Place::Linear { memory, offset }) = (transfer.upload, transfer.place) else {
            return plain();
        };
        // SAFETY: as above, and a linear transfer has no gaps.
        match unsafe {
            tracker.read_if_short(queue, (memory, offset), transfer.host, transfer.bytes())
        } {
            // A wait gives NVIDIA's own code for a faulting kernel, and a blocking read the standard one.
            Some(read) => read.or_else(|error| plain().and(Err(error))),
            None => plain(),
        }
    }

    /// The pieces go through another queue, so the earlier commands on this one must have ended first.
    ///
    /// # Safety
    ///
    /// As for [`transfer`](Self::transfer), and the view is alone.
    unsafe fn transfer_on_threads(
        &self,
        view: &View,
        mode: Mode,
        transfer: Transfer,
        route: Route,
    ) -> Result<()> {
        let (tracker, label, access) =
            (self.context().tracker(), transfer.staged_label(), view.access(mode));
        let finish = || tracker.wait_for_queue(self.core(), Wait::All);
        let finished = self
            .needs_no_events()
            .then(|| tracker.run_blocking(self.core(), label, &access, finish));
        finished.flatten().unwrap_or_else(|| {
            let marker = self.submit_awaited(label, &[access], &mut |with| with.marker())?;
            self.wait_for(&marker, label)
        })?;
        // SAFETY: the caller's borrows keep other commands away until this returns.
        if unsafe { self.context().shared().staging.run(route, self.core(), transfer) }.is_ok() {
            return Ok(());
        }
        // SAFETY: as above. One call frees the pool if need be, and words the error.
        unsafe { self.transfer_in_one_call(view, mode, transfer) }.inspect_err(|error| {
            // The memory already counts as written.
            if transfer.upload {
                tracker.faults.record_error(error);
            }
        })
    }
}
