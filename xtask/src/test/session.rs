//! The tests' run on one driver.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use super::executables::{Executable, Kind};
use super::watch::watch;
use super::{mpi, oclgrind};
use crate::drivers::{Driver, Selection};
use crate::shell::{Run, cargo, fresh_folder, heading, target_dir};
use crate::{Result, compilers};

/// Packages, test targets and suite modules that one driver is enough for.
const DRIVER_INDEPENDENT: [&str; 7] =
    ["bench", "constants", "derive", "compile_fail", "faults", "fuzz", "interleavings"];

/// How the harness begins the lines that must be seen although the test passes.
const NOTICES: [&str; 2] = ["skipped: ", "known bug: "];

/// How the strict driver begins a report. A test may have ignored the error that went with it.
const STRICT_REPORT: &str = "undefined behaviour: ";

const TIME_LIMIT: Duration = Duration::from_secs(10 * 60);
const MOST_ERROR_LINES: usize = 200;
const LOG: &str = "output.log";

pub struct Session {
    name: &'static str,
    environment: Selection,
    filter: Option<String>,
    scratch: PathBuf,
    failures: Vec<String>,
    notices: [usize; NOTICES.len()],
    elapsed: Duration,
    /// How many tests and examples have been run, apart from doc tests.
    count: usize,
    /// Where its output waits while it runs beside other sessions.
    log: Option<File>,
}

impl Session {
    pub fn new(
        name: &'static str,
        mut environment: Selection,
        filter: Option<&str>,
    ) -> Result<Self> {
        let folders = target_dir()?.join("xtask");
        let scratch = fresh_folder(folders.join(name).join("scratch"))?;
        let compiler = if name == Driver::Strict.name() { Driver::Pocl3.name() } else { name };
        // Our cache starts empty, as it is under test. PoCL's is kept, since it saves minutes.
        environment.push(("FERROCL_CACHE", scratch.join("cache").into()));
        environment.push(("POCL_CACHE_DIR", folders.join(compiler).join("pocl-cache").into()));
        environment.push(("FERROCL_TEST_SOURCES", compilers::sources_folder()?.into()));
        let filter = filter.map(str::to_owned);
        let (failures, notices, elapsed) = Default::default();
        Ok(Self {
            name,
            environment,
            filter,
            scratch,
            failures,
            notices,
            elapsed,
            count: 0,
            log: None,
        })
    }

    pub fn is_strict(&self) -> bool {
        self.name == Driver::Strict.name()
    }

    /// Oclgrind serves one thread at a time, so it leaves a core idle.
    pub fn is_serial(&self) -> bool {
        self.name == Driver::Oclgrind.name()
    }

    /// Holds its output back until [`show_output`](Self::show_output).
    pub fn hold_output(&mut self) -> Result {
        self.log = Some(File::create(self.scratch.join(LOG))?);
        Ok(())
    }

    pub fn show_output(&mut self) -> Result {
        self.log = None;
        Ok(io::stdout().write_all(&fs::read(self.scratch.join(LOG))?)?)
    }

    fn say(&self, line: &str) -> io::Result<()> {
        match self.log.as_ref() {
            Some(mut log) => writeln!(log, "{line}"),
            None => writeln!(io::stderr(), "{line}"),
        }
    }

