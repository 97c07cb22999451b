//! Core's `threads`, without what lasts for a whole process.

#[path = "../../../crates/ferrocl-core/src/threads/copying.rs"]
pub mod copying;
#[path = "../../../crates/ferrocl-core/src/threads/parts.rs"]
mod parts;
#[path = "../../../crates/ferrocl-core/src/threads/poll.rs"]
mod poll;

pub(crate) use parts::Parts;
pub(crate) use poll::{poll_until, spin_until};

pub type Task = Box<dyn FnOnce() + Send>;

/// As a detached task, since shuttle takes a thread that stays parked for a deadlock.
pub fn spawn(_name: &str, body: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    drop(shuttle::future::spawn(async { body() }));
    Ok(())
}

pub struct Worker(&'static str);

impl Worker {
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    pub fn run(&self, task: impl FnOnce() + Send + 'static) {
        spawn(self.0, task).unwrap();
    }
}

pub mod callback {
    pub fn catching<T>(body: impl FnOnce() -> T) -> Result<T, String> {
        Ok(body())
    }
}

pub mod exit {
    pub fn guard_thread() {}
    pub fn guard_process() {}
    pub fn is_forked_child() -> bool {
        false
    }
}
