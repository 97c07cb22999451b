//! Giving a new buffer its memory, on a driver that would otherwise lose writes to its sub-buffers.

#![allow(unsafe_code)]

use super::copy::LinearCopy;
use crate::context::shortage;
use crate::error::Attempt;
use crate::memory::{Buffer, View};
use crate::order::{Enqueue, Label, Mode};
use crate::{Queue, Result};

const PREPARING: &str = "give a new buffer memory on the device";

impl Queue {
    /// Makes sure that sub-buffers will share a new buffer's memory. No command has used it yet.
    pub(super) fn prepare_for_sub_buffers(&self, view: &View) -> Result<()> {
        let tracker = self.context().tracker();
        // The buffer's first use must not wait for a user event that it has nothing to do with.
        if !(tracker.workarounds.detaches_early_sub_buffers && tracker.is_blocked(self.core())) {
            return self.prepare_in_order(view);
        }
        let internal = tracker.internal_queues.on(self.device())?;
        let memory = view.allocation.object()?.as_raw();
        shortage::making_room(|| {
            Enqueue::on(&internal)
                // SAFETY: the list is one live memory object.
                .and_wait(|with| unsafe {
                    enqueue!(with, clEnqueueMigrateMemObjects(1, &memory, 0))
                })
                .attempting(|| PREPARING.into())
        })
    }

    /// The same by reading one byte, which suits a buffer that commands may be using already.
    pub(super) fn prepare_in_order(&self, view: &View) -> Result<()> {
        if !self.context().workarounds().detaches_early_sub_buffers || view.size == 0 {
            return Ok(());
        }
        let queue = self.bare();
        let read_into = |byte: &mut Buffer<u8>| {
            let LinearCopy { from, to, .. } = LinearCopy::between(view, &byte.view)?;
            let accesses = [view.access(Mode::OrderAsWrite), byte.view.access(Mode::Overwrite)];
            // SAFETY: both buffers have a first byte.
            queue.submit(Label::Other(PREPARING), &accesses, &mut |with| unsafe {
                enqueue!(with, clEnqueueCopyBuffer(from, to, 0, 0, 1))
            })
        };
        queue.written_by(1, read_into).map(drop)
    }
}
