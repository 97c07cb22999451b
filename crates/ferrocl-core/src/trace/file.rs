//! The Chrome trace format: a JSON array of events, with times in microseconds.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::time::Duration;

use miniserde::json::{self, Number, Object, Value};

/// One bar of the timeline.
pub(super) struct Span {
    pub category: &'static str,
    pub name: String,
    pub bytes: usize,
    /// The work-items of a launch.
    pub items: Option<String>,
    pub start: Duration,
    /// `None` if it was not timed. Then `start` is when it was enqueued.
    pub duration: Option<Duration>,
}

/// A file that is a whole JSON array after every write, however the process then ends.
pub(super) struct TraceFile {
    file: File,
    unsaved: String,
    /// What comes before the next event.
    separator: &'static str,
    process: u32,
}

const END: &str = "\n]\n";

type Fields = Vec<(&'static str, Value)>;

impl TraceFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let (file, process) = (File::create(path)?, std::process::id());
        let mut file = Self { file, unsaved: String::new(), separator: "[", process };
        file.add_name("process_name", 0, "ferrocl");
        file.save().map(|()| file)
    }

    pub fn name_track(&mut self, track: u64, name: &str) {
        self.add_name("thread_name", track, name);
    }

    pub fn span(&mut self, track: u64, span: &Span) {
        let mut event = vec![("name", text(&span.name)), ("cat", text(span.category))];
        let mut args = Vec::new();
        event.push(("ts", micros(span.start)));
        match span.duration {
            Some(duration) => event.extend([("ph", text("X")), ("dur", micros(duration))]),
            None => {
                event.push(("ph", text("i")));
                args.push(("duration", text("unknown")));
            }
        }
        args.extend(span.items.as_deref().map(|items| ("size", text(items))));
        args.extend((span.bytes > 0).then(|| ("bytes", number(span.bytes as u64))));
        self.add(track, event, args);
    }

    fn add_name(&mut self, kind: &str, track: u64, name: &str) {
        self.add(track, vec![("name", text(kind)), ("ph", text("M"))], vec![("name", text(name))]);
    }

    fn add(&mut self, track: u64, mut event: Fields, args: Fields) {
        let process = number(self.process.into());
        event.extend([("pid", process), ("tid", number(track)), ("args", object(args))]);
        self.unsaved += std::mem::replace(&mut self.separator, ",\n");
        self.unsaved += &json::to_string(&object(event));
    }

    /// Writes the new events and the end of the array, which later events overwrite.
    pub fn save(&mut self) -> io::Result<()> {
        if self.unsaved.is_empty() {
            return Ok(());
        }
        self.file.write_all((std::mem::take(&mut self.unsaved) + END).as_bytes())?;
        self.file.seek_relative(-(END.len() as i64))
    }
}

fn object(fields: Fields) -> Value {
    Value::Object(
        fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect::<Object>(),
    )
}

fn text(text: &str) -> Value {
    Value::String(text.to_owned())
}

fn number(number: u64) -> Value {
    Value::Number(Number::U64(number))
}

fn micros(time: Duration) -> Value {
    Value::Number(Number::F64(time.as_nanos() as f64 / 1e3))
}
