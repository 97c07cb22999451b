//! The paths by which commands reach the driver.

use std::sync::Arc;

use ferrocl_info::constants::ErrorCode;
use ferrocl_info::sys::cl_event;

use super::outcome::Join;
use super::tracker::State;
use super::{
    Access, Command, Enqueue, Fallible, Label, Outcome, QueueCore, Tracker, Wait, is_out_of_memory,
};
use crate::error::{Attempt, Error, Result};

/// A command on its way to a queue.
#[derive(Clone, Copy)]
pub(crate) struct Submission<'a> {
    pub queue: &'a Arc<QueueCore>,
    pub label: Label<'a>,
    /// The user's wait list.
    pub waits: &'a [Arc<Command>],
    /// How the command itself can fail without the driver's knowledge.
    pub fallible: Fallible<'a>,
}

impl Tracker {
    /// Enqueues a command that has no wait list and needs no event, if its queue alone keeps program
    /// order. None asks for [`submit_with_event`](Self::submit_with_event), and nothing was enqueued.
    /// The memory is of this context.
    #[inline]
    pub fn submit_without_event<'a>(
        &self,
        submission: Submission<'_>,
        accesses: impl Iterator<Item = Access<'a>> + Clone,
        enqueue: impl FnOnce(Enqueue<'_>) -> ferrocl_info::Result<()>,
    ) -> Option<Result<()>> {
        let Submission { queue, label, fallible, .. } = submission;
        let mut state = self.state.lock();
        if state.only_queue != Some(queue.id) || self.faults.count() > 0 {
            return None;
        }
        let enqueued = if state.has_outcomes
            || queue.may_have_host_work()
            || !matches!(fallible, Fallible::No)
        {
            // The launch that fills a batch needs an event, which tells when to read its reports.
            if state.open_batches.is_filled_by(queue, fallible) {
                return None;
            }
            self.enqueue_with_outcome(&mut state, submission, accesses, enqueue).map(drop)
        } else {
            enqueue(Enqueue::on(&queue.handle)).attempting(|| label.to_string())
        };
        match enqueued {
            Ok(()) => {
                let number = queue.count();
                drop(state);
                self.pace(queue, number);
                Some(Ok(()))
            }
            Err(error) if is_out_of_memory(&error) => None,
            refused => Some(refused),
        }
    }

