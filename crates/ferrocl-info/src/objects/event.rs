//! An event's owners, durations and reports.
#![allow(unsafe_code)]

use std::time::Duration;

use crate::constants::EventInfo;
use crate::queries::execution::{EVENT, PROFILING};
use crate::queries::query;
use crate::{ContextHandle, EventHandle, QueueHandle, Report, Result};

/// How long a command spent in each stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Durations {
    /// In the host's queue.
    pub queued: Duration,
    /// On the device, waiting to run.
    pub submitted: Duration,
    /// Running.
    pub running: Duration,
}

impl Durations {
    /// From being enqueued to having run.
    pub fn total(&self) -> Duration {
        self.queued + self.submitted + self.running
    }
}

impl EventHandle {
    /// The queue of its command; `None` for a user event.
    ///
    /// # Safety
    ///
    /// That queue is still alive: on some drivers an event does not keep it so.
    #[doc(alias = "CL_EVENT_COMMAND_QUEUE")]
    pub unsafe fn command_queue(&self) -> Result<Option<QueueHandle>> {
        self.subject()?.get(query!(EventInfo::CommandQueue, "CL_EVENT_COMMAND_QUEUE", since V1_0))
    }

    /// The context that it belongs to.
    ///
    /// # Safety
    ///
    /// That context is still alive: on some drivers an event does not keep it so.
    #[doc(alias = "CL_EVENT_CONTEXT")]
    pub unsafe fn context(&self) -> Result<ContextHandle> {
        self.subject()?.get(query!(EventInfo::Context, "CL_EVENT_CONTEXT", since V1_1))
    }

    /// How long its finished command spent in each stage. The queue must have profiling.
    pub fn durations(&self) -> Result<Durations> {
        let (queued, submit) = (self.command_queued()?, self.command_submit()?);
        let (start, end) = (self.command_start()?, self.command_end()?);
        Ok(Durations {
            queued: submit.saturating_sub(queued),
            submitted: start.saturating_sub(submit),
            running: end.saturating_sub(start),
        })
    }

    /// The answers to all its queries but the times.
    pub fn report(&self) -> Report {
        Report::of(self.subject(), EVENT)
    }

    /// The times of its command.
    pub fn profiling_report(&self) -> Report {
        Report::of(self.profiling(), PROFILING)
    }
}
