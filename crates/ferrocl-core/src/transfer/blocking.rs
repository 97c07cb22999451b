//! Transfers that are over when the call returns.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicUsize, Ordering};

use super::staging::Route;
use super::{Place, Transfer, staged};
use crate::background::crew;
use crate::error::Attempt;
use crate::memory::{MapUse, Mapping, View, pool};
use crate::order::{Mode, Slot};
use crate::{Error, Queue, Result, trace};

/// What one thread copies at a time into or out of mapped memory: a huge page.
const MAPPED_PIECE: usize = 2 << 20;

impl Queue {
    /// Moves `transfer`, which uses `view` as `mode` says, by the quickest route.
    ///
    /// # Safety
    ///
    /// The box lies within both sides. The side that is written is borrowed exclusively, and the
    /// other is borrowed.
    #[inline]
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
                    staged::pin_in_background(self, transfer.bytes());
                    Ok(())
                }
                Route::Staged => self.transfer_staged(view, mode, transfer),
                Route::Mapped => self.transfer_mapped(view, transfer),
            }
        }
    }

    #[inline]
    unsafe fn transfer_plainly(&self, view: &View, mode: Mode, transfer: Transfer) -> Result<()> {
        let label = transfer.label();
        let tracker = self.context().tracker();
        if self.is_plain() && self.owns(&view.allocation) && tracker.may_block_on(self.core().id) {
            // SAFETY: the call blocks, so the caller's borrows cover the command.
            match unsafe { transfer.enqueue(Slot::on(self), true) } {
                Err(error) if pool::is_out_of_memory(error.code()) => {}
                done => return done.attempting(|| label.to_string()),
            }
        }
        // SAFETY: the wait below returns only once the driver is done with the host's memory.
        let enqueue = &mut |slot: Slot<'_>| unsafe { transfer.enqueue(slot, false) };
        self.submit_marked(label, &[view.access(mode)], None, enqueue)?
            .wait(|| format!("could not {label}"))
    }

    unsafe fn transfer_staged(&self, view: &View, mode: Mode, transfer: Transfer) -> Result<()> {
        let label = transfer.label();
        // The pieces go through other queues, so this one's earlier commands must be over first.
        let marker = &mut |slot: Slot<'_>| slot.marker();
        let turn =
            self.submit_marked(transfer.staged_label(), &[view.access(mode)], None, marker)?;
        turn.wait(|| format!("could not {label}"))?;
        // SAFETY: the caller's borrows keep other commands away until this returns.
        if unsafe { staged::run(self, transfer) }.is_ok() {
            return Ok(());
        }
        // SAFETY: as above. The plain route frees the pool if need be, and words the error.
        let outcome = unsafe { self.transfer_plainly(view, mode, transfer) };
        outcome.inspect_err(|error| {
            if transfer.upload {
                self.spoil(error)
            }
        })
    }

    unsafe fn transfer_mapped(&self, view: &View, transfer: Transfer) -> Result<()> {
        let usage = if transfer.upload { MapUse::Overwrite } else { MapUse::Read };
        let mapping = Mapping::of_buffer(self, view, usage)?;
        let started = trace::now();
        let pieces =
            Transfer { place: Place::Shared(mapping.aligned()?), ..transfer }.pieces(MAPPED_PIECE);
        let next = AtomicUsize::new(0);
        crew::run(transfer.bytes().div_ceil(MAPPED_PIECE), &|| {
            while let Some(piece) = pieces.get(next.fetch_add(1, Ordering::Relaxed)) {
                if let Place::Shared(mapped) = piece.place {
                    // SAFETY: each piece is taken once, and lies within the mapping and the host's side.
                    unsafe { piece.copy_through(mapped) };
                }
            }
        });
        trace::host_span(self, transfer.label(), started);
        mapping.close()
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