    /// Enqueues a command in program order, and makes its event. `is_awaited` says whether anybody will
    /// be able to wait for that.
    pub fn submit_with_event(
        &self,
        submission: Submission<'_>,
        accesses: &[Access<'_>],
        is_awaited: bool,
        enqueue: impl FnOnce(Enqueue<'_>) -> ferrocl_info::Result<()>,
    ) -> Result<Arc<Command>> {
        let Submission { queue, label, .. } = submission;
        self.check_context(submission, accesses)?;
        let mut state = self.state.lock();
        self.admit(&mut state, queue)?;
        let ordered = if self.is_tracked() { accesses } else { &[] };
        let (earlier, unblocked) = self.predecessors(&state, submission, ordered);
        self.flush_before(queue, &earlier, unblocked.is_some()).attempting(|| label.to_string())?;
        if unblocked.is_some() || !queue.in_order {
            // Reading the earlier launches' reports must not wait for this command.
            self.reports.close(&mut state.open_batches, None);
        }

        let list: Vec<cl_event> = earlier.iter().map(|command| command.event.as_raw()).collect();
        let others = earlier.iter().flat_map(|command| &command.queue);
        others
            .filter_map(|other| other.host_work())
            .for_each(|work| queue.wait_for_host_work(&work));
        let accessed = accesses.iter().cloned();
        let (event, outcome) =
            self.enqueue_with_outcome(&mut state, submission, accessed, |with| {
                with.after(&list).with_event(enqueue)
            })?;

        unblocked.iter().for_each(|unblocked| keep_objects(unblocked, accesses.iter().cloned()));
        outcome.iter().for_each(|outcome| queue.note_outcome(outcome));
        let command = queue.command(event, unblocked, outcome, &self.faults);
        ordered.iter().for_each(|access| access.history.record(access.mode, &command, queue));
        if self.is_tracked()
            && let Some(own) = state.queues.get_mut(&queue.id)
        {
            own.record(
                &command,
                matches!(label, Label::Barrier) || self.workarounds.never_overtakes,
            );
        }
        self.reports.note_command(&mut state.open_batches, submission, &command, is_awaited);
        let number = queue.count();
        drop(state);
        self.pace(queue, number);
        Ok(command)
    }

    /// Runs `work`, which blocks until it is done with `access`, if its queue alone keeps program order.
    /// It holds no lock, so the caller's borrow must keep other commands from the allocation. None asks
    /// for a command with an event, and `work` was not run.
    pub fn run_blocking<T>(
        &self,
        queue: &Arc<QueueCore>,
        label: Label<'_>,
        access: &Access<'_>,
        work: impl FnOnce() -> Result<T>,
    ) -> Option<Result<T>> {
        let state = self.state.lock();
        let has_outcomes = state.has_outcomes;
        if state.only_queue != Some(queue.id)
            || self.faults.count() > 0
            || !self.workarounds.blocking_calls_work()
            || !access.history.is_of(&self.faults)
        {
            return None;
        }
        drop(state);
        let checked = || {
            let mut contents = Join::default();
            access.depend_on_contents(&mut contents);
            if let Some(contents) = contents.finish() {
                self.wait_for_queue(queue, Wait::All)?;
                contents.report(|| overwrite_first(label))?;
            }
            Ok(())
        };
        let record = |_: &T| access.record_outcome(None);
        Some(if has_outcomes { checked().and_then(|()| work()).inspect(record) } else { work() })
    }

    pub fn check_context(&self, submission: Submission<'_>, accesses: &[Access<'_>]) -> Result<()> {
        let problem = if !accesses.iter().all(|access| access.history.is_of(&self.faults)) {
            "the memory belongs to another context"
        } else if !submission.waits.iter().all(|wait| Arc::ptr_eq(&wait.faults, &self.faults)) {
            "it waits for an event of another context"
        } else {
            return Ok(());
        };
        Err(Error::misuse(
            ErrorCode::InvalidContext,
            format!("cannot {}: {problem}", submission.label),
        ))
    }

    /// The command's wait list, and the outcome of the unset user events that it is behind.
    fn predecessors(
        &self,
        state: &State,
        Submission { queue, label, waits, .. }: Submission<'_>,
        accesses: &[Access<'_>],
    ) -> (Vec<Arc<Command>>, Option<Arc<Outcome>>) {
        let mut earlier = waits.to_vec();
        for access in accesses {
            access.history.conflicts(access.mode, self.start(), |command| {
                if !((queue.in_order && command.is_on(queue)) || command.has_ended()) {
                    earlier.push(command.clone());
                }
            });
        }
        let follows_all = earlier.is_empty() && label.follows_all();
        let by_queue =
            state.queues.get(&queue.id).and_then(|own| own.blockers_of_next(follows_all));
        let unblocked =
            Join::of(earlier.iter().flat_map(|command| &command.unblocked).chain(by_queue));
        (earlier, unblocked)
    }

    fn flush_before(
        &self,
        queue: &QueueCore,
        earlier: &[Arc<Command>],
        is_blocked: bool,
    ) -> ferrocl_info::Result<()> {
        // A wait on another queue's command can hang unless that queue was flushed.
        if !self.workarounds.runs_in_caller {
            let queues = earlier.iter().flat_map(|command| &command.queue);
            queues
                .filter(|other| other.id != queue.id)
                .try_for_each(|other| other.flush_if_needed())?;
        }
        // Earlier commands must be able to complete while this one waits for a user event.
        if self.workarounds.completes_in_batches && is_blocked {
            queue.flush_if_needed()?;
        }
        Ok(())
    }

    /// Calls `enqueue` unless what the command depends on has failed, and makes what the command writes
    /// depend on all that can still fail.
    #[inline(never)] // Keeps a launch with no outcome short.
    fn enqueue_with_outcome<'a, 'q, T>(
        &self,
        state: &mut State,
        Submission { queue, label, waits, fallible }: Submission<'q>,
        accesses: impl Iterator<Item = Access<'a>> + Clone,
        enqueue: impl FnOnce(Enqueue<'q>) -> ferrocl_info::Result<T>,
    ) -> Result<(T, Option<Arc<Outcome>>)> {
        let (own, report) = self.prepare_report(&mut state.open_batches, queue, fallible)?;
        state.has_outcomes |= own.is_some();
        let mut all = own.clone().map_or(Join::Empty, Join::Into);
        for wait in waits {
            wait.outcome.iter().for_each(|outcome| all.add(outcome));
            // Some drivers hang on a command that waits for a failed one, so none reaches the list.
            wait.end().flatten().iter().for_each(|&fault| all.add(&Outcome::failed(fault.clone())));
        }
        all.report(|| format!("cannot {label}: an event that it waits for has failed"))?;
        accesses.clone().for_each(|access| access.depend_on_contents(&mut all));
        all.report(|| overwrite_first(label))?;

        let mut with = Enqueue::on(&queue.handle);
        with.report = report;
        let value = enqueue(with).attempting(|| label.to_string())?;
        queue.host_work().iter().for_each(|work| keep_objects(work, accesses.clone()));
        state.open_batches.add_launch(queue, fallible, own);
        let outcome = all.finish();
        accesses.for_each(|access| access.record_outcome(outcome.as_ref()));
        Ok((value, outcome))
    }
}

/// OpenCL leaves it undefined to release what a command behind an unset user event uses.
fn keep_objects<'a>(until: &Outcome, accesses: impl Iterator<Item = Access<'a>>) {
    until.keep(accesses.flat_map(|access| access.objects).flatten().cloned().collect::<Vec<_>>());
}

fn overwrite_first(label: Label<'_>) -> String {
    format!("cannot {label} until the memory is overwritten: its last write failed")
}
