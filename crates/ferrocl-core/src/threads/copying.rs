//! A few parked threads that share the copying of large transfers.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Parts, poll_until};

/// Beyond this, more threads only contend for memory bandwidth.
const MOST_THREADS: usize = 12;
/// Waking a thread takes microseconds, so each thread wakes only a few, which wake the rest.
const WAKES_EACH: usize = 3;
/// Transfers tend to come in runs, and a parked thread takes about this long to start again.
const LINGER: Duration = Duration::from_micros(100);

/// After helpers have stayed away, work is not shared for this many times as long as that work took.
const BACK_OFF: u32 = 32;

pub(crate) static HELPERS: Helpers = Helpers::new();

/// How many threads can usefully copy at once, the caller's included.
pub(crate) fn threads() -> usize {
    static THREADS: OnceLock<usize> = OnceLock::new();
    *THREADS.get_or_init(|| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        // The driver has threads of its own.
        (cores - cores / 8).min(MOST_THREADS)
    })
}

/// Calls `work` with each number below `count`, on as many threads as come to help.
pub(crate) fn for_each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    HELPERS.share(usize::MAX, count, count, work, |parts| while parts.run_one() {});
}

/// Starts the helpers ahead of their first work.
pub(crate) fn start() {
    (1..threads()).for_each(|_| HELPERS.start_another());
}

pub(crate) struct Helpers {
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
    /// Whether the helpers did little of the latest work.
    were_absent: bool,
    busy_until: Option<Instant>,
}

impl Helpers {
    pub const fn new() -> Self {
        let state = State {
            requests: VecDeque::new(),
            parked: Vec::new(),
            looking: 0,
            started: 0,
            were_absent: false,
            busy_until: None,
        };
        Self { state: Mutex::new(state), requested: AtomicUsize::new(0) }
    }

    /// Whether sharing work is likely to pay: there are cores for helpers, and they have lately come.
    pub fn are_free(&self) -> bool {
        threads() > 1 && self.state.lock().busy_until.is_none_or(|until| Instant::now() >= until)
    }

    /// Offers the numbers below `count` to the helpers while `own` runs. The first `available` can be
    /// taken at once. On return, no call of `work` is running, and none will start.
    pub fn share<T>(
        &'static self,
        most_threads: usize,
        count: usize,
        available: usize,
        work: &(dyn Fn(usize) + Sync),
        own: impl FnOnce(&Parts) -> T,
    ) -> T {
        let (start, wanted) =
            (Instant::now(), threads().min(most_threads).min(count).saturating_sub(1));
        let (value, parts) = Parts::lend(count, available, work, |parts| {
            self.ask(parts, wanted);
            (own(parts), parts.clone())
        });
        self.change(|state| {
            state.requests.retain(|request| !Arc::ptr_eq(request, &parts));
            // Once can be chance, such as threads that were only just started.
            let were_absent = wanted > 0 && parts.helped() < count / 4;
            if std::mem::replace(&mut state.were_absent, were_absent) && were_absent {
                state.busy_until = Some(Instant::now() + start.elapsed() * BACK_OFF);
            }
        });
        value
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

    fn wake_some(&'static self) {
        for _ in 0..WAKES_EACH {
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
        loop {
            poll_until(Some(LINGER), || self.requested.load(Ordering::Relaxed) > 0);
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
