//! Commands that are recorded once and replayed: `cl_khr_command_buffer`.

#![allow(unsafe_code)]

mod recorder;
mod step;
mod uses;

use std::fmt;
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::time::Duration;

use ferrocl_info::constants::{ErrorCode, QueueProperties};
use ferrocl_info::sys::{CommandBufferApi, cl_command_buffer_khr};
use ferrocl_info::{call, create};

pub use recorder::Recorder;
use step::Step;
use uses::Uses;

use crate::error::{Attempt, require};
use crate::memory::when_not_held;
use crate::order::{Command, Enqueue, Fallible, Label, RecordedReports};
use crate::threads::poll_until;
use crate::{Error, Queue, Result};

const REPLAY: Label<'static> = Label::Other("replay a command buffer");
/// PoCL counts a command buffer as in flight for a moment after its event has completed.
const LONGEST_REFUSAL: Duration = Duration::from_secs(5);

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
    steps: Vec<Step>,
    uses: Uses,
    reports: RecordedReports,
    last_replay: Option<Arc<Command>>,
}

// SAFETY: a command buffer is tied to no thread, and every call that changes it takes `&mut`.
unsafe impl Send for CommandBuffer {}
// SAFETY: as above.
unsafe impl Sync for CommandBuffer {}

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
        let (steps, uses, reports, last_replay) = Default::default();
        let commands =
            CommandBuffer { raw, api, queue: self.bare(), steps, uses, reports, last_replay };
        let mut recorder = Recorder::new(commands, revision);
        body(&mut recorder)?;
        // `body` may have swapped the recorder with one of another platform.
        let commands = recorder.into_commands();
        let (platform, api) = (commands.queue.platform(), commands.api);
        // SAFETY: the command buffer is alive, and still recording.
        unsafe { call!(platform, api.clFinalizeCommandBufferKHR(commands.raw)) }
            .attempting(|| "finalize a command buffer".into())?;
        Ok(commands)
    }

    /// Enqueues commands that were recorded for this queue. Not every driver can have them in flight
    /// twice, so this first waits for their previous replay. It also waits while another thread
    /// [holds](crate::BufferSlice::hold) memory that they write.
    #[doc(alias = "clEnqueueCommandBufferKHR")]
    pub fn replay(&self, commands: &mut CommandBuffer) -> Result<()> {
        if *self != commands.queue {
            return Err(Error::misuse(
                ErrorCode::InvalidCommandQueue,
                "the commands were recorded for another queue",
            ));
        }
        if commands.steps.is_empty() {
            return self.submit_nothing();
        }
        if let Some(previous) = &commands.last_replay {
            previous.wait_until_ended();
            self.context().tracker().read_ended_reports();
        }
        let is_busy = |error: &Error| {
            matches!(error, Error::Driver { .. })
                && error.code() == Some(ErrorCode::InvalidOperation)
        };
        let mut replay = self.try_replay(commands);
        if commands.last_replay.is_some() && replay.as_ref().is_err_and(is_busy) {
            poll_until(Some(LONGEST_REFUSAL), || {
                replay = self.try_replay(commands);
                !replay.as_ref().is_err_and(is_busy)
            });
        }
        commands.last_replay = Some(replay?);
        Ok(())
    }

    fn try_replay(&self, commands: &CommandBuffer) -> Result<Arc<Command>> {
        let (accesses, reports) = (commands.uses.accesses(), &commands.reports);
        let fallible = if reports.is_empty() { Fallible::No } else { Fallible::Replays(reports) };
        let (submission, written) = (self.submission(REPLAY, fallible), commands.uses.written());
        when_not_held(&written, || {
            let (mut is_lent, mut is_held) = (false, false);
            let replay = self.submit_with_event(submission, &accesses, true, &mut |with| {
                (is_lent, is_held) =
                    (commands.uses.is_any_lent(), written.iter().any(|each| each.is_held()));
                if is_lent || is_held {
                    let code = ErrorCode::InvalidOperation.code();
                    return Err(ferrocl_info::Error::call("clEnqueueCommandBufferKHR", code));
                }
                // SAFETY: its memory is not mapped, and whoever recorded a launch vouched for it.
                unsafe { commands.enqueue(with) }
            });
            if is_lent {
                let message = "a buffer of the recorded commands is mapped or not acquired; replay them after `with_mapped`, or inside `with_acquired`";
                return Some(Err(Error::misuse(ErrorCode::InvalidOperation, message)));
            }
            (!is_held).then_some(replay)
        })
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

    /// # Safety
    ///
    /// Its memory is not mapped, and its launches are sound on what that holds.
    unsafe fn enqueue(&self, with: Enqueue<'_>) -> ferrocl_info::Result<()> {
        let (&Self { raw, api, .. }, tracker) = (self, self.queue.context().tracker());
        // SAFETY: the command buffer keeps its memory alive, and the caller vouches for the rest.
        unsafe {
            if tracker.workarounds.leaks_on_replay {
                return step::enqueue_each(&self.steps, with, &tracker.faults);
            }
            let Enqueue { platform, count, list, event, .. } = with;
            call!(platform, api.clEnqueueCommandBufferKHR(0, null_mut(), raw, count, list, event))
        }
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
