//! The driver's queues: users' and the library's own.

#![allow(unsafe_code)]

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use ferrocl_info::constants::{QueueInfo, QueueProperties};
use ferrocl_info::sys::cl_queue_properties;
use ferrocl_info::{ContextHandle, Device, EventHandle, QueueHandle, Version, call, create};
use parking_lot::Mutex;

use super::command::push_pruning;
use super::outcome::Join;
use super::{Command, Enqueue, Faults, Outcome, persistently};
use crate::error::{Attempt, Error, Result, device_name};
use crate::threads::Worker;
use crate::workarounds::Workarounds;

/// A user's queue without its context, so that the context and events can hold it.
pub(crate) struct QueueCore {
    /// Counts from 1.
    pub id: u64,
    pub handle: QueueHandle,
    pub device: Device,
    pub in_order: bool,
    pub profiling: bool,
    /// The driver must not be asked to wait for its commands, so each is flushed at once.
    pub(super) is_polled: bool,
    pub(super) completes_in_batches: bool,
    is_finished_before_release: bool,
    /// Whether a command with an event may have been enqueued since the last flush.
    needs_flush: AtomicBool,
    /// Decided once its commands are behind none of the library's own user events.
    host_work: Mutex<Option<Arc<Outcome>>>,
    /// Whether there is such an outcome, for a launch to see with no lock.
    has_host_work: AtomicBool,
    /// How many commands it has been given, and how many of them are known to have ended.
    pub(super) submitted: AtomicU64,
    pub(super) finished: AtomicU64,
    /// The outcomes of its commands, so that `finish` can report a failure that nobody else did.
    unreported: Mutex<Vec<Arc<Outcome>>>,
}

impl QueueCore {
    pub fn new(
        handle: QueueHandle,
        device: Device,
        properties: QueueProperties,
        workarounds: &Workarounds,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let in_order = !properties.contains(QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            handle,
            device,
            in_order,
            profiling: properties.contains(QueueProperties::PROFILING_ENABLE),
            is_polled: !in_order && workarounds.out_of_order_waits_deadlock,
            completes_in_batches: workarounds.completes_in_batches,
            is_finished_before_release: !in_order && workarounds.hangs_destroying_queues,
            needs_flush: false.into(),
            host_work: Mutex::default(),
            has_host_work: false.into(),
            submitted: 0.into(),
            finished: 0.into(),
            unreported: Mutex::default(),
        }
    }

    pub fn flush(&self) -> ferrocl_info::Result<()> {
        // SAFETY: the handle keeps the queue alive.
        unsafe { call!(self.handle.platform(), clFlush(self.handle.as_raw())) }
    }

    /// Call it under the tracker's lock.
    pub(super) fn flush_if_needed(&self) -> ferrocl_info::Result<()> {
        if self.needs_flush.load(Ordering::Relaxed) {
            self.flush()?;
            self.needs_flush.store(false, Ordering::Relaxed);
        }
        Ok(())
    }

    /// The command behind `event`, which was just enqueued here under the tracker's lock.
    pub(super) fn command(
        self: &Arc<Self>,
        event: EventHandle,
        unblocked: Option<Arc<Outcome>>,
        outcome: Option<Arc<Outcome>>,
        faults: &Arc<Faults>,
    ) -> Arc<Command> {
        self.needs_flush.store(true, Ordering::Relaxed);
        if self.is_polled {
            let _ = persistently(|| self.flush_if_needed());
        }
        Command::new(event, Some(self.clone()), unblocked, outcome, faults)
    }

    /// A command that follows all those so far, none of which is behind a user event.
    pub(super) fn marker(
        self: &Arc<Self>,
        faults: &Arc<Faults>,
    ) -> ferrocl_info::Result<Arc<Command>> {
        let event = Enqueue::on(&self.handle).with_event(Enqueue::marker)?;
        Ok(self.command(event, None, None, faults))
    }

    /// Says that its next commands may be behind a user event of the library's until `done` is decided.
    pub fn wait_for_host_work(&self, done: &Arc<Outcome>) {
        let mut all = self.host_work.lock();
        *all = Join::of(all.iter().chain([done]));
        self.has_host_work.store(all.is_some(), Ordering::Relaxed);
    }

    #[inline]
    pub(super) fn may_have_host_work(&self) -> bool {
        self.has_host_work.load(Ordering::Relaxed)
    }

