//! Turning commands into spans once the device has timed them.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ferrocl_info::constants::ExecutionStatus;

use super::Summary;
use super::file::{Span, TraceFile};
use crate::error::device_name;
use crate::order::{Command, Label, QueueCore};
use crate::{Error, Result};

/// Queues count from 1.
const BUILD_TRACK: u64 = 0;
/// How many commands are kept, at least, before those that have ended are written.
const BATCH: usize = 256;

pub(super) struct Recorder {
    path: PathBuf,
    file: TraceFile,
    /// The first write that failed.
    failure: Option<io::Error>,
    began: Instant,
    /// For each queue by id, a moment on both clocks: the trace's and the device's.
    clocks: Vec<(u64, Option<(Duration, Duration)>)>,
    /// Spans that start at their enqueueing until their command has ended.
    in_flight: Vec<(Span, Arc<Command>)>,
    collect_at: usize,
    summary: Summary,
}

impl Recorder {
    pub fn create(path: &Path) -> Result<Self> {
        let file = TraceFile::create(path).and_then(|mut file| {
            file.name_track(BUILD_TRACK, "builds")?;
            file.save().map(|()| file)
        });
        Ok(Self {
            path: path.into(),
            file: file.map_err(|error| Error::io(path, error))?,
            failure: None,
            began: Instant::now(),
            clocks: Vec::new(),
            in_flight: Vec::new(),
            collect_at: BATCH,
            summary: Summary::default(),
        })
    }

    pub fn command(
        &mut self,
        queue: &QueueCore,
        label: Label<'_>,
        command: &Arc<Command>,
        started: Instant,
    ) {
        let Some(span) = self.span_of(queue, label, started) else { return };
        self.in_flight.push((span, command.clone()));
        if self.in_flight.len() >= self.collect_at {
            self.collect();
        }
    }

    pub fn host_span(&mut self, queue: &QueueCore, label: Label<'_>, started: Instant) {
        if let Some(span) = self.span_of(queue, label, started) {
            self.write(&Span { duration: started.elapsed(), ..span });
        }
    }

    pub fn build(&mut self, name: String, started: Instant) {
        let (start, duration) = (started - self.began, started.elapsed());
        self.write(&Span {
            category: "build",
            name,
            bytes: 0,
            items: None,
            track: BUILD_TRACK,
            start,
            duration,
        });
    }

    pub fn save(&mut self) {
        self.collect();
        let saved = self.file.save();
        self.note(saved);
    }

    pub fn finish(mut self) -> Result<Summary> {
        for (_, command) in self.in_flight.iter().filter(|(_, command)| !command.is_blocked()) {
            command.wait_until_ended();
        }
        self.save();
        self.failure.map_or(Ok(self.summary), |error| Err(Error::io(self.path, error)))
    }

    fn span_of(&mut self, queue: &QueueCore, label: Label<'_>, started: Instant) -> Option<Span> {
        let (category, name, bytes, items) = match label {
            Label::Kernel(name, size) => ("kernel", name, 0, Some(format!("{:?}", size.global))),
            Label::Memory(verb, bytes) => ("memory", verb, bytes, None),
            Label::Other(phrase) => ("other", phrase, 0, None),
            Label::Marker | Label::Barrier | Label::Staged(..) => return None,
        };
        let track = queue.id;
        if let Err(place) = self.clock_of(track) {
            self.clocks.insert(place, (track, None));
            let named = self
                .file
                .name_track(track, &format!("queue {track} on {}", device_name(&queue.device)));
            self.note(named);
        }
        Some(Span {
            category,
            name: name.into(),
            bytes,
            items,
            track,
            start: started - self.began,
            duration: Duration::ZERO,
        })
    }

    fn clock_of(&self, track: u64) -> Result<usize, usize> {
        self.clocks.binary_search_by_key(&track, |clock| clock.0)
    }

    fn collect(&mut self) {
        let ended = self
            .in_flight
            .extract_if(.., |(_, command)| command.has_reached(ExecutionStatus::Complete));
        for (mut span, command) in ended.collect::<Vec<_>>() {
            let event = &command.event;
            if let (Ok(queued), Ok(start), Ok(end)) =
                (event.command_queued(), event.command_start(), event.command_end())
                && let Ok(index) = self.clock_of(span.track)
            {
                // One offset for a queue keeps its commands in the device's own order.
                let clock = &mut self.clocks[index].1;
                let (on_host, on_device) = *clock.get_or_insert((span.start, queued));
                span.start = (on_host + start).saturating_sub(on_device);
                span.duration = end.saturating_sub(start);
            }
            self.write(&span);
        }
        self.collect_at = BATCH.max(2 * self.in_flight.len());
    }

    fn write(&mut self, span: &Span) {
        self.summary.add(span);
        let written = self.file.span(span);
        self.note(written);
    }

    fn note(&mut self, outcome: io::Result<()>) {
        self.failure = self.failure.take().or(outcome.err());
    }
}
