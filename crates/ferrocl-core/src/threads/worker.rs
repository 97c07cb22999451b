//! A thread that runs tasks in the order that they came.

use std::sync::mpsc::{Sender, channel};

use parking_lot::Mutex;

use super::{Task, exit};

/// Its thread starts with the first task, and never ends.
pub(crate) struct Worker {
    name: &'static str,
    tasks: Mutex<Option<Sender<Task>>>,
}

impl Worker {
    pub const fn new(name: &'static str) -> Self {
        Self { name, tasks: Mutex::new(None) }
    }

    /// Starts the thread, if it is not running yet.
    pub fn start(&self) -> std::io::Result<Sender<Task>> {
        let mut tasks = self.tasks.lock();
        if let Some(sender) = &*tasks {
            return Ok(sender.clone());
        }
        let (sender, receiver) = channel::<Task>();
        super::spawn(self.name, move || {
            exit::guard_thread();
            receiver.into_iter().for_each(exit::unless_exiting);
        })?;
        Ok(tasks.insert(sender).clone())
    }

    pub fn run(&self, task: impl FnOnce() + Send + 'static) {
        match self.start() {
            Ok(sender) => drop(sender.send(Box::new(task))),
            // The caller may be inside the driver, and dropping the task could call into it.
            Err(_) => std::mem::forget(task),
        }
    }
}
