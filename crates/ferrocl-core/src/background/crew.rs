//! A few parked threads that share the copying of large transfers.

#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, OnceLock};

use crate::sync::{Mutex, unpoisoned};

/// Beyond this, more threads only contend for memory bandwidth.
const MOST_THREADS: usize = 16;

struct Job {
    /// Borrowed from `run`'s caller, and called only while `helpers` counts the call.
    work: &'static (dyn Fn() + Sync),
    helpers: Mutex<usize>,
    left: Condvar,
}

struct Crew {
    /// One entry for each helper that a job still wants.
    wanted: VecDeque<Arc<Job>>,
    threads: usize,
}

static CREW: Mutex<Crew> = Mutex::new(Crew { wanted: VecDeque::new(), threads: 0 });
static WORK: Condvar = Condvar::new();

/// How many threads can usefully copy at once, the caller's included.
pub(crate) fn size() -> usize {
    static SIZE: OnceLock<usize> = OnceLock::new();
    *SIZE.get_or_init(|| {
        std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS)
    })
}

/// Calls `work` here and on up to `threads - 1` other threads, and returns when all calls have.
/// Each call must take from a shared supply until it is empty, since helpers may never come.
pub(crate) fn run(threads: usize, work: &(dyn Fn() + Sync)) {
    lead(threads, work, work);
}

/// As [`run`], where the calling thread's share is `own`.
pub(crate) fn lead(threads: usize, work: &(dyn Fn() + Sync), own: impl FnOnce()) {
    let helpers = threads.min(size()).saturating_sub(1);
    // SAFETY: `Dismiss` outlasts every use of the reference, also when `work` panics.
    let lent =
        unsafe { std::mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(work) };
    let job = Dismiss(Arc::new(Job { work: lent, helpers: Mutex::new(0), left: Condvar::new() }));
    let mut crew = CREW.lock();
    crew.wanted.extend(std::iter::repeat_n(&job.0, helpers).cloned());
    while crew.threads < helpers && super::spawn("copy", Box::new(serve)).is_ok() {
        crew.threads += 1;
    }
    drop(crew);
    WORK.notify_all();
    own();
}

/// Withdraws a job's unanswered calls for help, and waits for the helpers that came.
struct Dismiss(Arc<Job>);

impl Drop for Dismiss {
    fn drop(&mut self) {
        CREW.lock().wanted.retain(|job| !Arc::ptr_eq(job, &self.0));
        drop(unpoisoned(self.0.left.wait_while(self.0.helpers.lock(), |helpers| *helpers > 0)));
    }
}

fn serve() {
    loop {
        let mut crew = unpoisoned(WORK.wait_while(CREW.lock(), |crew| crew.wanted.is_empty()));
        let Some(job) = crew.wanted.pop_front() else { continue };
        *job.helpers.lock() += 1;
        drop(crew);
        let _ = crate::callback::catching(job.work);
        *job.helpers.lock() -= 1;
        job.left.notify_one();
    }
}
