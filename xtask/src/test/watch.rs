//! Runs a process under a time limit and keeps its standard error.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::Result;

pub struct Outcome {
    pub failure: Option<String>,
    pub errors: Vec<String>,
}

pub fn watch(command: &mut Command, limit: Duration) -> Result<Outcome> {
    let deadline = Instant::now() + limit;
    let mut child = command.stdin(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let stderr = BufReader::new(child.stderr.take().expect("standard error is piped"));
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        let mut lines = stderr.split(b'\n').map_while(|line| line.ok());
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });

    let mut errors = Vec::new();
    let failure = loop {
        let Some(left) = deadline.checked_duration_since(Instant::now()) else {
            child.kill()?;
            child.wait()?;
            break Some(format!("still running after {limit:?}"));
        };
        match lines.recv_timeout(left) {
            Ok(line) => errors.push(line),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                let status = child.wait()?;
                break (!status.success()).then(|| status.to_string());
            }
        }
    };
    Ok(Outcome { failure, errors })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_hang_is_a_failure() {
        let outcome = watch(Command::new("sleep").arg("600"), Duration::from_millis(20)).unwrap();
        assert_eq!(outcome.failure.as_deref(), Some("still running after 20ms"));
    }

    #[test]
    fn status_and_standard_error_are_kept() {
        let mut shell = Command::new("sh");
        shell.args(["-c", "echo why >&2; exit 3"]);
        let outcome = watch(&mut shell, Duration::from_secs(600)).unwrap();
        assert_eq!(outcome.failure.as_deref(), Some("exit status: 3"));
        assert_eq!(outcome.errors, ["why"]);
    }
}
