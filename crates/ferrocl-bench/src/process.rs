//! Contenders in other processes: peers in other languages, and anyone's first call.
//!
//! A request is a line `OPERATION NUMBER RUNS`. The answer is a line with the seconds of each run,
//! or `error MESSAGE`. Zero runs asks for one untimed run whose result is checked, or whose digest
//! is the answer.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::Result;
use crate::data::check;
use crate::measure::{Contender, Entry};

pub struct Server {
    child: Child,
    answers: RefCell<BufReader<ChildStdout>>,
}

impl Server {
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = RefCell::new(BufReader::new(child.stdout.take().expect("it is piped")));
        Ok(Self { child, answers })
    }

    fn ask(&self, operation: &str, number: usize, runs: usize) -> Result<Vec<f64>> {
        let mut requests = self.child.stdin.as_ref().expect("it is piped");
        requests.write_all(format!("{operation} {number} {runs}\n").as_bytes())?;
        let mut answer = String::new();
        if self.answers.borrow_mut().read_line(&mut answer)? == 0 {
            return Err("its process ended".into());
        }
        if let Some((_, message)) = answer.split_once("error ") {
            return Err(message.trim().into());
        }
        let times = answer.split_whitespace().map(|time| Ok(time.parse()?));
        let times = times.collect::<Result<Vec<f64>>>()?;
        if times.len() == runs || runs == 0 {
            Ok(times)
        } else {
            Err(format!("it answered {answer:?}").into())
        }
    }

    /// The seconds of one run, after which the result is checked.
    pub fn first_call(&self, operation: &str, number: usize) -> Result<f64> {
        let seconds = self.ask(operation, number, 1)?[0];
        self.ask(operation, number, 0).map(|_| seconds)
    }

    pub fn entry<'a>(&'a self, operation: &'a str, number: usize) -> Entry<'a> {
        Some(Box::new(Request { server: self, operation, number, digest: None }))
    }

    /// A contender whose result must have this digest, of at most 53 bits.
    pub fn entry_with_digest<'a>(
        &'a self,
        operation: &'a str,
        number: usize,
        digest: u64,
    ) -> Entry<'a> {
        Some(Box::new(Request { server: self, operation, number, digest: Some(digest as f64) }))
    }
}

impl Drop for Server {
    /// Closing its input ends it, after it has finished writing to its caches.
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}

struct Request<'a> {
    server: &'a Server,
    operation: &'a str,
    number: usize,
    digest: Option<f64>,
}

impl Contender for Request<'_> {
    fn time(&mut self, runs: usize) -> Result<Vec<f64>> {
        self.server.ask(self.operation, self.number, runs)
    }

    fn verify(&mut self) -> Result {
        check(self.time(0)?.first().copied() == self.digest)
    }
}

/// A contender that times the first `operation` of a new process, each time with a new `number()`.
pub fn first_call<'a>(
    command: Command,
    operation: &'a str,
    number: impl FnMut() -> usize + 'a,
) -> Entry<'a> {
    Some(Box::new(FirstCall { command, operation, number }))
}

struct FirstCall<'a, F> {
    command: Command,
    operation: &'a str,
    number: F,
}

impl<F: FnMut() -> usize> Contender for FirstCall<'_, F> {
    fn time(&mut self, runs: usize) -> Result<Vec<f64>> {
        let run = |_| Server::start(&mut self.command)?.first_call(self.operation, (self.number)());
        (0..runs).map(run).collect()
    }

    /// Each process has checked its own result.
    fn verify(&mut self) -> Result {
        Ok(())
    }

    fn longest_burst(&self) -> usize {
        1
    }
}
