//! Keeping a program that never waits from running far ahead of its device.
//!
//! Most drivers queue without limit, and some start nothing before a flush. Each command takes about
//! a kilobyte, and keeps alive the memory that it uses, although the program has dropped that.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use ferrocl_info::EventHandle;
use parking_lot::Mutex;

use super::command::push_pruning;
use super::{Command, Enqueue, History, QueueCore, Tracker, is_pending};
use crate::threads::{exit, poll_until};

/// A queue has at most twice this many commands in flight, and the device is never left with fewer.
const WINDOW: u64 = 1024;
/// The most dropped memory that commands may hold, unless the device is small.
const MOST_DROPPED: usize = 1 << 30;
/// For work that may be waiting for this very thread, in a way that the library cannot see.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

pub(super) struct Pacing {
    most_dropped: usize,
    /// Bytes dropped while commands made no events, and since the last marker.
    dropped_untracked: AtomicUsize,
    dropped: Mutex<Dropped>,
    /// Commands that may wait for anything on the host.
    host_commands: Mutex<Vec<Arc<Command>>>,
}

/// Memory that the program has dropped, oldest first, with the commands that may still hold it.
#[derive(Default)]
struct Dropped {
    blocks: VecDeque<(usize, Vec<Arc<Command>>)>,
    bytes: usize,
    /// How many blocks there may be before all are looked at.
    most_blocks: usize,
}

impl Pacing {
    pub fn new(device_memory: usize) -> Self {
        Self {
            most_dropped: MOST_DROPPED.min(device_memory / 8),
            dropped_untracked: 0.into(),
            dropped: Mutex::default(),
            host_commands: Mutex::default(),
        }
    }
}

impl Dropped {
    fn add(&mut self, bytes: usize, users: Vec<Arc<Command>>) {
        if self.blocks.len() > self.most_blocks {
            self.blocks.retain(|(_, users)| !users.iter().all(|user| user.has_ended()));
            self.bytes = self.blocks.iter().map(|(bytes, _)| bytes).sum();
            self.most_blocks = 2 * self.blocks.len();
        }
        self.bytes += bytes;
        self.blocks.push_back((bytes, users));
    }

    /// Stops counting the oldest block, if there are more than `most` bytes.
    fn take_oldest(&mut self, most: usize) -> Option<Vec<Arc<Command>>> {
        let (bytes, users) = self.blocks.pop_front_if(|_| self.bytes > most)?;
        self.bytes -= bytes;
        Some(users)
    }
}

impl Tracker {
    /// Follows each enqueue, outside the lock. `number` counts the commands of `queue`.
    #[inline]
    pub(super) fn pace(&self, queue: &Arc<QueueCore>, number: u64) {
        exit::guard_thread();
        if number.is_power_of_two() {
            // Launches make a driver compile, which gives it new statics.
            exit::guard_process();
        }
        if number.is_multiple_of(WINDOW) {
            self.wait_for_previous_window(queue, number);
        }
    }

    #[cold]
    fn wait_for_previous_window(&self, queue: &QueueCore, number: u64) {
        let mut state = self.state.lock();
        let Some(own) = state.queues.get_mut(&queue.id).filter(|own| !own.is_blocked()) else {
            return;
        };
        let marker = Enqueue::on(&queue.handle).with_event(Enqueue::marker).ok();
        let checkpoint = marker.map(|marker| (marker, queue.submitted.load(Ordering::Relaxed)));
        let previous = std::mem::replace(&mut own.checkpoint, checkpoint);
        drop(state);
        // Another thread may have placed one behind this very command, whose host work is not set yet.
        if let (Ok(()), Some((marker, before))) = (self.flush(queue), previous)
            && before < number
        {
            self.catch_up_with(&marker);
        }
        self.read_ended_reports();
    }

    /// Counts `bytes` of device memory that the program has dropped, until its commands have ended.
    pub fn count_dropped(&self, bytes: usize, history: &History) {
        match self.tracked_uses(history) {
            Some(users) => self.count_dropped_until(bytes, users),
            None => _ = self.pacing.dropped_untracked.fetch_add(bytes, Ordering::Relaxed),
        }
    }

    /// Counts `bytes` that the program has dropped, until `users` have ended.
    pub fn count_dropped_until(&self, bytes: usize, users: Vec<Arc<Command>>) {
        if !users.is_empty() {
            self.pacing.dropped.lock().add(bytes, users);
        }
    }

    /// Comes before anything that takes more memory. Waits while commands hold too much that was dropped.
    pub fn wait_for_dropped_memory(&self) {
        let Pacing { most_dropped, dropped_untracked, dropped, .. } = &self.pacing;
        // A marker for each drop would cost more than the drop.
        let uncounted = most_dropped / 8;
        if dropped_untracked.load(Ordering::Relaxed) > uncounted {
            let bytes = dropped_untracked.swap(0, Ordering::Relaxed);
            self.count_dropped_until(
                bytes,
                self.untracked_work().ok().flatten().into_iter().collect(),
            );
        }
        // The lock is not held while waiting.
        let take_oldest = || dropped.lock().take_oldest(most_dropped - uncounted);
        while let Some(users) = take_oldest() {
            // This thread may be the one to set the user event.
            for user in
                users.iter().filter(|user| !user.is_blocked() && self.flush_for(user).is_ok())
            {
                self.catch_up_with(&user.event);
            }
        }
    }

    /// Notes a command that may wait for anything on the host, such as a native kernel. While it is
    /// pending, pacing gives up after a while.
    pub fn may_wait_for_host(&self, command: &Arc<Command>) {
        let commands = &mut self.pacing.host_commands.lock();
        push_pruning(commands, command.clone(), |command| command.has_ended());
    }

    /// Waits for a command that was flushed.
    fn catch_up_with(&self, event: &EventHandle) {
        let mut host_commands = self.pacing.host_commands.lock();
        host_commands.retain(|command| !command.has_ended());
        // Such a driver does not get on with the work if its flush was left out.
        let may_never_end = !host_commands.is_empty() || self.workarounds.runs_in_caller;
        drop(host_commands);
        poll_until(may_never_end.then_some(LONGEST_PAUSE), || !is_pending(event));
    }
}
