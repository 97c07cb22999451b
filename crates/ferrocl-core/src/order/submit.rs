//! The one path by which commands reach the driver.

#![allow(unsafe_code)]

use std::fmt;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use ferrocl_info::constants::ErrorCode;
use ferrocl_info::sys::{cl_command_queue, cl_event, cl_uint};
use ferrocl_info::{EventHandle, Platform, QueueHandle, Version, call};

use super::{Access, Gate, Gates, Mark, wait_until_over};
use crate::error::Attempt;
use crate::memory::shortage;
use crate::{Error, Kernel, Queue, Result, WorkSize, trace};

/// Names a command in errors and traces.
#[derive(Clone, Copy)]
pub(crate) enum Label<'a> {
    Kernel(&'a Kernel, &'a WorkSize),
    /// A verb, and the bytes that it moves.
    Memory(&'static str, usize),
    /// As `Memory`, for a marker that stands in for a transfer which the host makes.
    Staged(&'static str, usize),
    /// A whole phrase.
    Other(&'static str),
    Marker,
    Barrier,
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kernel(kernel, _) => write!(f, "launch kernel `{}`", kernel.name()),
            Self::Memory(verb, bytes) | Self::Staged(verb, bytes) => {
                write!(f, "{verb} {bytes} bytes")
            }
            Self::Other(phrase) => f.write_str(phrase),
            Self::Marker => f.write_str("enqueue a marker"),
            Self::Barrier => f.write_str("enqueue a barrier"),
        }
    }
}

/// The arguments that every `clEnqueue…` function shares. They are valid during the call to the
/// closure that receives them.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'a> {
    pub platform: Platform,
    pub queue: cl_command_queue,
    pub count: cl_uint,
    pub list: *const cl_event,
    pub event: *mut cl_event,
    /// What the command will fail with, where the context is tracked.
    pub gates: Option<&'a Gates>,
}

impl<'a> Slot<'a> {
    /// A command that waits for nothing and makes no event.
    pub fn on(queue: &'a QueueHandle) -> Self {
        let (platform, queue) = (queue.platform(), queue.as_raw());
        Self { platform, queue, count: 0, list: null(), event: null_mut(), gates: None }
    }

    pub fn after(self, events: &'a [cl_event]) -> Self {
        let list = if events.is_empty() { null() } else { events.as_ptr() };
        Self { count: events.len() as cl_uint, list, ..self }
    }

    /// Enqueues one command, and takes its event.
    pub fn with_event(
        self,
        enqueue: impl FnOnce(Self) -> ferrocl_info::Result<()>,
    ) -> ferrocl_info::Result<EventHandle> {
        let mut event = null_mut();
        enqueue(Self { event: &raw mut event, ..self })?;
        // SAFETY: a successful enqueue stored a new reference, which is ours.
        Ok(unsafe { EventHandle::from_raw(self.platform, event) })
    }

    /// Enqueues one command and waits for its event, which a blocking call does not on every driver.
    pub fn and_wait(
        self,
        enqueue: impl FnOnce(Self) -> ferrocl_info::Result<()>,
    ) -> ferrocl_info::Result<()> {
        wait_until_over(&self.with_event(enqueue)?)
            .map_err(|status| ferrocl_info::Error::call("clWaitForEvents", status))
    }

    pub fn marker_on(queue: &QueueHandle) -> ferrocl_info::Result<EventHandle> {
        Slot::on(queue).with_event(Slot::marker)
    }

    pub fn marker(self) -> ferrocl_info::Result<()> {
        let Self { platform, queue, count, list, event, .. } = self;
        // SAFETY: the slot's pointers are valid, and 1.1's marker gets the event that it requires.
        unsafe {
            if platform.api_version() >= Version::V1_2 {
                return call!(platform, clEnqueueMarkerWithWaitList(queue, count, list, event));
            }
            if count > 0 {
                call!(platform, clEnqueueWaitForEvents(queue, count, list))?;
            }
            if event.is_null() { Ok(()) } else { call!(platform, clEnqueueMarker(queue, event)) }
        }
    }

    pub fn barrier(self) -> ferrocl_info::Result<()> {
        let Self { platform, queue, count, list, event, .. } = self;
        // SAFETY: the slot's pointers are valid.
        unsafe {
            if platform.api_version() >= Version::V1_2 {
                return call!(platform, clEnqueueBarrierWithWaitList(queue, count, list, event));
            }
            call!(platform, clEnqueueBarrier(queue))?;
        }
        self.marker()
    }
}

