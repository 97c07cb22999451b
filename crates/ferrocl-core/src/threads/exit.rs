//! A clean exit with work pending.
//!
//! `exit` runs the static destructors of the driver and its compiler while the driver's threads may
//! still be using them. So an `atexit` handler waits for the work first. Handlers run last-in
//! first-out, and a compiler registers more whenever it runs, so ours is registered again by a
//! thread-local destructor: `exit` runs those of its thread before any handler. The handler does not
//! call the driver itself, whose own thread-local state may be gone by then.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::callback::catching;

/// A kernel that never ends must not keep the process from ending.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// Nor must a callback that never returns.
const LONGEST_WAIT_FOR_TASKS: Duration = Duration::from_secs(2);

/// What the library's own threads are doing.
struct Tasks {
    may_start: bool,
    running: usize,
}

static TASKS: Mutex<Tasks> = Mutex::new(Tasks { may_start: true, running: 0 });
static TASK_ENDED: Condvar = Condvar::new();
static HOOKS: Mutex<Vec<Hook>> = Mutex::new(Vec::new());
/// The process that has the library's threads and the driver's.
static PROCESS: OnceLock<u32> = OnceLock::new();

/// Runs before exit, on a thread that may call the driver.
pub(crate) type Hook = fn(Exit);

/// Where the exit was called from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    FromUserThread,
    /// Such as a callback, whose thread will run no other task.
    FromTask,
}

struct ThreadGuard {
    is_main: bool,
}

impl Drop for ThreadGuard {
    fn drop(&mut self) {
        static LEFT: AtomicU32 = AtomicU32::new(1 << 16);
        if self.is_main || spend(&LEFT) {
            register();
        }
    }
}

thread_local! {
    static GUARD: ThreadGuard =
        ThreadGuard { is_main: std::thread::current().name() == Some("main") };
    static IS_IN_TASK: Cell<bool> = const { Cell::new(false) };
}

/// Has `hook` run before the process exits, after the hooks before it.
pub(crate) fn add_hook(hook: Hook) {
    PROCESS.get_or_init(std::process::id);
    HOOKS.lock().push(hook);
}

/// Arranges the wait for an exit from this thread.
#[inline]
pub(crate) fn guard_thread() {
    let _ = GUARD.try_with(|_| ());
}

/// Also arranges it for an exit from a thread that never uses the library, as far as that can be
/// done: call it again after whatever may have given the driver new statics.
pub(crate) fn guard_process() {
    static LEFT: AtomicU32 = AtomicU32::new(1 << 12);
    guard_thread();
    if spend(&LEFT) {
        register();
    }
}

/// A child of `fork` has its parent's objects, but no thread that would end their work.
pub(crate) fn is_forked_child() -> bool {
    PROCESS.get().is_some_and(|parent| *parent != std::process::id())
}

/// Whether this is one of the library's threads, which must not wait for the others' tasks.
pub(crate) fn is_in_task() -> bool {
    IS_IN_TASK.get()
}

/// A handler takes a few words of memory for good, so their number is limited.
fn spend(left: &AtomicU32) -> bool {
    left.try_update(Ordering::Relaxed, Ordering::Relaxed, |n| n.checked_sub(1)).is_ok()
}

/// Windows stops the other threads, the driver's included, before it runs any handler.
fn register() {
    if cfg!(unix) {
        // SAFETY: the handler does not unwind, and its code is never unloaded.
        unsafe { libc::atexit(before_exit) };
    }
}

extern "C" fn before_exit() {
    static HAS_RUN: AtomicBool = AtomicBool::new(false);
    if HAS_RUN.swap(true, Ordering::Relaxed) || is_forked_child() {
        return;
    }
    let exit = if is_in_task() { Exit::FromTask } else { Exit::FromUserThread };
    let hooks = HOOKS.lock().clone();
    on_fresh_thread(move || hooks.into_iter().for_each(|hook| hook(exit)));
    let mut tasks = TASKS.lock();
    tasks.may_start = false;
    let others_run = |tasks: &mut Tasks| tasks.running > usize::from(exit == Exit::FromTask);
    TASK_ENDED.wait_while_for(&mut tasks, others_run, LONGEST_WAIT_FOR_TASKS);
}

/// Runs `work` where the driver's thread-local state is intact, and waits a limited time for it.
pub(crate) fn on_fresh_thread(work: impl FnOnce() + Send + 'static) {
    let (running, ended) = mpsc::channel::<()>();
    let body = move || {
        let _ = catching(work);
        drop(running);
    };
    if super::spawn("exit", body).is_ok() {
        let _ = ended.recv_timeout(LONGEST_WAIT);
    }
}

/// Runs a `task` of one of the library's threads, unless the process has begun to exit. The exit
/// waits for a task that has started.
pub(crate) fn unless_exiting(task: impl FnOnce()) {
    let mut tasks = TASKS.lock();
    if !tasks.may_start {
        // Dropping what it holds would call the driver too.
        return std::mem::forget(task);
    }
    tasks.running += 1;
    drop(tasks);
    IS_IN_TASK.set(true);
    let _ = catching(task);
    IS_IN_TASK.set(false);
    TASKS.lock().running -= 1;
    TASK_ENDED.notify_one();
}
