//! Lays spans out on tracks, so that no two on a track overlap: Perfetto drops or moves those.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::Summary;
use super::file::{Span, TraceFile};

/// The tracks of one queue, or of the builds. It gains one whenever all are busy.
pub(super) struct TrackGroup {
    name: String,
    tracks: Vec<Track>,
}

struct Track {
    id: u64,
    busy_until: Duration,
}

impl TrackGroup {
    pub fn new(name: String) -> Self {
        Self { name, tracks: Vec::new() }
    }
}

pub(super) struct Timeline {
    file: TraceFile,
    /// The first write that failed.
    failure: Option<io::Error>,
    last_track: u64,
    summary: Summary,
}

impl Timeline {
    pub fn create(path: &Path) -> io::Result<Self> {
        let file = TraceFile::create(path)?;
        Ok(Self { file, failure: None, last_track: 0, summary: Summary::default() })
    }

    /// Puts `span` on the first track of `group` that is free from its start.
    pub fn add(&mut self, group: &mut TrackGroup, span: &Span) {
        let is_free = |track: &Track| span.duration.is_none() || track.busy_until <= span.start;
        let index = group.tracks.iter().position(is_free).unwrap_or_else(|| self.add_track(group));
        let track = &mut group.tracks[index];
        if let Some(duration) = span.duration {
            track.busy_until = span.start + duration;
        }
        self.file.span(track.id, span);
        self.summary.add(span);
    }

    /// Returns its index in the group.
    fn add_track(&mut self, group: &mut TrackGroup) -> usize {
        let index = group.tracks.len();
        let suffix = if index == 0 { String::new() } else { format!(" ({})", index + 1) };
        self.last_track += 1;
        self.file.name_track(self.last_track, &format!("{}{suffix}", group.name));
        group.tracks.push(Track { id: self.last_track, busy_until: Duration::ZERO });
        index
    }

    pub fn save(&mut self) {
        let saved = self.file.save();
        self.failure = self.failure.take().or(saved.err());
    }

    pub fn finish(mut self) -> io::Result<Summary> {
        self.save();
        self.failure.map_or(Ok(self.summary), Err)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(miniserde::Deserialize)]
    struct Event {
        ph: String,
        tid: u64,
    }

    #[test]
    fn a_span_that_overlaps_gets_another_track_and_free_tracks_are_reused() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let mut timeline = Timeline::create(&path).unwrap();
        let mut group = TrackGroup::new("builds".into());
        for (start, end) in [(0, 10), (5, 15), (6, 7), (10, 20), (15, 16), (30, 31)] {
            let (start, duration) = (Duration::from_secs(start), Duration::from_secs(end - start));
            let (name, duration) = (String::new(), Some(duration));
            let span = Span { category: "build", name, bytes: 0, items: None, start, duration };
            timeline.add(&mut group, &span);
        }
        timeline.finish().unwrap();

        let text = std::fs::read_to_string(&path).unwrap();
        let events: Vec<Event> = miniserde::json::from_str(&text).unwrap();
        let spans = events.iter().filter(|event| event.ph == "X");
        assert_eq!(spans.map(|span| span.tid).collect::<Vec<_>>(), [1, 2, 3, 1, 2, 1]);
        assert!(text.contains("builds (3)"));
    }
}
