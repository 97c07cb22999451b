//! The reports of kernels that can fail their own launch.
//!
//! Each such launch gets a report in device memory, and an [`Outcome`] that reading the report decides.
//! Launches that follow each other on a queue share a *batch* of reports. It is closed as soon as anybody
//! could wait for one of them, and read in one go once its last launch has ended.

#![allow(unsafe_code)]

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use ferrocl_info::constants::{ErrorCode, MemFlags};
use ferrocl_info::sys::cl_mem;
use ferrocl_info::{ContextHandle, Device, MemHandle, QueueHandle, create};
use parking_lot::Mutex;

use super::assertions::Report;
use super::outcome::Join;
use super::{
    Assertions, Command, Enqueue, Failure, Fallible, Outcome, QueueCore, Submission, Tracker,
};
use crate::error::{Attempt, Result};

/// A buffer of reports, and the first word of one of them.
type ReportAddress = (cl_mem, u32);

const BATCH: usize = 256;
const MOST_SPARE_BATCHES: usize = 16;

struct Batch {
    /// All zeros until a launch fails.
    buffer: MemHandle,
    launches: Vec<(Assertions, Arc<Outcome>)>,
    /// Those of earlier launches, to use again once nothing else refers to them.
    spare_outcomes: VecDeque<Arc<Outcome>>,
    /// Ends no earlier than the launches. None while they have made no event.
    last: Option<Arc<Command>>,
    /// Whether the buffer is a command buffer's, whose launches always report there.
    is_recorded: bool,
    /// Whether its launches are known to have reported nothing.
    is_clear: bool,
}

/// The batch that each queue's next launch joins.
#[derive(Default)]
pub(super) struct OpenBatches(BTreeMap<u64, Batch>);

#[derive(Default)]
pub(super) struct Reports {
    closed: Mutex<Vec<Batch>>,
    spare: Mutex<Vec<Batch>>,
    /// Held from taking a closed batch until its outcomes are decided.
    reading: Mutex<()>,
}

impl Batch {
    fn over(buffer: MemHandle, is_recorded: bool) -> Self {
        let (launches, spare_outcomes, last) = Default::default();
        Self { buffer, launches, spare_outcomes, last, is_recorded, is_clear: false }
    }

    /// In a steady loop of launches, this allocates nothing.
    fn new_outcome(&mut self) -> Arc<Outcome> {
        // A buffer refers to the outcome of its last write for as long as it likes.
        for _ in 0..self.spare_outcomes.len().min(8) {
            if let Some(unused) = self.spare_outcomes.front_mut().and_then(Arc::get_mut) {
                unused.reset();
                return self.spare_outcomes.pop_front().unwrap_or_else(Outcome::undecided);
            }
            self.spare_outcomes.rotate_left(1);
        }
        Outcome::undecided()
    }
}

impl Drop for Batch {
    /// Undecided, a long chain of outcomes would be dropped by recursion.
    fn drop(&mut self) {
        self.launches.iter().for_each(|(_, outcome)| outcome.decide(None));
    }
}

fn new_buffer(context: &ContextHandle) -> Result<MemHandle> {
    let (platform, mut zeros) = (context.platform(), [Report::default(); BATCH]);
    let flags = (MemFlags::READ_WRITE | MemFlags::COPY_HOST_PTR).bits();
    let (size, host) = (size_of_val(&zeros), zeros.as_mut_ptr().cast());
    // SAFETY: the driver copies the `size` bytes during the call, and the new reference is ours.
    unsafe {
        create!(platform, clCreateBuffer(context.as_raw(), flags, size, host))
            .map(|raw| MemHandle::from_raw(platform, raw))
    }
    .attempting(|| "allocate memory for a kernel's assertions".into())
}

fn are_clear(reports: &[Report]) -> bool {
    reports.iter().all(|report| report[0] == 0)
}

fn address(buffer: &MemHandle, launch: usize) -> ReportAddress {
    (buffer.as_raw(), (launch * size_of::<Report>() / size_of::<u32>()) as u32)
}

impl OpenBatches {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether this command would take the last report of its queue's batch.
    pub fn is_filled_by(&self, queue: &QueueCore, fallible: Fallible<'_>) -> bool {
        matches!(fallible, Fallible::Asserts(_))
            && self.0.get(&queue.id).is_some_and(|batch| batch.launches.len() + 1 == BATCH)
    }

    /// Takes the report that [`Tracker::prepare_report`] gave, now that the launch is enqueued.
    pub fn add_launch(
        &mut self,
        queue: &QueueCore,
        fallible: Fallible<'_>,
        own: Option<Arc<Outcome>>,
    ) {
        if let (Fallible::Asserts(assertions), Some(own)) = (fallible, own)
            && let Some(batch) = self.0.get_mut(&queue.id)
        {
            batch.launches.push((assertions.clone(), own));
            batch.last = None;
        }
    }
}

