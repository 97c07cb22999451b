//! Submitting a command, with what this handle to the queue adds to it.
//!
//! Each function is given a closure that makes one non-blocking call. It runs a second time if the
//! first found the device out of memory.

use std::sync::Arc;

use super::Queue;
use crate::context::shortage;
use crate::order::{Access, Command, Enqueue, Fallible, Label, Submission};
use crate::{Result, trace};

type Call<'f> = &'f mut dyn FnMut(Enqueue<'_>) -> ferrocl_info::Result<()>;

impl Queue {
    /// Enqueues one command in program order.
    pub(crate) fn submit(
        &self,
        label: Label<'_>,
        accesses: &[Access<'_>],
        call: Call<'_>,
    ) -> Result<()> {
        self.context().tracker().check_context(self.submission(label, Fallible::No), accesses)?;
        self.submit_fallible(label, accesses.iter().cloned(), Fallible::No, call)
    }

    /// As [`submit`](Self::submit), for a command that can fail by itself, on memory of this context.
    #[inline]
    pub(crate) fn submit_fallible<'a>(
        &self,
        label: Label<'_>,
        accesses: impl Iterator<Item = Access<'a>> + Clone,
        fallible: Fallible<'_>,
        mut call: impl FnMut(Enqueue<'_>) -> ferrocl_info::Result<()>,
    ) -> Result<()> {
        let (tracker, submission) = (self.context().tracker(), self.submission(label, fallible));
        if self.needs_no_events()
            && let Some(done) =
                tracker.submit_without_event(submission, accesses.clone(), &mut call)
        {
            return done;
        }
        let accesses: Vec<_> = accesses.collect();
        self.submit_with_event(submission, &accesses, self.is_capturing(), &mut call).map(drop)
    }

    /// As [`submit`](Self::submit), and gives the command to wait for.
    pub(crate) fn submit_awaited(
        &self,
        label: Label<'_>,
        accesses: &[Access<'_>],
        call: Call<'_>,
    ) -> Result<Arc<Command>> {
        self.submit_with_event(self.submission(label, Fallible::No), accesses, true, call)
    }

    #[inline]
    pub(crate) fn submission<'a>(
        &'a self,
        label: Label<'a>,
        fallible: Fallible<'a>,
    ) -> Submission<'a> {
        Submission { queue: self.core(), label, waits: self.waits(), fallible }
    }

    /// `is_awaited` says whether anybody will be able to wait for the command.
    pub(crate) fn submit_with_event(
        &self,
        submission: Submission<'_>,
        accesses: &[Access<'_>],
        is_awaited: bool,
        call: Call<'_>,
    ) -> Result<Arc<Command>> {
        let (tracker, started) = (self.context().tracker(), trace::now());
        let command = shortage::making_room(|| {
            tracker.submit_with_event(submission, accesses, is_awaited, &mut *call)
        })?;
        self.note_event(&command);
        let label = match (submission.label, self.traced_name()) {
            (Label::Kernel(_, size), Some(name)) => Label::Kernel(name, size),
            (label, _) => label,
        };
        trace::command(self.core(), label, &command, started);
        Ok(command)
    }

    /// A command that does nothing, in place of an empty one: it still waits, and has an event.
    pub(crate) fn submit_nothing(&self) -> Result<()> {
        if self.needs_no_events() { Ok(()) } else { self.marker().map(drop) }
    }

    /// What a blocking operation on no elements does: it still waits for its wait list.
    pub(crate) fn wait_for_wait_list(&self) -> Result<()> {
        if self.waits().is_empty() { Ok(()) } else { self.marker()?.wait() }
    }

    /// Waits for one of this queue's commands.
    pub(crate) fn wait_for(&self, command: &Command, label: Label<'_>) -> Result<()> {
        let outcome = self.context().tracker().wait(command, || format!("could not {label}"));
        trace::save();
        outcome
    }
}
