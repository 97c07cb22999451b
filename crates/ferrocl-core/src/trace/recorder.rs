//! Turning commands into spans once the device has timed them.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ferrocl_info::EventHandle;

use super::Summary;
use super::file::Span;
use super::timeline::{Timeline, TrackGroup};
use crate::error::device_name;
use crate::order::{Command, Label, QueueCore};
use crate::{Error, Result};

/// How many commands are recorded, at least, before those that have ended are written.
const BATCH: usize = 256;

pub(super) struct Recorder {
    path: PathBuf,
    timeline: Timeline,
    began: Instant,
    builds: TrackGroup,
    /// By the queue's id.
    queues: BTreeMap<u64, QueueTrace>,
    /// The commands of each queue that has any in flight, with spans that start at their enqueueing.
    in_flight: BTreeMap<u64, VecDeque<(Span, Arc<Command>)>>,
    /// How many more commands are recorded before the next save.
    until_save: usize,
}

struct QueueTrace {
    tracks: TrackGroup,
    in_order: bool,
    /// One moment on both clocks, the trace's and the device's. A single offset keeps the queue's
    /// commands in the device's own order.
    clocks: Option<(Duration, Duration)>,
}

impl Recorder {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.into(),
            timeline: Timeline::create(path).map_err(|error| Error::io(path, error))?,
            began: Instant::now(),
            builds: TrackGroup::new("builds".into()),
            queues: BTreeMap::new(),
            in_flight: BTreeMap::new(),
            until_save: BATCH,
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
        self.in_flight.entry(queue.id).or_default().push_back((span, command.clone()));
        self.until_save -= 1;
        if self.until_save == 0 {
            self.save();
        }
    }

    pub fn host_span(&mut self, queue: &QueueCore, label: Label<'_>, started: Instant) {
        let duration = Some(started.elapsed());
        let Some(span) = self.span_of(queue, label, started) else { return };
        // What ran before it gets the first track.
        self.collect();
        if let Some(trace) = self.queues.get_mut(&queue.id) {
            self.timeline.add(&mut trace.tracks, &Span { duration, ..span });
        }
        self.timeline.save();
    }

    pub fn build(&mut self, name: String, started: Instant) {
        let (start, duration) = (started - self.began, Some(started.elapsed()));
        let span = Span { category: "build", name, bytes: 0, items: None, start, duration };
        self.timeline.add(&mut self.builds, &span);
        self.timeline.save();
    }

    pub fn save(&mut self) {
        self.collect();
        self.timeline.save();
    }

    pub fn finish(mut self) -> Result<Summary> {
        let commands = self.in_flight.values().flatten().map(|(_, command)| command);
        commands
            .filter(|command| !command.is_blocked())
            .for_each(|command| _ = command.wait_until_ended());
        self.collect();
        self.timeline.finish().map_err(|error| Error::io(self.path, error))
    }

    /// The span of a command that is not yet timed; `None` for one that does no work.
    fn span_of(&mut self, queue: &QueueCore, label: Label<'_>, started: Instant) -> Option<Span> {
        let (category, name, bytes, items) = match label {
            Label::Kernel(name, size) => ("kernel", name, 0, Some(format!("{:?}", size.global))),
            Label::Memory(verb, bytes) => ("memory", verb, bytes, None),
            Label::Other(phrase) => ("other", phrase, 0, None),
            Label::Marker | Label::Barrier | Label::OnHost(..) => return None,
        };
        let (id, in_order) = (queue.id, queue.in_order);
        self.queues.entry(id).or_insert_with(|| {
            let tracks = TrackGroup::new(format!("queue {id} on {}", device_name(&queue.device)));
            QueueTrace { tracks, in_order, clocks: None }
        });
        let start = started - self.began;
        Some(Span { category, name: name.into(), bytes, items, start, duration: None })
    }

    /// Moves the commands that have ended to the timeline.
    fn collect(&mut self) {
        self.in_flight.retain(|id, commands| {
            if let Some(trace) = self.queues.get_mut(id) {
                for span in trace.take_ended(commands) {
                    self.timeline.add(&mut trace.tracks, &span);
                }
            }
            !commands.is_empty()
        });
        self.until_save = BATCH.max(self.in_flight.values().map(VecDeque::len).sum());
    }
}

impl QueueTrace {
    /// The spans of the commands that have ended, by their start.
    fn take_ended(&mut self, commands: &mut VecDeque<(Span, Arc<Command>)>) -> Vec<Span> {
        let (mut ended, mut pending) = (Vec::new(), Vec::new());
        while let Some((span, command)) = commands.pop_front() {
            if command.catch_up() {
                ended.push(self.timed(span, &command.event));
            } else if self.in_order {
                commands.push_front((span, command));
                break;
            } else {
                pending.push((span, command));
            }
        }
        commands.extend(pending);
        ended.sort_by_key(|span| span.start);
        ended
    }

    fn timed(&mut self, span: Span, event: &EventHandle) -> Span {
        match (event.command_queued(), event.command_start(), event.command_end()) {
            (Ok(queued), Ok(start), Ok(end)) => {
                let (on_host, on_device) = *self.clocks.get_or_insert((span.start, queued));
                let duration = Some(end.saturating_sub(start));
                Span { start: (on_host + start).saturating_sub(on_device), duration, ..span }
            }
            _ => span,
        }
    }
}