impl Reports {
    /// Closes every batch. `follower` ends after the launches that made no event.
    pub fn close(&self, open: &mut OpenBatches, follower: Option<&Arc<Command>>) {
        while let Some((_, mut batch)) = open.0.pop_first() {
            batch.last = batch.last.take().or_else(|| follower.cloned());
            if batch.launches.is_empty() { &self.spare } else { &self.closed }.lock().push(batch);
        }
    }

    /// What the closed batches of `queue` wait for.
    pub fn last_commands_on(&self, queue: &QueueCore) -> Vec<Arc<Command>> {
        self.closed
            .lock()
            .iter()
            .flat_map(|batch| &batch.last)
            .filter(|last| last.is_on(queue))
            .cloned()
            .collect()
    }

    /// Follows the enqueueing of each command that has an event.
    pub fn note_command(
        &self,
        open: &mut OpenBatches,
        submission: Submission<'_>,
        command: &Arc<Command>,
        is_awaited: bool,
    ) {
        let mut is_full = false;
        match (submission.fallible, open.0.get_mut(&submission.queue.id), &command.outcome) {
            (Fallible::Asserts(_), Some(batch), _) => {
                batch.last = Some(command.clone());
                is_full = batch.launches.len() == BATCH;
            }
            (Fallible::Replays(reports), _, Some(outcome)) => {
                self.closed.lock().extend(reports.batches(command, outcome));
            }
            _ => {}
        }
        if is_awaited || is_full {
            self.close(open, Some(command));
        }
    }
}

impl Tracker {
    /// The outcome of a command's own part, and the report that will decide it, if it has them.
    pub(super) fn prepare_report(
        &self,
        open: &mut OpenBatches,
        queue: &QueueCore,
        fallible: Fallible<'_>,
    ) -> Result<(Option<Arc<Outcome>>, Option<ReportAddress>)> {
        let batch = match (fallible, open.0.entry(queue.id)) {
            (Fallible::No, _) => return Ok((None, None)),
            (Fallible::With(outcome), _) => return Ok((Some(outcome.clone()), None)),
            (Fallible::Replays(_), _) => return Ok((Some(Outcome::undecided()), None)),
            (Fallible::Asserts(_), Entry::Occupied(batch)) => batch.into_mut(),
            (Fallible::Asserts(_), Entry::Vacant(place)) => {
                let new = || Ok(Batch::over(new_buffer(&self.internal_queues.context)?, false));
                let spare = self.reports.spare.lock().pop();
                place.insert(spare.map_or_else(new, Result::<_>::Ok)?)
            }
        };
        Ok((Some(batch.new_outcome()), Some(address(&batch.buffer, batch.launches.len()))))
    }

    /// Reads reports until `outcome`, which is that of a command that has ended, is decided.
    pub(super) fn read_reports_for(&self, outcome: &Outcome) {
        while outcome.is_undecided() {
            self.read_ended_reports();
            // The batch may also have later launches than those which the command depends on.
            let closed = self.reports.closed.lock();
            let next = closed.iter().flat_map(|batch| &batch.last).find(|last| !last.is_blocked());
            let Some(next) = next.filter(|_| outcome.is_undecided()).cloned() else {
                drop(closed);
                // Another thread may have just taken the batch.
                return drop(self.reports.reading.lock());
            };
            drop(closed);
            next.wait_until_ended();
        }
    }

    /// Waits for the in-order `queue` by reading the batch that its `marker` closed. If nothing has failed,
    /// that saves a second trip to the device after the wait.
    pub(super) fn read_reports_behind(&self, queue: &QueueCore, marker: &Arc<Command>) {
        let is_it =
            |batch: &&mut Batch| batch.last.as_ref().is_some_and(|last| Arc::ptr_eq(last, marker));
        let to_read = |batch: &mut Batch| (batch.buffer.clone(), batch.launches.len());
        let Some((buffer, count)) = self.reports.closed.lock().iter_mut().find(is_it).map(to_read)
        else {
            return;
        };
        let reports = &mut [Report::default(); BATCH][..count];
        // No lock is held meanwhile, so another thread may have dealt with the batch.
        let read = self.read_reports((&queue.handle, &queue.device), &buffer, reports);
        if read.is_ok_and(|()| are_clear(reports))
            && let Some(batch) = self.reports.closed.lock().iter_mut().find(is_it)
        {
            batch.is_clear = true;
        }
    }

