//! Adding commands to a command buffer.

#![allow(unsafe_code)]

use std::fmt;

use ferrocl_info::Version;
use ferrocl_info::constants::ErrorCode;
use ferrocl_info::sys::{RecordApi, cl_sync_point_khr};

use super::CommandBuffer;
use super::step::{Recording, Revision, Step};
use crate::commands::copy::LinearCopy;
use crate::commands::fill::SEED_SIZE;
use crate::commands::launch::{set_report, with_report_args};
use crate::error::Attempt;
use crate::kernel::{Args, OwnedValue, Value};
use crate::memory::{View, bytes_of};
use crate::order::{Assertions, Mode};
use crate::types::ClType;
use crate::{BufferSlice, Error, Kernel, Result, WorkSize};

/// Adds commands to a [`CommandBuffer`]. They run in the order that they are added.
pub struct Recorder {
    commands: CommandBuffer,
    revision: Revision,
    previous: Option<cl_sync_point_khr>,
}

impl Recorder {
    pub(super) fn new(commands: CommandBuffer, revision: Version) -> Self {
        let platform = commands.queue.platform();
        let revision = match revision >= RecordApi::FIRST_REVISION {
            true => Revision::Current(platform.extension()),
            false => Revision::Before095(platform.extension()),
        };
        Self { commands, revision, previous: None }
    }

    pub(super) fn into_commands(self) -> CommandBuffer {
        self.commands
    }

    /// The queue that will replay the commands.
    pub fn queue(&self) -> &crate::Queue {
        &self.commands.queue
    }

    /// Records a launch, with the checks of [`Queue::launch`](crate::Queue::launch).
    ///
    /// # Safety
    ///
    /// As for [`Queue::launch`](crate::Queue::launch), at every replay, whatever the buffers hold by then.
    #[doc(alias = "clCommandNDRangeKernelKHR")]
    pub unsafe fn launch(
        &mut self,
        kernel: &Kernel,
        size: impl Into<WorkSize>,
        args: impl Args,
    ) -> Result<()> {
        args.with_values(|values| self.add_launch(kernel, size.into(), values, None))
    }

    /// Records a launch as [`Queue::launch_checked`](crate::Queue::launch_checked) makes one. If it fails, so
    /// does the whole replay.
    ///
    /// # Safety
    ///
    /// As for [`launch`](Self::launch).
    pub unsafe fn launch_checked(
        &mut self,
        kernel: &Kernel,
        size: impl Into<WorkSize>,
        args: impl Args,
        assertions: &Assertions,
    ) -> Result<()> {
        with_report_args(args, |values| {
            self.add_launch(kernel, size.into(), values, Some(assertions))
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
        self.add_copy(&source.view, &target.view)
    }

    /// Records a fill of `target` with `value`.
    #[doc(alias = "clCommandFillBufferKHR")]
    pub fn fill<T: ClType>(&mut self, target: &mut BufferSlice<T>, value: T) -> Result<()> {
        let (view, value, queue) = (&target.view, [value], self.commands.queue.clone());
        let pattern = bytes_of(&value);
        if !self.admits(view)? {
            return Ok(());
        }
        if !queue.can_fill_natively(view, pattern.len()) {
            return queue
                .fill_by_doubling(view, pattern, SEED_SIZE, |from, to| self.add_copy(from, to));
        }
        let (memory, &View { offset, size, .. }) = (view.allocation.object()?.as_raw(), view);
        self.add("fill", Step::Fill { memory, pattern: pattern.into(), offset, size })?;
        self.commands.uses.add(view, Mode::Overwrite);
        Ok(())
    }

    /// Whether there is anything to record for `view`.
    fn admits(&self, view: &View) -> Result<bool> {
        if view.allocation.home.context() == self.commands.queue.context() {
            return Ok(view.size > 0);
        }
        Err(Error::misuse(
            ErrorCode::InvalidContext,
            "cannot record a command on memory of another context",
        ))
    }

    fn add_launch(
        &mut self,
        kernel: &Kernel,
        mut size: WorkSize,
        values: &[Value<'_>],
        assertions: Option<&Assertions>,
    ) -> Result<()> {
        let CommandBuffer { queue, reports, .. } = &mut self.commands;
        if !kernel.check_launch(queue, &mut size, values)? {
            return Ok(());
        }
        let report =
            assertions.map(|assertions| reports.add(queue.context(), assertions)).transpose()?;
        let kernel = kernel.program().kernel(kernel.name())?;
        // SAFETY: everything has been checked, and no other thread knows this kernel.
        unsafe { kernel.set_args(values).and_then(|()| set_report(&kernel, report)) }
            .attempting(|| "record a launch".into())?;
        let _args = values.iter().map(OwnedValue::of).collect();
        self.add("launch", Step::Launch { kernel, size: size.into(), _args })?;
        values
            .iter()
            .filter_map(Value::memory)
            .for_each(|(view, mode)| self.commands.uses.add(view, mode));
        Ok(())
    }

    fn add_copy(&mut self, source: &View, target: &View) -> Result<()> {
        self.add("copy", Step::Copy(LinearCopy::between(source, target)?))?;
        self.commands.uses.add(source, Mode::Read);
        self.commands.uses.add(target, Mode::Overwrite);
        Ok(())
    }

    fn add(&mut self, what: &str, step: Step) -> Result<()> {
        let CommandBuffer { raw, api, queue, steps, .. } = &mut self.commands;
        let recording =
            Recording { platform: queue.platform(), raw: *raw, api, revision: &self.revision };
        // SAFETY: a recorder's command buffer is recording, and a launch's arguments were just set.
        let point = unsafe { step.record(recording, self.previous.as_ref()) };
        self.previous = Some(point.attempting(|| format!("record a {what}"))?);
        steps.push(step);
        Ok(())
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("commands", &self.commands).finish_non_exhaustive()
    }
}
