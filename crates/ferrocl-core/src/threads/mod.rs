//! The library's own threads, and getting them and the driver out of the way before exit.

pub(crate) mod callback;
pub(crate) mod copying;
pub(crate) mod exit;
mod parts;
mod poll;
mod worker;

pub(crate) use parts::Parts;
pub(crate) use poll::{poll_until, spin_until};
pub(crate) use worker::Worker;

/// Work for another thread.
pub(crate) type Task = Box<dyn FnOnce() + Send>;

/// Starts a detached thread, which debuggers show as "ferrocl `name`".
pub(crate) fn spawn(name: &str, body: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    std::thread::Builder::new().name(format!("ferrocl {name}")).spawn(body).map(drop)
}
