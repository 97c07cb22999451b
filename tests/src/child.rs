//! Runs part of a test in a process of its own, by starting the test binary again.
//!
//! The child runs the same test from its start and counts the calls made here until it meets the
//! one that started it. It runs that call's closure and exits. So whatever precedes a call runs
//! in the child too: pass paths through the environment, and guard checks with [`is_parent`].

use std::cell::RefCell;
use std::collections::VecDeque;
use std::env;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{self, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::{PATIENCE, test_name};

/// The calls that lead to the child's closure, one index for each generation.
const ROUTE: &str = "FERROCL_TEST_ROUTE";
const ARRIVED: &str = "(in the child process)";

struct Route {
    taken: Vec<usize>,
    ahead: VecDeque<usize>,
    calls: usize,
}

thread_local! {
    static POSITION: RefCell<Route> = {
        let route = env::var(ROUTE).unwrap_or_default();
        let ahead = route.split_whitespace().map(|index| index.parse().unwrap()).collect();
        RefCell::new(Route { taken: Vec::new(), ahead, calls: 0 })
    };
}

/// False in a child that is on the way to its closure.
pub fn is_parent() -> bool {
    POSITION.with_borrow(|route| route.ahead.is_empty())
}

/// Runs `body` in a new process with the variables `env`, and fails if that does.
///
/// Use it for process-wide state: defaults, environment variables, the first call, the exit.
#[track_caller]
pub fn in_child(env: &[(&str, &str)], body: impl FnOnce()) {
    if let Some(child) = start_child(env, body) {
        child.wait().assert_success();
    }
}

/// Starts `body` in a new process, for tests that kill it, race it or expect a failure.
///
/// Gives `None` in a child that is on the way to a later call.
pub fn start_child(env: &[(&str, &str)], body: impl FnOnce()) -> Option<Child> {
    let (index, wanted) = POSITION.with_borrow_mut(|route| {
        route.calls += 1;
        (route.calls - 1, route.ahead.front().copied())
    });
    match wanted {
        None => Some(Child::start(index, env)),
        Some(wanted) if wanted == index => {
            POSITION.with_borrow_mut(|route| {
                route.taken.extend(route.ahead.pop_front());
                route.calls = 0;
            });
            if is_parent() {
                println!("{ARRIVED}");
            }
            body();
            process::exit(0)
        }
        Some(_) => None,
    }
}

/// A running child. Dropping it kills it.
pub struct Child {
    process: process::Child,
    stdout: std::fs::File,
    stderr: std::fs::File,
}

/// How a [`Child`] ended.
#[derive(Debug)]
pub struct Outcome {
    /// `None` if it was killed for not ending in time.
    pub status: Option<ExitStatus>,
    /// What it printed.
    pub stdout: String,
    /// What it, or the driver, complained of.
    pub stderr: String,
}

impl Child {
    fn start(index: usize, env: &[(&str, &str)]) -> Self {
        let test = test_name();
        let route = POSITION.with_borrow(|route| [&route.taken[..], &[index]].concat());
        let route = route.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
        let (stdout, stderr) = (tempfile::tempfile().unwrap(), tempfile::tempfile().unwrap());
        let mut command = Command::new(env::current_exe().unwrap());
        command.args([&test, "--exact", "--include-ignored", "--nocapture", "--quiet"]);
        // Processes that fill one PoCL cache at the same time can read each other's half files.
        if let Some(cache) = env::var_os("POCL_CACHE_DIR") {
            command.env("POCL_CACHE_DIR", PathBuf::from(cache).join(test.replace("::", "-")));
        }
        command.env(ROUTE, route).envs(env.iter().copied()).stdin(Stdio::null());
        command.stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
        Self { process: command.spawn().expect("cannot start the test binary"), stdout, stderr }
    }

    /// Waits for the child, and kills it if it hangs.
    pub fn wait(self) -> Outcome {
        self.wait_at_most(PATIENCE)
    }

    /// Waits for the child, and kills it after `limit`.
    pub fn wait_at_most(mut self, limit: Duration) -> Outcome {
        let start = Instant::now();
        let status = loop {
            match self.process.try_wait().unwrap() {
                None if start.elapsed() < limit => thread::sleep(Duration::from_millis(2)),
                status => break status,
            }
        };
        let [stdout, stderr] = [&self.stdout, &self.stderr].map(|mut file| {
            let mut bytes = Vec::new();
            file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
            String::from_utf8_lossy(&bytes).into_owned()
        });
        Outcome { status, stdout, stderr }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Outcome {
    /// The exit code; `None` after a signal or a hang.
    pub fn code(&self) -> Option<i32> {
        self.status?.code()
    }

    /// Whether the child got as far as its closure.
    pub fn reached_its_closure(&self) -> bool {
        self.stdout.contains(ARRIVED)
    }

    /// Fails, with the child's output, unless its closure ran and it exited with 0.
    #[track_caller]
    pub fn assert_success(&self) {
        let Self { status, stdout, stderr } = self;
        let ending = status.map_or("it hung".into(), |status| status.to_string());
        assert!(self.code() == Some(0), "the child process failed: {ending}\n{stdout}\n{stderr}");
        assert!(self.reached_its_closure(), "the child process missed its closure\n{stdout}");
        pass_on(stderr);
    }
}

/// Prints another process's standard error: skips and drivers' reports must reach whoever runs the
/// suite.
pub fn pass_on(stderr: &str) {
    _ = io::stderr().write_all(stderr.as_bytes());
}
