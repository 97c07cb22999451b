//! The Chrome trace format: a JSON array of events, with times in microseconds.

use std::fmt::{self, Write as _};
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;
use std::time::Duration;

/// One bar of the timeline.
pub(super) struct Span {
    pub category: &'static str,
    pub name: String,
    pub bytes: usize,
    /// The work-items of a launch.
    pub items: Option<String>,
    pub track: u64,
    pub start: Duration,
    pub duration: Duration,
}

pub(super) struct TraceFile {
    out: BufWriter<File>,
    process: u32,
}

const END: &[u8] = b"\n]\n";

impl TraceFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let (mut out, process) = (BufWriter::new(File::create(path)?), std::process::id());
        write!(
            out,
            r#"[{{"ph":"M","name":"process_name","pid":{process},"args":{{"name":"ferrocl"}}}}"#
        )?;
        Ok(Self { out, process })
    }

    pub fn name_track(&mut self, track: u64, name: &str) -> io::Result<()> {
        self.begin("M", "thread_name", track)?;
        write!(self.out, r#""args":{{"name":{}}}}}"#, Quoted(name))
    }

    pub fn span(&mut self, span: &Span) -> io::Result<()> {
        let micros = |time: Duration| time.as_nanos() as f64 / 1e3;
        let (start, duration) = (micros(span.start), micros(span.duration));
        self.begin("X", &span.name, span.track)?;
        write!(
            self.out,
            r#""cat":"{}","ts":{start:.3},"dur":{duration:.3},"args":{{"#,
            span.category
        )?;
        match &span.items {
            Some(items) => write!(self.out, r#""size":{}}}}}"#, Quoted(items)),
            None if span.bytes > 0 => write!(self.out, r#""bytes":{}}}}}"#, span.bytes),
            None => self.out.write_all(b"}}"),
        }
    }

    fn begin(&mut self, phase: &str, name: &str, track: u64) -> io::Result<()> {
        let (name, process) = (Quoted(name), self.process);
        write!(
            self.out,
            ",\n{{\"ph\":\"{phase}\",\"name\":{name},\"pid\":{process},\"tid\":{track},"
        )
    }

    /// Closes the array, in a way that later events overwrite.
    pub fn save(&mut self) -> io::Result<()> {
        self.out.write_all(END)?;
        self.out.seek_relative(-(END.len() as i64))
    }
}

/// Text as a JSON string.
struct Quoted<'a>(&'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        self.0.chars().try_for_each(|c| match c {
            '"' | '\\' | ..'\x20' => write!(f, "\\u{:04x}", c as u32),
            _ => f.write_char(c),
        })?;
        f.write_char('"')
    }
}
