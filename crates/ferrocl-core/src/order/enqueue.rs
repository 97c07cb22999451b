//! The driver's calls that enqueue a command and wait for its event.

#![allow(unsafe_code)]

use std::ptr::{null, null_mut};

use ferrocl_info::constants::{ErrorCode, EventInfo};
use ferrocl_info::sys::{cl_command_queue, cl_event, cl_mem, cl_uint};
use ferrocl_info::{EventHandle, Platform, QueueHandle, Version, call};

use crate::threads::poll_until;

/// Calls a function with an [`Enqueue`]'s queue before the given arguments, and its wait list and
/// event after them. With `create`, the function returns a value.
macro_rules! enqueue {
    ($with:expr, $function:ident($($argument:expr),*)) => {
        enqueue!($with, call $function($($argument),*))
    };
    ($with:expr, $how:ident $function:ident($($argument:expr),*)) => {{
        let $crate::order::Enqueue { platform, queue, count, list, event, .. } = $with;
        ferrocl_info::$how!(platform, $function(queue, $($argument,)* count, list, event))
    }};
}

/// The arguments that every `clEnqueue…` function shares. They are valid during the call to the
/// closure that receives them.
#[derive(Clone, Copy)]
pub(crate) struct Enqueue<'a> {
    pub platform: Platform,
    pub queue: cl_command_queue,
    pub count: cl_uint,
    pub list: *const cl_event,
    pub event: *mut cl_event,
    /// For a launch with assertions: the buffer for its report, and the report's first word there.
    pub report: Option<(cl_mem, u32)>,
    borrow: std::marker::PhantomData<&'a ()>,
}

impl<'a> Enqueue<'a> {
    /// A command that waits for nothing and makes no event.
    #[inline]
    pub fn on(queue: &'a QueueHandle) -> Self {
        Self {
            platform: queue.platform(),
            queue: queue.as_raw(),
            count: 0,
            list: null(),
            event: null_mut(),
            report: None,
            borrow: std::marker::PhantomData,
        }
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
        wait_for_event(&self.with_event(enqueue)?)
            .map_err(|status| ferrocl_info::Error::call("clWaitForEvents", status))
    }

    pub fn marker(self) -> ferrocl_info::Result<()> {
        let Self { platform, queue, count, list, event, .. } = self;
        // SAFETY: the pointers are valid, and 1.1's marker gets the event that it requires.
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
        // SAFETY: the pointers are valid.
        unsafe {
            if platform.api_version() >= Version::V1_2 {
                return call!(platform, clEnqueueBarrierWithWaitList(queue, count, list, event));
            }
            call!(platform, clEnqueueBarrier(queue))?;
        }
        self.marker()
    }
}

/// Positive while the command is pending, 0 once it is complete, and negative if it has failed.
pub(super) fn status_of(event: &EventHandle) -> ferrocl_info::Result<i32> {
    let mut status = 0i32;
    let (query, value) = (EventInfo::CommandExecutionStatus.code(), (&raw mut status).cast());
    // SAFETY: the handle keeps the event alive, and this query fills one `cl_int`.
    unsafe {
        call!(
            event.platform(),
            clGetEventInfo(event.as_raw(), query, size_of::<i32>(), value, null_mut())
        )?;
    }
    Ok(status)
}

/// Whether the driver says that the command is pending. Only a wait confirms its end.
pub(crate) fn is_pending(event: &EventHandle) -> bool {
    status_of(event).is_ok_and(|status| status > 0)
}

/// Waits for `event`; the error is the command's negative status.
///
/// Callers lend the driver memory until this returns, so a wait that is merely refused is tried
/// again for as long as the command is seen to be pending.
pub(crate) fn wait_for_event(event: &EventHandle) -> Result<(), i32> {
    const UNANSWERED_TRIES: u32 = 300;
    let (mut outcome, mut unanswered) = (Ok(()), 0);
    poll_until(None, || {
        // SAFETY: the list is one event, which the handle keeps alive.
        let waited = unsafe { call!(event.platform(), clWaitForEvents(1, &event.as_raw())) };
        let (status, is_final) = match (waited, status_of(event)) {
            // NVIDIA's wait succeeds on a user event that has failed.
            (_, Ok(status)) if status < 0 => (status, true),
            (Ok(()), _) => (0, true),
            (Err(error), status) => {
                unanswered += u32::from(!status.is_ok_and(|status| status > 0));
                // NVIDIA reports a faulting kernel with a code of its own, and keeps doing so.
                let has_failed = matches!(
                    error.code(),
                    None | Some(ErrorCode::ExecStatusErrorForEventsInWaitList)
                );
                let status = error.raw_code().unwrap_or(ErrorCode::OutOfResources.code());
                (status, has_failed || unanswered == UNANSWERED_TRIES)
            }
        };
        outcome = if status == 0 { Ok(()) } else { Err(status) };
        is_final
    });
    outcome
}

/// Makes `call`, and tries again if it is refused: for what must happen, since giving up would hang a
/// queue or leave memory undefined.
pub(crate) fn persistently<T, E>(mut call: impl FnMut() -> Result<T, E>) -> Result<T, E> {
    call().or_else(|_| call()).or_else(|_| call())
}
