//! A few parked threads that share the copying of large transfers.
//!
//! The work is cut into small numbered parts. Its owner takes parts too, and waits only for those
//! that were taken, so a helper that comes late, or never, costs nothing.

#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::poll_until;

/// Beyond this, more threads only contend for memory bandwidth.
const MOST_THREADS: usize = 12;
/// Waking a thread takes microseconds, so each thread wakes only a few, which wake the rest.
const WAKES_EACH: usize = 3;
/// Transfers tend to come in runs, and a parked thread takes about this long to start again.
const LINGER: Duration = Duration::from_micros(100);
/// A thread that runs finishes its part within this time.
const LONGEST_SPIN: Duration = Duration::from_micros(50);

static HELPERS: Helpers = Helpers::new();

pub(crate) fn tune(name: &str, default: usize) -> usize {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}

/// How many threads can usefully copy at once, the caller's included.
pub(crate) fn threads() -> usize {
    static THREADS: OnceLock<usize> = OnceLock::new();
    *THREADS.get_or_init(|| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        // The driver has threads of its own.
        (cores - cores / 8).min(tune("T_THREADS", MOST_THREADS))
    })
}

/// Calls `work` with each number below `count`, on as many threads as come to help.
pub(crate) fn for_each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    share(count, count, work, |parts| while parts.run_one() {});
}

/// Offers the numbers below `count` to the helpers while `own` runs. The first `available` can be
/// taken at once. On return, no call of `work` is running, and none will start.
pub(crate) fn share<T>(
    count: usize,
    available: usize,
    work: &(dyn Fn(usize) + Sync),
    own: impl FnOnce(&Parts) -> T,
) -> T {
    Parts::lend(count, available, work, |parts| {
        HELPERS.ask(parts, threads().min(count).saturating_sub(1));
        let value = own(parts);
        HELPERS.withdraw(parts);
        value
    })
}

/// Starts the helpers ahead of their first work.
pub(crate) fn start() {
    (1..threads()).for_each(|_| HELPERS.start_another());
}

/// Waits for a part that another thread has taken.
pub(crate) fn wait_until(mut is_done: impl FnMut() -> bool) {
    // Yielding at once would give the core away for milliseconds on a busy host.
    let start = Instant::now();
    while !is_done() {
        if start.elapsed() > LONGEST_SPIN {
            poll_until(None, is_done);
            return;
        }
        std::hint::spin_loop();
    }
}

/// Numbered parts of one piece of work, which are taken in order.
pub(crate) struct Parts {
    /// Borrowed for as long as a part can be taken or is running.
    work: *const (dyn Fn(usize) + Sync),
    count: usize,
    available: AtomicUsize,
    next: AtomicUsize,
    finished: AtomicUsize,
}

// SAFETY: the pointer is to a `Sync` closure, and is followed only while that is borrowed.
unsafe impl Send for Parts {}
// SAFETY: as above.
unsafe impl Sync for Parts {}

/// Runs its closure when dropped, so also on a panic.
struct Finally<F: FnMut()>(F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        self.0();
    }
}