    /// Decides the outcomes of the batches whose launches have ended.
    pub fn read_ended_reports(&self) {
        let _reading = self.reports.reading.lock();
        let has_ended = |batch: &mut Batch| batch.last.as_ref().is_none_or(|last| last.has_ended());
        let ended: Vec<_> = self.reports.closed.lock().extract_if(.., has_ended).collect();
        for mut batch in ended {
            let Some(queue) = batch.last.take().and_then(|last| last.queue.clone()) else {
                continue;
            };
            let mut reports = [Report::default(); BATCH];
            let reports = &mut reports[..batch.launches.len()];
            let read = match std::mem::take(&mut batch.is_clear) {
                true => Ok(()),
                false => self.take_reports(&batch.buffer, &queue, reports),
            };
            let fault = read.err().map(|error| self.faults.record_error(&error));
            for ((assertions, outcome), report) in batch.launches.drain(..).zip(&*reports) {
                let status = ErrorCode::ExecStatusErrorForEventsInWaitList.code();
                let failed =
                    (report[0] != 0).then(|| Failure::new(assertions.explain(report), status));
                outcome.decide(fault.clone().or(failed));
                if !outcome.has_succeeded() {
                    queue.note_outcome(&outcome);
                } else if batch.spare_outcomes.len() < 2 * BATCH {
                    batch.spare_outcomes.push_back(outcome);
                }
            }
            let mut spare = self.reports.spare.lock();
            if !batch.is_recorded && fault.is_none() && spare.len() < MOST_SPARE_BATCHES {
                spare.push(batch);
            }
        }
    }

    fn read_reports(
        &self,
        (queue, device): (&QueueHandle, &Device),
        buffer: &MemHandle,
        reports: &mut [Report],
    ) -> ferrocl_info::Result<()> {
        let (buffer, size, out) =
            (buffer.as_raw(), size_of_val(reports), reports.as_mut_ptr().cast());
        // SAFETY: both sides have `size` bytes, and either command has ended when its call returns.
        unsafe {
            self.read_if_short((queue, device), (buffer, 0), out, size).unwrap_or_else(|| {
                Enqueue::on(queue).and_wait(|with| {
                    enqueue!(with, clEnqueueReadBuffer(buffer, 1, 0, size, out.cast()))
                })
            })
        }
    }

    /// Reads the first reports of `buffer`, which no command is using, and leaves them zeroed.
    fn take_reports(
        &self,
        buffer: &MemHandle,
        queue: &QueueCore,
        reports: &mut [Report],
    ) -> Result<()> {
        static ZEROS: [Report; BATCH] = [[0; 8]; BATCH];
        let (internal, size) = (self.internal_queues.on(&queue.device)?, size_of_val(reports));
        let action = || "read a kernel's assertions".into();
        self.read_reports((&internal, &queue.device), buffer, reports).attempting(action)?;
        if are_clear(reports) {
            return Ok(());
        }
        let (buffer, zeros) = (buffer.as_raw(), ZEROS.as_ptr().cast());
        // SAFETY: both sides have `size` bytes, and the command has ended when this returns.
        Enqueue::on(&internal)
            .and_wait(|with| unsafe {
                enqueue!(with, clEnqueueWriteBuffer(buffer, 1, 0, size, zeros))
            })
            .attempting(action)
    }
}

/// The reports of a command buffer's launches, which every replay uses again.
#[derive(Default)]
pub(crate) struct RecordedReports(Vec<(MemHandle, Vec<Assertions>)>);

impl RecordedReports {
    /// The report for one more launch.
    pub fn add(
        &mut self,
        context: &ContextHandle,
        assertions: &Assertions,
    ) -> Result<ReportAddress> {
        let (buffer, launches) = match self.0.last_mut() {
            Some(last) if last.1.len() < BATCH => last,
            _ => self.0.push_mut((new_buffer(context)?, Vec::new())),
        };
        launches.push(assertions.clone());
        Ok(address(buffer, launches.len() - 1))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The batches of one replay, which decide its `outcome`. Those of the replay before have been read.
    fn batches(&self, replay: &Arc<Command>, outcome: &Arc<Outcome>) -> Vec<Batch> {
        let (mut all, mut batches) = (Join::Into(outcome.clone()), Vec::new());
        for (buffer, launches) in &self.0 {
            let batch = batches.push_mut(Batch::over(buffer.clone(), true));
            batch.launches.extend(launches.iter().map(|each| (each.clone(), Outcome::undecided())));
            batch.launches.iter().for_each(|(_, outcome)| all.add(outcome));
            batch.last = Some(replay.clone());
        }
        outcome.decide(None);
        batches
    }
}
