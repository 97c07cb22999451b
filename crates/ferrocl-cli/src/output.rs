//! Standard output and error. Styles reach only a terminal, and nothing here panics.

use std::fmt::Display;
use std::io::{self, Write};

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use serde::Serialize;

pub const HEADING: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// Standard output, for `writeln!`. Once its reader has gone, the rest is dropped, so a subcommand
/// still ends with its own exit status.
pub struct Output {
    stream: AutoStream<io::Stdout>,
    /// Whether `--json` was given.
    pub wants_json: bool,
}

impl Output {
    pub fn new(wants_json: bool) -> Self {
        Self { stream: anstream::stdout(), wants_json }
    }

    pub fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        let text = serde_json::to_string_pretty(value)?;
        writeln!(self, "{text}")
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.stream.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.stream.flush())
    }
}

fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}

pub fn error(message: &dyn Display) {
    let _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {message}");
}

pub fn warning(message: &dyn Display) {
    let _ = writeln!(anstream::stderr(), "{WARNING}warning:{WARNING:#} {message}");
}

/// A size such as `48 KiB` or `23.5 GiB`.
pub fn bytes(count: u64) -> String {
    const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let step = count.max(1).ilog(1024);
    let scaled = format!("{:.1}", count as f64 / 1024f64.powi(step as i32));
    format!("{} {}", scaled.trim_end_matches(".0"), UNITS[step as usize])
}

/// An answer, or in its place why there is none.
pub fn shown(answer: ferrocl_info::Result<impl Display>) -> String {
    answer.map_or_else(|error| format!("<{error}>"), |value| value.to_string())
}
