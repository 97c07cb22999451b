//! A thread that runs jobs in the order that they came.

use std::collections::VecDeque;
use std::sync::Condvar;

use super::Job;
use crate::sync::{Mutex, unpoisoned};

/// Its thread starts with the first job, and never ends.
pub(crate) struct Worker {
    name: &'static str,
    /// None until the thread has started.
    jobs: Mutex<Option<VecDeque<Job>>>,
    has_work: Condvar,
}

impl Worker {
    pub const fn new(name: &'static str) -> Self {
        Self { name, jobs: Mutex::new(None), has_work: Condvar::new() }
    }

    pub fn run(&'static self, job: Job) {
        let mut jobs = self.jobs.lock();
        if jobs.is_none() && super::spawn(self.name, Box::new(|| self.serve())).is_err() {
            // With no thread to run it on, even dropping it here could call into the driver.
            return std::mem::forget(job);
        }
        jobs.get_or_insert_default().push_back(job);
        self.has_work.notify_one();
    }

    fn serve(&self) {
        super::guard_thread();
        let mut jobs = self.jobs.lock();
        loop {
            jobs = match jobs.as_mut().and_then(VecDeque::pop_front) {
                None => unpoisoned(self.has_work.wait(jobs)),
                Some(job) => {
                    drop(jobs);
                    super::unless_exiting(job);
                    self.jobs.lock()
                }
            };
        }
    }
}
