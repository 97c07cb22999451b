//! Commands that are recorded once and replayed: `cl_khr_command_buffer`.

#![allow(unsafe_code)]

use std::fmt;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use ferrocl_info::constants::{ErrorCode, QueueProperties};
use ferrocl_info::sys::{
    CommandBufferApi, LegacyRecordApi, RecordApi, cl_command_buffer_khr, cl_sync_point_khr,
};
use ferrocl_info::{call, create};

use crate::error::{Attempt, require};
use crate::kernel::{Args, OwnedValue, Value};
use crate::memory::{LinearCopy, View, bytes_of, is_native_pattern};
use crate::order::{Label, Mark, Mode};
use crate::types::ClType;
use crate::{BufferSlice, Error, Kernel, Queue, Result, WorkSize};

/// Recorded launches, copies and fills, which the driver replays with one call.
///
/// It keeps its buffers alive but does not borrow them, so they can be used between replays.
///
/// ```
/// use ferrocl_core::Context;
///
/// let queue = Context::builder().build()?.default_queue()?;
/// let (mut input, mut output) = (queue.zeros::<u32>(2)?, queue.zeros::<u32>(2)?);
/// if let Ok(mut commands) = queue.record(|recorder| recorder.copy(&input, &mut output)) {
///     input.write(&[4, 2])?;
///     commands.replay()?;
///     assert_eq!(output.to_vec()?, [4, 2]);
/// }
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[doc(alias = "cl_khr_command_buffer")]
pub struct CommandBuffer {
    raw: cl_command_buffer_khr,
    api: CommandBufferApi,
    queue: Queue,
    uses: Vec<(View, Mode)>,
    /// What the recorded commands refer to.
    _kept: Vec<(Kernel, Vec<OwnedValue>)>,
    is_empty: bool,
    last_replay: Option<Arc<Mark>>,
}

// SAFETY: a command buffer is tied to no thread, and every call that changes it takes `&mut`.
unsafe impl Send for CommandBuffer {}
// SAFETY: as above.
unsafe impl Sync for CommandBuffer {}

/// Adds commands to a [`CommandBuffer`]. They run in the order that they are added.
pub struct Recorder {
    commands: CommandBuffer,
    api: Recording,
    previous: Option<cl_sync_point_khr>,
}

/// Revision 0.9.5 gave each recording function a further parameter.
enum Recording {
    Current(RecordApi),
    Before095(LegacyRecordApi),
}

/// Calls a recording function with the signature of the device's revision.
macro_rules! record {
    ($recorder:expr, $action:expr, $function:ident($($argument:expr),+)) => {{
        let (platform, raw) = ($recorder.commands.queue.platform(), $recorder.commands.raw);
        Recorder::chain(&mut $recorder.previous, $action, |count, after, point| match &$recorder.api {
            Recording::Current(api) => {
                call!(platform, api.$function(raw, null_mut(), null(), $($argument),+, count, after, point, null_mut()))
            }
            Recording::Before095(api) => {
                call!(platform, api.$function(raw, null_mut(), $($argument),+, count, after, point, null_mut()))
            }
        })
    }};
}

impl Queue {
    /// Records the commands that `body` adds, for replaying on this queue.
    #[doc(alias("clCreateCommandBufferKHR", "clFinalizeCommandBufferKHR"))]
    pub fn record(&self, body: impl FnOnce(&mut Recorder) -> Result<()>) -> Result<CommandBuffer> {
        let (platform, device) = (self.platform(), self.device());
        let revision = device.extension_version("cl_khr_command_buffer").ok().flatten();
        let revision = revision.ok_or_else(|| Error::unsupported("command buffers", device))?;
        let required = device
            .command_buffer_required_queue_properties_khr()
            .unwrap_or(QueueProperties::empty());
        require(
            self.properties()?.contains(required),
            &format!("command buffers without {required}"),
            device,
        )?;
        let api = platform.extension::<CommandBufferApi>();
        // SAFETY: the list is one live queue, whose device has the extension.
        let raw =
            unsafe { create!(platform, api.clCreateCommandBufferKHR(1, &self.as_raw(), null())) }
                .attempting(|| "create a command buffer".into())?;
        let commands = CommandBuffer {
            raw,
            api,
            queue: self.bare(),
            uses: Vec::new(),
            _kept: Vec::new(),
            is_empty: true,
            last_replay: None,
        };
        let recording = match revision >= RecordApi::FIRST_REVISION {
            true => Recording::Current(platform.extension()),
            false => Recording::Before095(platform.extension()),
        };
        let mut recorder = Recorder { commands, api: recording, previous: None };
        body(&mut recorder)?;
        recorder.commands.is_empty = recorder.previous.is_none();
        // `body` may have swapped the recorder with one of another platform.
        let (platform, api) = (recorder.commands.queue.platform(), recorder.commands.api);
        // SAFETY: the command buffer is alive, and still recording.
        unsafe { call!(platform, api.clFinalizeCommandBufferKHR(recorder.commands.raw)) }
            .attempting(|| "finalize a command buffer".into())?;
        Ok(recorder.commands)
    }

