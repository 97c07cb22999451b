//! A timeline of every launch, transfer and build, for [Perfetto](https://ui.perfetto.dev).
//!
//! Set `FERROCL_TRACE=run.json`, or call [`start`]. The file is in the Chrome trace format, with a
//! track for each queue, and more where its commands overlap. Commands are written as they end, so
//! memory use does not grow with the length of the run. Device times need a queue that was made
//! during the trace, as that of a scope entered during it is. On an older queue a command is an
//! instant at the time that it was enqueued, and its duration is marked as unknown.
//!
//! ```
//! use ferrocl_core::{Buffer, trace, with_default};
//!
//! let path = std::env::temp_dir().join(format!("ferrocl-{}.json", std::process::id()));
//! let recording = trace::start(&path)?;
//! with_default(|| Buffer::<f32>::zeros(1024)?.to_vec())?;
//! let summary = recording.finish()?;
//! assert!(summary.entries().iter().any(|entry| entry.name == "read" && entry.bytes == 4096));
//! println!("{summary}");
//! # std::fs::remove_file(path).unwrap();
//! # Ok::<(), ferrocl_core::Error>(())
//! ```

mod file;
mod recorder;
mod summary;
mod timeline;

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use ferrocl_info::sys::variables::TRACE;
use parking_lot::Mutex;

use self::recorder::Recorder;
pub use self::summary::{Entry, Summary};
use crate::order::{Command, Label, QueueCore};
use crate::{Error, Result};

static IS_ON: AtomicBool = AtomicBool::new(false);
static RECORDER: Mutex<Option<Recorder>> = Mutex::new(None);
/// Whether `FERROCL_TRACE` has been looked at, and whether it started the trace.
static FROM_ENVIRONMENT: Mutex<Option<bool>> = Mutex::new(None);

/// A trace in progress. Dropping it ends the trace too, without a summary.
#[derive(Debug)]
#[must_use = "the trace ends when this is dropped"]
pub struct Recording(());

/// Starts to record the whole process's work to the file at `path`.
pub fn start(path: impl AsRef<Path>) -> Result<Recording> {
    let mut recorder = RECORDER.lock();
    if recorder.is_some() {
        return Err(Error::invalid("a trace is already being recorded"));
    }
    *recorder = Some(Recorder::create(path.as_ref())?);
    IS_ON.store(true, Ordering::Relaxed);
    Ok(Recording(()))
}

impl Recording {
    /// Waits for the recorded commands, completes the file, and sums up the time spent.
    pub fn finish(self) -> Result<Summary> {
        std::mem::forget(self);
        stop()
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        let _ = stop();
    }
}

fn stop() -> Result<Summary> {
    let mut current = RECORDER.lock();
    IS_ON.store(false, Ordering::Relaxed);
    let recorder = current.take();
    drop(current);
    recorder.map_or(Ok(Summary::default()), Recorder::finish)
}

pub(crate) fn start_from_environment() -> Result<()> {
    let mut started = FROM_ENVIRONMENT.lock();
    if started.is_none() {
        let path = crate::settings::trace_file().filter(|_| !is_on());
        let recording = path.map(start).transpose().map_err(naming_the_variable)?;
        *started = Some(recording.map(std::mem::forget).is_some());
    }
    Ok(())
}

fn naming_the_variable(error: Error) -> Error {
    let Error::Io { path, cause } = error else { return error };
    let message = format!("cannot record the trace that {} asks for: {cause}", TRACE.name);
    Error::io(path, io::Error::new(cause.kind(), message))
}

/// Completes the file at exit. A trace that the environment asked for also prints its summary.
pub(crate) fn finish_at_exit() {
    let outcome = stop();
    if *FROM_ENVIRONMENT.lock() == Some(true) {
        let text = outcome.map_or_else(|error| error.to_string(), |summary| summary.to_string());
        let _ = writeln!(io::stderr(), "{text}");
    }
}

pub(crate) fn is_on() -> bool {
    IS_ON.load(Ordering::Relaxed)
}

/// The time, if a trace wants it.
pub(crate) fn now() -> Option<Instant> {
    is_on().then(Instant::now)
}

fn record(started: Option<Instant>, add: impl FnOnce(&mut Recorder, Instant)) {
    if let Some(started) = started
        && let Some(recorder) = &mut *RECORDER.lock()
    {
        add(recorder, started);
    }
}

/// A command that was enqueued at `started`.
pub(crate) fn command(
    queue: &QueueCore,
    label: Label<'_>,
    command: &Arc<Command>,
    started: Option<Instant>,
) {
    record(started, |recorder, started| recorder.command(queue, label, command, started));
}

/// Part of a queue's work that the host did, from `started` until now.
pub(crate) fn host_span(queue: &QueueCore, label: Label<'_>, started: Option<Instant>) {
    record(started, |recorder, started| recorder.host_span(queue, label, started));
}

/// A build that lasted from `started` until now.
pub(crate) fn build(name: impl FnOnce() -> String, started: Option<Instant>) {
    record(started, |recorder, started| recorder.build(name(), started));
}

/// Writes what has ended. Every wait calls it, since Windows and a killed process run no exit handler.
pub(crate) fn save() {
    record(now(), |recorder, _| recorder.save());
}