impl Parts {
    /// The parts can be taken, through any clone, only while `body` runs.
    pub fn lend<T>(
        count: usize,
        available: usize,
        work: &(dyn Fn(usize) + Sync),
        body: impl FnOnce(&Arc<Self>) -> T,
    ) -> T {
        type Work<'a> = *const (dyn Fn(usize) + Sync + 'a);
        // SAFETY: only the lifetime changes, and `_close` outlasts every use of the pointer.
        let work = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
        let (available, next, finished) = (available.min(count).into(), 0.into(), 0.into());
        let parts = Arc::new(Self { work, count, available, next, finished });
        let _close = Finally(|| {
            let taken = parts.next.swap(count, Ordering::Relaxed);
            wait_until(|| parts.finished.load(Ordering::Acquire) == taken);
        });
        body(&parts)
    }

    /// Lets the numbers below `available` be taken.
    pub fn release(&self, available: usize) {
        self.available.store(available.min(self.count), Ordering::Release);
    }

    /// Whether a part can be taken now.
    pub fn has_one(&self) -> bool {
        self.next.load(Ordering::Relaxed) < self.available.load(Ordering::Relaxed)
    }

    /// Runs one part, if there is one to take now.
    pub fn run_one(&self) -> bool {
        let available = self.available.load(Ordering::Acquire);
        let take = |next: usize| (next < available).then_some(next + 1);
        let Ok(number) = self.next.try_update(Ordering::Relaxed, Ordering::Relaxed, take) else {
            return false;
        };
        let _count = Finally(|| _ = self.finished.fetch_add(1, Ordering::Release));
        // SAFETY: `lend` does not return until this part is counted as finished.
        unsafe { (*self.work)(number) };
        true
    }

    /// Runs parts until none is left.
    pub fn help(&self) {
        let is_over = || self.next.load(Ordering::Relaxed) == self.count;
        while !is_over() {
            if self.run_one() {
                // On a busy host, give way here rather than be preempted in the middle of a part.
                thread::yield_now();
            } else {
                poll_until(None, || self.has_one() || is_over());
            }
        }
    }
}

struct Helpers {
    state: Mutex<State>,
    /// The length of `State::requests`, for those who poll it.
    requested: AtomicUsize,
}

struct State {
    /// One entry for each helper that is still wanted.
    requests: VecDeque<Arc<Parts>>,
    parked: Vec<Thread>,
    /// Threads that are awake and have no request yet.
    looking: usize,
    started: usize,
}

impl Helpers {
    const fn new() -> Self {
        let state = State { requests: VecDeque::new(), parked: Vec::new(), looking: 0, started: 0 };
        Self { state: Mutex::new(state), requested: AtomicUsize::new(0) }
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let value = change(&mut state);
        self.requested.store(state.requests.len(), Ordering::Relaxed);
        value
    }

    fn ask(&'static self, parts: &Arc<Parts>, helpers: usize) {
        self.change(|state| state.requests.extend(std::iter::repeat_n(parts, helpers).cloned()));
        self.wake_some();
    }

    fn withdraw(&self, parts: &Arc<Parts>) {
        self.change(|state| state.requests.retain(|request| !Arc::ptr_eq(request, parts)));
    }

    fn wake_some(&'static self) {
        static W: OnceLock<usize> = OnceLock::new();
        for _ in 0..*W.get_or_init(|| tune("T_WAKES", WAKES_EACH)) {
            let mut state = self.state.lock();
            if state.requests.len() <= state.looking {
                return;
            }
            let parked = state.parked.pop();
            state.looking += usize::from(parked.is_some());
            drop(state);
            parked.map_or_else(|| self.start_another(), |thread| thread.unpark());
        }
    }

    fn start_another(&'static self) {
        let has_room = self.change(|state| {
            let has_room = state.started + 1 < threads();
            state.started += usize::from(has_room);
            state.looking += usize::from(has_room);
            has_room
        });
        if has_room && super::spawn("copy", || self.serve()).is_err() {
            self.change(|state| state.looking -= 1);
        }
    }

    fn serve(&'static self) {
        let me = thread::current();
        let linger = Duration::from_micros(tune("T_LINGER", LINGER.as_micros() as usize) as u64);
        loop {
            poll_until(Some(linger), || self.requested.load(Ordering::Relaxed) > 0);
            let request = self.change(|state| {
                state.looking -= 1;
                let request = state.requests.pop_front();
                state.parked.extend(request.is_none().then(|| me.clone()));
                request
            });
            if let Some(parts) = request {
                self.wake_some();
                parts.help();
                self.change(|state| state.looking += 1);
                continue;
            }
            while self.state.lock().parked.iter().any(|thread| thread.id() == me.id()) {
                thread::park();
            }
        }
    }
}