type Enqueue<'f> = &'f mut dyn FnMut(Slot<'_>) -> ferrocl_info::Result<()>;

impl Queue {
    /// Enqueues one command in program order. `enqueue` makes one non-blocking call, and runs a
    /// second time if the first found the device out of memory.
    pub(crate) fn submit(
        &self,
        label: Label<'_>,
        accesses: &[Access<'_>],
        enqueue: Enqueue<'_>,
    ) -> Result<()> {
        self.submit_inline(label, accesses.iter().cloned(), enqueue)
    }

    /// [`submit`](Self::submit), compiled into its caller. That pays only for a launch.
    pub(crate) fn submit_inline<'a>(
        &self,
        label: Label<'_>,
        accesses: impl IntoIterator<Item = Access<'a>, IntoIter: Clone>,
        mut enqueue: impl FnMut(Slot<'_>) -> ferrocl_info::Result<()>,
    ) -> Result<()> {
        let accesses = accesses.into_iter();
        let tracker = self.context().tracker();
        if self.is_plain() && accesses.clone().all(|access| self.owns(access.allocation)) {
            let (mut state, id) = (tracker.state.lock(), self.core().id);
            if state.sole == Some(id) && tracker.health.faults() == 0 {
                match enqueue(Slot::on(self)) {
                    Ok(()) => {
                        let number = state.count(id);
                        drop(state);
                        tracker.pace(self, id, number);
                        return Ok(());
                    }
                    Err(error) if shortage::is_out_of_memory(error.code()) => {}
                    refused => return refused.attempting(|| label.to_string()),
                }
            }
        }
        self.submit_marked(label, &accesses.collect::<Vec<_>>(), None, &mut enqueue).map(drop)
    }

    /// As [`submit`](Self::submit), and always makes an event. What the command writes fails with
    /// `outcome`, which needs a tracked context.
    pub(crate) fn submit_marked(
        &self,
        label: Label<'_>,
        accesses: &[Access<'_>],
        outcome: Option<&Arc<Gate>>,
        enqueue: Enqueue<'_>,
    ) -> Result<Arc<Mark>> {
        if !accesses.iter().all(|access| self.owns(access.allocation)) {
            let message = format!("cannot {label}: the memory belongs to another context");
            return Err(Error::misuse(ErrorCode::InvalidContext, message));
        }
        if self.waits().iter().any(|event| event.context() != self.context()) {
            let message = format!("cannot {label}: it waits for an event of another context");
            return Err(Error::misuse(ErrorCode::InvalidContext, message));
        }
        let started = trace::now();
        let (mark, number) =
            shortage::making_room(|| self.try_submit(label, accesses, outcome, enqueue))?;
        self.note_event(&mark);
        trace::command(self, label, &mark, started);
        self.context().tracker().pace(self, self.core().id, number);
        Ok(mark)
    }

    fn try_submit(
        &self,
        label: Label<'_>,
        accesses: &[Access<'_>],
        outcome: Option<&Arc<Gate>>,
        enqueue: Enqueue<'_>,
    ) -> Result<(Arc<Mark>, u64)> {
        let (tracker, queue) = (self.context().tracker(), self.core());
        let state = &mut *tracker.state.lock();
        let lane = tracker.admit(state, queue)?;
        let accesses = if tracker.is_tracked() { accesses } else { &[] };

        let mut gates = Gates::default();
        let mut earlier: Vec<Arc<Mark>> = Vec::new();
        // Some drivers hang on a command that waits for a failed one, so none reaches the list.
        for mark in self.waits().iter().map(|event| event.mark()) {
            gates.inherit(&mark.gates, true);
            mark.outcome().into_iter().flatten().for_each(|fault| gates.add(fault, true));
            earlier.push(mark.clone());
        }
        gates.report(&|| format!("cannot {label}: an event that it waits for has failed"))?;
        for access in accesses {
            let mut history = access.allocation.history.lock();
            history.catch_up(state.start.as_ref());
            for mark in history.conflicts(access.mode) {
                gates.inherit(&mark.gates, false);
                let is_ahead_on_this_queue = queue.in_order && mark.lane == Some(queue.id);
                if !is_ahead_on_this_queue && !mark.is_over() {
                    earlier.push(mark.clone());
                }
            }
            history.notice_faults(&tracker.health);
            if access.mode.reads() {
                history.taint(&access.bytes, &mut gates);
            }
        }
        gates.report(&|| {
            format!("cannot {label} until the memory is overwritten: its last write failed")
        })?;
        // A marker with no wait list follows everything before it, out of order too.
        state.lanes[lane].hold_back(earlier.is_empty() && label.is_fence(), &mut gates);
        outcome.iter().for_each(|gate| gates.add(gate, true));

        // A wait on another queue's command can hang unless that queue was flushed.
        for id in earlier.iter().filter_map(|mark| mark.lane).filter(|id| *id != queue.id) {
            if let Some(other) = state.lane(id).filter(|_| !tracker.quirks.runs_in_caller) {
                other.flush().attempting(|| label.to_string())?;
            }
        }
        // Earlier commands must be able to complete while this one waits for a user event.
        if tracker.quirks.completes_in_batches && gates.are_blocking() {
            state.lanes[lane].flush().attempting(|| label.to_string())?;
        }
        let list: Vec<cl_event> = earlier.iter().map(|mark| mark.event.as_raw()).collect();
        let slot = Slot { gates: Some(&gates), ..Slot::on(self).after(&list) };
        let event = slot.with_event(enqueue).attempting(|| label.to_string())?;

        let mark = state.lanes[lane].mark(event, gates, &tracker.health);
        for access in accesses {
            access.allocation.history.lock().record(access, &mark, queue.in_order);
        }
        if tracker.is_tracked() {
            let is_barrier = matches!(label, Label::Barrier) || tracker.quirks.never_overtakes;
            state.lanes[lane].record(&mark, is_barrier);
        }
        Ok((mark, state.count(queue.id)))
    }

    /// A command that does nothing, in place of an empty one: it still waits, and has an event.
    pub(crate) fn submit_nothing(&self) -> Result<()> {
        if self.is_plain() { Ok(()) } else { self.marker().map(drop) }
    }
}

impl Label<'_> {
    fn is_fence(self) -> bool {
        matches!(self, Self::Marker | Self::Barrier | Self::Staged(..))
    }
}
