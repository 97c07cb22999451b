//! The library's own threads, and getting them and the driver out of the way before exit.

pub(crate) mod crew;
mod exit;
pub(crate) mod watch;

pub(crate) use exit::{guard_exit, guard_thread, outside_teardown, unless_exiting};

/// Starts a detached thread named after its job.
pub(crate) fn spawn(job: &str, body: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    std::thread::Builder::new().name(format!("ferrocl {job}")).spawn(body).map(drop)
}