    pub(super) fn host_work(&self) -> Option<Arc<Outcome>> {
        let mut all = self.may_have_host_work().then(|| self.host_work.lock())?;
        all.take_if(|all| !all.is_undecided());
        self.has_host_work.store(all.is_some(), Ordering::Relaxed);
        all.clone()
    }

    /// Counts a command that it has taken, and gives that command's number.
    #[inline]
    pub(super) fn count(&self) -> u64 {
        // Not `fetch_add`, which costs a launch more, since the lock is held anyway.
        let number = self.submitted.load(Ordering::Relaxed) + 1;
        self.submitted.store(number, Ordering::Relaxed);
        number
    }

    pub(super) fn note_outcome(&self, outcome: &Arc<Outcome>) {
        let mut unreported = self.unreported.lock();
        if !unreported.last().is_some_and(|last| Arc::ptr_eq(last, outcome)) {
            push_pruning(&mut unreported, outcome.clone(), |outcome| is_settled(outcome));
        }
    }

    /// Reports the failures of its commands that no call has reported, with the oldest one's status.
    pub fn report_failures(&self) -> Result<()> {
        let mut unreported = self.unreported.lock();
        let decided: Vec<_> =
            unreported.extract_if(.., |outcome| !outcome.is_undecided()).collect();
        drop(unreported);
        let new = decided.iter().filter(|outcome| !is_settled(outcome));
        let what = || "an earlier command on the queue failed".into();
        let mut errors = new.filter_map(|outcome| outcome.report(what).err());
        match (errors.next(), errors.count()) {
            (Some(Error::Failed { message, status }), more @ 1..) => Err(Error::Failed {
                message: format!("{message}; {more} more failed after it"),
                status,
            }),
            (first, _) => first.map_or(Ok(()), Err),
        }
    }
}

fn is_settled(outcome: &Outcome) -> bool {
    outcome.has_succeeded() || outcome.failure().is_some_and(|failure| failure.was_reported())
}

impl Drop for QueueCore {
    /// A command's event completes before the driver's thread has left the queue, but `clFinish`
    /// returns after that.
    fn drop(&mut self) {
        // One thread, since two that wait for out-of-order queues can deadlock.
        static RELEASING: Worker = Worker::new("releasing");
        if self.is_finished_before_release {
            let queue = self.handle.clone();
            // SAFETY: the handle keeps the queue alive.
            RELEASING.run(move || _ = unsafe { call!(queue.platform(), clFinish(queue.as_raw())) });
        }
    }
}

/// One queue of the library's own for each device of a context, which no user event can hold up.
pub(crate) struct InternalQueues {
    pub context: ContextHandle,
    queues: Mutex<HashMap<Device, QueueHandle>>,
}

impl InternalQueues {
    pub fn new(context: &ContextHandle) -> Self {
        Self { context: context.clone(), queues: Mutex::default() }
    }

    pub fn on(&self, device: &Device) -> Result<QueueHandle> {
        let mut queues = self.queues.lock();
        if let Some(queue) = queues.get(device) {
            return Ok(queue.clone());
        }
        let queue = create_queue(&self.context, device, QueueProperties::empty(), &[])?;
        queues.insert(device.clone(), queue.clone());
        Ok(queue)
    }
}

/// Creates a queue with properties that the device supports. `more` are name and value pairs that
/// only OpenCL 2.0 takes.
pub(crate) fn create_queue(
    context: &ContextHandle,
    device: &Device,
    properties: QueueProperties,
    more: &[cl_queue_properties],
) -> Result<QueueHandle> {
    let (platform, context, raw) = (context.platform(), context.as_raw(), device.as_raw());
    let list = [&[QueueInfo::Properties.code().into(), properties.bits()], more, &[0]].concat();
    // SAFETY: the handles keep both objects alive, the list ends in 0, and the new reference is ours.
    unsafe {
        if platform.api_version() >= Version::V2_0 {
            create!(platform, clCreateCommandQueueWithProperties(context, raw, list.as_ptr()))
        } else {
            create!(platform, clCreateCommandQueue(context, raw, properties.bits()))
        }
        .map(|raw| QueueHandle::from_raw(platform, raw))
    }
    .attempting(|| format!("create a queue on `{}`", device_name(device)))
}
