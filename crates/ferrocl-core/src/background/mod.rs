//! The library's own threads, and getting them and the driver out of the way before exit.

pub(crate) mod crew;
mod exit;
pub(crate) mod watch;
mod worker;

pub(crate) use exit::{guard_exit, guard_thread, outside_teardown, unless_exiting};
pub(crate) use worker::Worker;

/// Work for another thread. It is boxed, so that the code which runs it is compiled once.
pub(crate) type Job = Box<dyn FnOnce() + Send>;

/// Starts a detached thread named after its job.
pub(crate) fn spawn(job: &str, body: Job) -> std::io::Result<()> {
    std::thread::Builder::new().name(format!("ferrocl {job}")).spawn(body).map(drop)
}