    /// Enqueues commands that were recorded for this queue. Not every driver can have them in flight
    /// twice, so this first waits for their previous replay.
    #[doc(alias = "clEnqueueCommandBufferKHR")]
    pub fn replay(&self, commands: &mut CommandBuffer) -> Result<()> {
        if *self != commands.queue {
            return Err(Error::misuse(
                ErrorCode::InvalidCommandQueue,
                "the commands were recorded for another queue",
            ));
        }
        if commands.is_empty {
            return self.submit_nothing();
        }
        if let Some(previous) = commands.last_replay.take() {
            previous.wait_until_over();
        }
        let CommandBuffer { raw, api, ref uses, .. } = *commands;
        let accesses: Vec<_> = uses.iter().map(|(view, mode)| view.access(*mode)).collect();
        let mut is_mapped = false;
        let mark = self.submit_marked(
            Label::Other("replay a command buffer"),
            &accesses,
            None,
            &mut |s| {
                is_mapped = uses.iter().any(|(view, _)| view.allocation.is_mapped());
                if is_mapped {
                    return Err(ferrocl_info::Error::call(
                        "clEnqueueCommandBufferKHR",
                        ErrorCode::InvalidOperation.code(),
                    ));
                }
                // SAFETY: its memory is alive and not mapped, and whoever recorded a launch vouched for it.
                unsafe {
                    call!(
                        s.platform,
                        api.clEnqueueCommandBufferKHR(0, null_mut(), raw, s.count, s.list, s.event)
                    )
                }
            },
        );
        if is_mapped {
            let message = "a buffer of the recorded commands is mapped or being transferred; replay them afterwards";
            return Err(Error::misuse(ErrorCode::InvalidOperation, message));
        }
        commands.last_replay = Some(mark?);
        Ok(())
    }
}

impl CommandBuffer {
    /// [`Queue::replay`] on the queue that recorded the commands.
    pub fn replay(&mut self) -> Result<()> {
        self.queue.clone().replay(self)
    }

    /// The raw handle, valid while `self` is.
    pub fn as_raw(&self) -> cl_command_buffer_khr {
        self.raw
    }
}

impl Recorder {
    /// Records a launch, with the checks of [`Queue::launch`].
    ///
    /// # Safety
    ///
    /// As for [`Queue::launch`], at every replay, whatever the buffers hold by then.
    #[doc(alias = "clCommandNDRangeKernelKHR")]
    pub unsafe fn launch(
        &mut self,
        kernel: &Kernel,
        size: impl Into<WorkSize>,
        args: impl Args,
    ) -> Result<()> {
        let mut size = size.into();
        args.with_values(|values| {
            let CommandBuffer { raw, api, ref queue, .. } = self.commands;
            if !kernel.check_launch(queue, &mut size, values)? {
                return Ok(());
            }
            // Some drivers read a recorded kernel's arguments late, so each launch has its own.
            let kernel = kernel.program().kernel(kernel.name())?;
            let (dimensions, offset, global, local) = size.as_raw();
            // SAFETY: everything has been checked, and no other thread knows this kernel.
            Self::chain(&mut self.previous, "launch", |count, after, point| unsafe {
                kernel.set_args(values)?;
                call!(
                    kernel.platform(),
                    api.clCommandNDRangeKernelKHR(
                        raw,
                        null_mut(),
                        null(),
                        kernel.as_raw(),
                        dimensions,
                        offset,
                        global,
                        local,
                        count,
                        after,
                        point,
                        null_mut()
                    )
                )
            })?;
            values.iter().filter_map(Value::memory).for_each(|(view, mode)| self.note(view, mode));
            self.commands._kept.push((kernel, values.iter().map(OwnedValue::of).collect()));
            Ok(())
        })
    }