    pub fn run_all<'a>(&mut self, all: impl IntoIterator<Item = &'a Executable>) -> Result {
        self.run_without(all, &[])
    }

    pub fn run_driver_tests<'a>(
        &mut self,
        all: impl IntoIterator<Item = &'a Executable>,
    ) -> Result {
        let integration =
            all.into_iter().filter(|executable| executable.kind == Kind::IntegrationTests);
        self.run_without(integration, &DRIVER_INDEPENDENT)
    }

    pub fn run_without<'a>(
        &mut self,
        all: impl IntoIterator<Item = &'a Executable>,
        topics: &[&str],
    ) -> Result {
        for executable in all {
            if executable.kind == Kind::Example {
                self.run_example(executable)?;
            } else if !topics.iter().any(|topic| executable.is_about(topic)) {
                self.run_tests(executable, topics)?;
            }
        }
        Ok(())
    }

    pub fn run_doc_tests(&mut self, packages: &[&str]) -> Result {
        let mut cargo = cargo();
        cargo.args(["test", "--quiet", "--doc", "--no-fail-fast"]).args(packages);
        cargo.args(&self.filter);
        self.run("doc tests", &mut cargo)
    }

    fn run_example(&mut self, example: &Executable) -> Result {
        if self.filter.as_ref().is_some_and(|filter| !example.name.contains(filter)) {
            return Ok(());
        }
        let command = match example.name.as_str() {
            mpi::EXAMPLE => mpi::two_ranks_of(&example.path),
            _ => Some(Command::new(&example.path)),
        };
        let Some(mut command) = command else {
            self.notices[0] += 1;
            eprintln!("{}example {}: needs a network namespace", NOTICES[0], example.name);
            return Ok(());
        };
        self.count += 1;
        self.run(&format!("example {}", example.name), command.current_dir(&self.scratch))
    }

    fn run_tests(&mut self, tests: &Executable, skipped_topics: &[&str]) -> Result {
        let command = || {
            let mut command = Command::new(&tests.path);
            command.current_dir(&tests.package_folder);
            command.env("CARGO_MANIFEST_DIR", &tests.package_folder);
            command
        };
        let mut list = command();
        let list = list.args(["--list", "--format=terse"]).args(&self.filter);
        let listed = list.envs(self.environment.clone()).text()?;
        let in_module = |test: &str, topic: &str| test.split("::").next() == Some(topic);
        let (strict, plain): (Vec<&str>, Vec<&str>) = listed
            .lines()
            .filter_map(|line| line.strip_suffix(": test"))
            .filter(|test| !skipped_topics.iter().any(|topic| in_module(test, topic)))
            .partition(|test| {
                let is_about = |topic| tests.is_about(topic) || in_module(test, topic);
                self.name == Driver::Oclgrind.name()
                    && oclgrind::STRICT_TOPICS.into_iter().any(is_about)
                    && !oclgrind::NEVER_STRICT.contains(test)
            });

        let label = format!("{} {}", tests.package(), tests.name);
        for (names, checks) in [(plain, &[][..]), (strict, &oclgrind::STRICT[..])] {
            self.count += names.len();
            if !names.is_empty() {
                let mut run = command();
                run.args(["--quiet", "--exact"]).args(names).envs(checks.iter().copied());
                self.run(&label, &mut run)?;
            }
        }
        Ok(())
    }

    fn run(&mut self, label: &str, command: &mut Command) -> Result {
        self.say(&format!("\n== {}: {label}", self.name))?;
        if let Some(log) = &self.log {
            command.stdout(log.try_clone()?);
        }
        let start = Instant::now();
        let outcome = watch(command.envs(self.environment.clone()), TIME_LIMIT)?;
        self.elapsed += start.elapsed();

        let mut others = Vec::new();
        for line in &outcome.errors {
            match NOTICES.iter().position(|notice| line.starts_with(notice)) {
                Some(index) => {
                    self.notices[index] += 1;
                    self.say(line)?;
                }
                None => others.push(line),
            }
        }
        let is_report =
            |line: &str| oclgrind::reports_a_fault(line) || line.starts_with(STRICT_REPORT);
        let fault = others.iter().position(|line| is_report(line));
        let first_shown = match fault {
            Some(line) => line.saturating_sub(1),
            None => others.len().saturating_sub(MOST_ERROR_LINES),
        };
        let fault = fault.map(|line| format!("the driver found a fault: {}", others[line].trim()));
        if let Some(cause) = fault.or(outcome.failure) {
            others[first_shown..]
                .iter()
                .take(MOST_ERROR_LINES)
                .try_for_each(|line| self.say(line))?;
            self.failures.push(format!("{}: {label}: {cause}", self.name));
        }
        Ok(())
    }
}

/// Prints a line a driver, and fails if anything did.
pub fn summarise(sessions: &[Session]) -> Result {
    heading("summary");
    for Session { name, failures, notices: [skipped, known], elapsed, count, .. } in sessions {
        let verdict = if failures.is_empty() { "passed" } else { "FAILED" };
        let seconds = elapsed.as_secs();
        eprintln!(
            "{name:9} {verdict} in {seconds:3} s; {count} tests, {skipped} skipped, {known} known bugs"
        );
    }
    let failures: Vec<&str> =
        sessions.iter().flat_map(|session| &session.failures).map(String::as_str).collect();
    if sessions.iter().all(|session| session.count == 0) && failures.is_empty() {
        return Err(
            "the filter matches no test or example; for a doc test, use `cargo test --doc`".into(),
        );
    }
    if failures.is_empty() {
        return Ok(());
    }
    Err(format!("these failed:\n  {}", failures.join("\n  ")).into())
}
