//! Transfers that go on after the call returns.

#![allow(unsafe_code)]

use std::sync::Arc;

use ferrocl_info::EventHandle;
use ferrocl_info::constants::ExecutionStatus;
use parking_lot::Mutex;

use super::staging::{Mover, Route};
use super::{Staging, Transfer};
use crate::background::{self, watch};
use crate::error::Attempt;
use crate::memory::{View, shortage};
use crate::order::{Mark, Mode, Slot};
use crate::{Event, Queue, Result, UserEvent};

/// A smaller transfer is over in about the time that a flush takes.
const WORTH_A_FLUSH: usize = 64 << 10;

impl Queue {
    /// Starts `transfer`, which uses `view` as `mode` says. After an error, nothing was started.
    ///
    /// # Safety
    ///
    /// The box lies within both sides, and the host's stays lent until the event's command is over.
    pub(crate) unsafe fn start_transfer(
        &self,
        view: &View,
        mode: Mode,
        transfer: Transfer,
    ) -> Result<Event> {
        if transfer.bytes() == 0 {
            return self.marker();
        }
        view.allocation.check_host_may(transfer.upload)?;
        let staging = &self.context().shared().staging;
        let route = staging.route(self, &transfer);
        // With several devices, a driver may order the pieces behind the commands that await them.
        let mark = if let Route::Threaded(mover) = route
            && self.context().devices().len() == 1
            && !staging.race(&transfer).is_some_and(|race| race.lock().next_goes_plainly_untimed())
        {
            // SAFETY: the caller's promise is the same.
            unsafe { self.start_threaded(view, mode, transfer, mover)? }
        } else {
            // SAFETY: the caller lends the host's side for long enough.
            let enqueue = &mut |slot: Slot<'_>| unsafe { transfer.enqueue(slot, false) };
            self.submit_marked(transfer.label(), &[view.access(mode)], None, enqueue)?
        };
        if route == Route::PlainWhilePinning {
            let queue = self.unowned();
            let pin = move || Staging::pin_in_background(&queue);
            let _ = watch::when(self.context(), &mark, ExecutionStatus::Complete, pin);
        }
        // Work that nobody flushes would start only when it is waited for, and overlap nothing.
        if transfer.bytes() >= WORTH_A_FLUSH && !self.context().tracker().quirks.runs_in_caller {
            let _ = self.flush();
        }
        Ok(Event::of_command(self, mark))
    }

    /// The queue gets two markers. A thread moves the pieces once the first is reached, and the second
    /// waits for that thread, so the transfer keeps its place in program order.
    unsafe fn start_threaded(
        &self,
        view: &View,
        mode: Mode,
        transfer: Transfer,
        mover: Mover,
    ) -> Result<Arc<Mark>> {
        let moved = UserEvent::create_raw(self.context())?;
        // The thread starts first, in case it cannot, and waits for this lock.
        let markers = Arc::new(Mutex::new(None::<(EventHandle, Arc<Mark>)>));
        let (mut hand_over, job) = (markers.lock(), markers.clone());
        let (queue, signal, allocation) = (self.unowned(), moved.clone(), view.allocation.clone());
        let body = Box::new(move || {
            if let Some((turn, mark)) = job.lock().take() {
                mark.gates.wait_until_released();
                // SAFETY: the second marker holds conflicting commands and the owner back until `signal`.
                unsafe { move_in_turn(&queue, &turn, &mark, transfer, mover) };
            }
            // A context's last owner waits for its work, so that must not go before the signal.
            let owner = allocation.home.clone();
            drop(allocation);
            let _ = UserEvent::complete_raw(&signal);
            background::unless_exiting(Box::new(move || drop((signal, queue, owner))));
        });
        let started = background::spawn("transfer", body);
        let mut turn = None;
        let mark =
            self.submit_marked(transfer.staged_label(), &[view.access(mode)], None, &mut |slot| {
                if started.is_err() {
                    // SAFETY: the caller lends the host's side for long enough.
                    return unsafe { transfer.enqueue(slot, false) };
                }
                turn = Some(slot.with_event(Slot::marker)?);
                slot.after(&[moved.as_raw()]).marker()
            })?;
        *hand_over = turn.map(|turn| (turn, mark.clone()));
        Ok(mark)
    }
}

/// # Safety
///
/// As for [`Mover::run`], from the moment that `turn` completes.
unsafe fn move_in_turn(
    queue: &Queue,
    turn: &EventHandle,
    mark: &Mark,
    transfer: Transfer,
    mover: Mover,
) {
    let context = queue.context();
    if let Err(status) = mark.wait_in_driver(turn) {
        context.tracker().health.record_fault(status);
        return;
    }
    mark.work_on_host(|| {
        // SAFETY: the caller's promise is the same, and the plain call blocks.
        let moved = unsafe { mover.run(queue, transfer) }.or_else(|_| {
            let service = context.shared().staging.service_queue(context, queue.device())?;
            shortage::making_room_without_waiting(|| {
                // SAFETY: as above.
                Slot::on(&service)
                    .and_wait(|slot| unsafe { transfer.enqueue(slot, false) })
                    .attempting(|| transfer.label().to_string())
            })
        });
        let _ = moved.inspect_err(|error| queue.spoil(error));
    });
}
