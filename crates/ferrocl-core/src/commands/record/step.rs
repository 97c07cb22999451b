//! One recorded command.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use ferrocl_info::sys::{
    CommandBufferApi, LegacyRecordApi, RecordApi, cl_command_buffer_khr, cl_mem, cl_sync_point_khr,
};
use ferrocl_info::{EventHandle, Platform, call};

use crate::commands::copy::LinearCopy;
use crate::kernel::{Kernel, OwnedValue};
use crate::order::{Enqueue, Faults};
use crate::work_size::WorkSize;

/// Its ranges lie within their memory objects, which its command buffer keeps.
pub(super) enum Step {
    /// Some drivers read a recorded kernel's arguments late, so each launch has a kernel of its own.
    Launch {
        kernel: Kernel,
        size: Box<WorkSize>,
        _args: Vec<OwnedValue>,
    },
    Copy(LinearCopy),
    Fill {
        memory: cl_mem,
        pattern: Box<[MaybeUninit<u8>]>,
        offset: usize,
        size: usize,
    },
}

/// Revision 0.9.5 gave most recording functions a further parameter.
pub(super) enum Revision {
    Current(RecordApi),
    Before095(LegacyRecordApi),
}

/// A command buffer that is being recorded.
pub(super) struct Recording<'a> {
    pub platform: Platform,
    pub raw: cl_command_buffer_khr,
    pub api: &'a CommandBufferApi,
    pub revision: &'a Revision,
}

impl Step {
    /// Records it after `previous`, since early revisions keep no order by themselves.
    ///
    /// # Safety
    ///
    /// The command buffer is alive and recording, and a launch's arguments are set.
    pub unsafe fn record(
        &self,
        Recording { platform, raw, api, revision }: Recording<'_>,
        previous: Option<&cl_sync_point_khr>,
    ) -> ferrocl_info::Result<cl_sync_point_khr> {
        let (count, after, mut point) =
            (previous.is_some().into(), previous.map_or(null(), std::ptr::from_ref), 0);
        macro_rules! by_revision {
            ($function:ident($($argument:expr),+)) => {
                match revision {
                    Revision::Current(api) => {
                        call!(platform, api.$function(raw, null_mut(), null(), $($argument),+, count, after, &mut point, null_mut()))
                    }
                    Revision::Before095(api) => {
                        call!(platform, api.$function(raw, null_mut(), $($argument),+, count, after, &mut point, null_mut()))
                    }
                }
            };
        }
        // SAFETY: the step's ranges are valid, the driver copies a pattern, and the caller vouches for the rest.
        unsafe {
            match *self {
                Self::Launch { ref kernel, ref size, .. } => {
                    let (kernel, (dimensions, offset, global, local)) =
                        (kernel.as_raw(), size.as_raw());
                    call!(
                        platform,
                        api.clCommandNDRangeKernelKHR(
                            raw,
                            null_mut(),
                            null(),
                            kernel,
                            dimensions,
                            offset,
                            global,
                            local,
                            count,
                            after,
                            &mut point,
                            null_mut()
                        )
                    )?
                }
                Self::Copy(LinearCopy { from, to, from_offset, to_offset, size }) => {
                    by_revision!(clCommandCopyBufferKHR(from, to, from_offset, to_offset, size))?
                }
                Self::Fill { memory, ref pattern, offset, size } => {
                    let (value, width) = (pattern.as_ptr().cast(), pattern.len());
                    by_revision!(clCommandFillBufferKHR(memory, value, width, offset, size))?
                }
            }
        }
        Ok(point)
    }

    /// # Safety
    ///
    /// As for a replay.
    unsafe fn enqueue(&self, with: Enqueue<'_>) -> ferrocl_info::Result<()> {
        // SAFETY: the step's ranges are valid, and the caller vouches for a launch.
        unsafe {
            match *self {
                Self::Launch { ref kernel, ref size, .. } => {
                    let (kernel, (dimensions, offset, global, local)) =
                        (kernel.as_raw(), size.as_raw());
                    enqueue!(
                        with,
                        clEnqueueNDRangeKernel(kernel, dimensions, offset, global, local)
                    )
                }
                Self::Copy(copy) => copy.enqueue(with),
                Self::Fill { memory, ref pattern, offset, size } => {
                    let (value, width) = (pattern.as_ptr().cast(), pattern.len());
                    enqueue!(with, clEnqueueFillBuffer(memory, value, width, offset, size))
                }
            }
        }
    }
}

/// Enqueues the steps one after another, with the wait list and the event of one command.
///
/// # Safety
///
/// As for a replay.
pub(super) unsafe fn enqueue_each(
    steps: &[Step],
    with: Enqueue<'_>,
    faults: &Faults,
) -> ferrocl_info::Result<()> {
    let mut previous: Option<EventHandle> = None;
    for (index, step) in steps.iter().enumerate() {
        let list = previous.as_ref().map(|event| [event.as_raw()]);
        let with = list.as_ref().map_or(with, |list| with.after(list));
        // SAFETY: the caller's promise is the same.
        let enqueue = |with: Enqueue<'_>| unsafe { step.enqueue(with) };
        let enqueued = match index + 1 == steps.len() {
            true => enqueue(with).map(|()| None),
            false => with.with_event(enqueue).map(Some),
        };
        previous = enqueued.inspect_err(|error| {
            // The earlier steps will run, and no history knows of them.
            if index > 0 {
                faults.record_error(&error.clone().into());
            }
        })?;
    }
    Ok(())
}