    /// Records a copy of `source` into `target`, which has the same length.
    #[doc(alias = "clCommandCopyBufferKHR")]
    pub fn copy<T: ClType>(
        &mut self,
        source: &BufferSlice<T>,
        target: &mut BufferSlice<T>,
    ) -> Result<()> {
        target.check_len("copy into", "source", source.len())?;
        if !self.admits(&source.view)? || !self.admits(&target.view)? {
            return Ok(());
        }
        let LinearCopy { from, to, from_offset, to_offset, size } =
            LinearCopy::between(&source.view, &target.view)?;
        // SAFETY: both ranges lie within their objects, which the command buffer keeps.
        unsafe {
            record!(self, "copy", clCommandCopyBufferKHR(from, to, from_offset, to_offset, size))?
        };
        self.note(&source.view, Mode::Read);
        self.note(&target.view, Mode::Overwrite);
        Ok(())
    }

    /// Records a fill of `target` with `value`, whose size is a power of two up to 128 bytes.
    #[doc(alias = "clCommandFillBufferKHR")]
    pub fn fill<T: ClType>(&mut self, target: &mut BufferSlice<T>, value: T) -> Result<()> {
        let (view, value) = (&target.view, [value]);
        let pattern = bytes_of(&value);
        if !is_native_pattern(view, pattern.len()) {
            let message = format!(
                "cannot record a fill with {} bytes; record a copy from a filled buffer",
                pattern.len()
            );
            return Err(Error::invalid(message));
        }
        if !self.admits(view)? {
            return Ok(());
        }
        let (memory, value) = (view.allocation.object()?.as_raw(), pattern.as_ptr().cast());
        // SAFETY: the range lies within the object, and the driver copies the pattern.
        unsafe {
            record!(
                self,
                "fill",
                clCommandFillBufferKHR(memory, value, pattern.len(), view.offset, view.size)
            )?
        };
        self.note(view, Mode::Overwrite);
        Ok(())
    }

    /// Whether there is anything to record for `view`.
    fn admits(&self, view: &View) -> Result<bool> {
        if self.commands.queue.owns(&view.allocation) {
            return Ok(view.size > 0);
        }
        Err(Error::misuse(
            ErrorCode::InvalidContext,
            "cannot record a command on memory of another context",
        ))
    }

    fn note(&mut self, view: &View, mode: Mode) {
        let overwrites_it =
            |(earlier, mode): &(View, Mode)| *mode == Mode::Overwrite && earlier.contains(view);
        // What an earlier recorded command wrote does not depend on the contents before the replay.
        if !self.commands.uses.iter().any(overwrites_it) {
            self.commands.uses.push((view.clone(), mode));
        }
    }

    /// Records one command after the previous one: early revisions keep no order by themselves.
    fn chain(
        previous: &mut Option<cl_sync_point_khr>,
        what: &str,
        add: impl FnOnce(
            u32,
            *const cl_sync_point_khr,
            *mut cl_sync_point_khr,
        ) -> ferrocl_info::Result<()>,
    ) -> Result<()> {
        let mut point = 0;
        let after = previous.as_ref().map_or(null(), std::ptr::from_ref);
        add(previous.is_some().into(), after, &mut point)
            .attempting(|| format!("record a {what}"))?;
        *previous = Some(point);
        Ok(())
    }
}

impl Drop for CommandBuffer {
    fn drop(&mut self) {
        let api = self.api;
        // SAFETY: this is our one reference; the driver keeps a command buffer that is in flight.
        let _ = unsafe { call!(self.queue.platform(), api.clReleaseCommandBufferKHR(self.raw)) };
    }
}

impl fmt::Debug for CommandBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CommandBuffer").field("queue", &self.queue).finish_non_exhaustive()
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("commands", &self.commands).finish_non_exhaustive()
    }
}
