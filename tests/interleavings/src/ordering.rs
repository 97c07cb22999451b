//! The tracker's locking, with commands on the default device.

use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;

use ferrocl_info::constants::QueueProperties;
use ferrocl_info::sys::cl_mem;
use ferrocl_info::{ContextHandle, MemHandle, create, default_device};

use crate::Result;
use crate::order::*;
use crate::workarounds::Workarounds;

struct World {
    tracker: Tracker,
    queues: [Arc<QueueCore>; 2],
    /// One word each.
    buffers: [(MemHandle, History); 2],
}

fn context() -> &'static ContextHandle {
    static CONTEXT: OnceLock<ContextHandle> = OnceLock::new();
    CONTEXT.get_or_init(|| {
        let device = default_device().unwrap();
        let (platform, raw) = (device.platform(), device.as_raw());
        // SAFETY: the list is one live device, and the new reference is ours.
        unsafe {
            let context = create!(platform, clCreateContext(null(), 1, &raw, None, null_mut()));
            ContextHandle::from_raw(platform, context.unwrap())
        }
    })
}

fn fill(with: Enqueue<'_>, (memory, word): (cl_mem, u32), value: u32) -> ferrocl_info::Result<()> {
    let (pattern, offset) = ((&raw const value).cast(), 4 * word as usize);
    // SAFETY: the word lies within the buffer, and the driver copies the pattern.
    unsafe { enqueue!(with, clEnqueueFillBuffer(memory, pattern, 4, offset, 4)) }
}

impl World {
    fn new() -> Arc<Self> {
        let (context, properties) = (context(), QueueProperties::empty());
        let (platform, device) = (context.platform(), context.devices().unwrap().remove(0));
        let tracker = Tracker::new(context, 1 << 30, Workarounds::of(&device).unwrap());
        let queue = |()| {
            let handle = create_queue(context, &device, properties, &[]).unwrap();
            Arc::new(QueueCore::new(handle, device.clone(), properties, &tracker.workarounds))
        };
        // SAFETY: there is no host pointer, and the new reference is ours.
        let buffer = |()| unsafe {
            let raw = create!(platform, clCreateBuffer(context.as_raw(), 0, 4, null_mut()));
            (MemHandle::from_raw(platform, raw.unwrap()), tracker.new_history())
        };
        Arc::new(Self { queues: [(); 2].map(queue), buffers: [(); 2].map(buffer), tracker })
    }

    fn access(&self, buffer: usize, mode: Mode) -> Access<'_> {
        Access { history: &self.buffers[buffer].1, bytes: 0..4, mode, objects: [None; 2] }
    }

    fn submission(&self, queue: usize) -> Submission<'_> {
        Submission {
            queue: &self.queues[queue],
            label: Label::Other("test"),
            waits: &[],
            fallible: Fallible::No,
        }
    }

    /// As core's `Queue::submit` does.
    fn write(
        &self,
        submission: Submission<'_>,
        buffer: usize,
        call: impl Fn(Enqueue<'_>) -> ferrocl_info::Result<()>,
    ) -> Result<()> {
        let (tracker, access) = (&self.tracker, [self.access(buffer, Mode::Overwrite)]);
        let quick = || tracker.submit_without_event(submission, access.iter().cloned(), &call);
        let slow = || tracker.submit_with_event(submission, &access, false, &call).map(drop);
        submission.waits.is_empty().then(quick).flatten().unwrap_or_else(slow)
    }

    fn set(&self, submission: Submission<'_>, buffer: usize, value: u32) -> Result<()> {
        self.write(submission, buffer, |with| {
            fill(with, (self.buffers[buffer].0.as_raw(), 0), value)
        })
    }

    fn get(&self, queue: usize, buffer: usize) -> Result<u32> {
        let (mut value, memory) = (0u32, self.buffers[buffer].0.as_raw());
        let (out, access) = ((&raw mut value).cast(), [self.access(buffer, Mode::Read)]);
        // SAFETY: both sides are one word, and the command is waited for.
        let read = |with: Enqueue<'_>| unsafe {
            enqueue!(with, clEnqueueReadBuffer(memory, 0, 0, 4, out))
        };
        let command =
            self.tracker.submit_with_event(self.submission(queue), &access, true, read)?;
        self.tracker.wait(&command, || "the read failed".into()).map(|()| value)
    }

    fn beside<T: Send + 'static>(
        self: &Arc<Self>,
        body: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> thread::JoinHandle<T> {
        let world = self.clone();
        thread::spawn(move || body(&world))
    }
}

/// Each thread writes on one queue and reads on the other, while either may start the tracking.
pub fn program_order_holds_while_tracking_begins() {
    let run = |world: &World, own: usize| {
        (1..=2).for_each(|value| world.set(world.submission(own), own, value).unwrap());
        assert_eq!(world.get(1 - own, own).unwrap(), 2);
    };
    let world = World::new();
    let other = world.beside(move |world| run(world, 1));
    run(&world, 0);
    world.tracker.wait_for_queue(&world.queues[0], Wait::All).unwrap();
    other.join().unwrap();
}

/// Whenever a user event fails, what was written behind it is never read as good.
pub fn a_failure_is_never_missed() {
    let (world, unblocked, outcome) = (World::new(), Outcome::undecided(), Outcome::undecided());
    world.set(world.submission(0), 0, 1).unwrap();
    world.tracker.track().unwrap();
    let waits =
        [world.tracker.user_event(create_user_event(context()).unwrap(), &unblocked, &outcome)];
    let event = waits[0].event.clone();
    let setter = thread::spawn(move || {
        outcome.decide(Some(Failure::new("on purpose", -1)));
        complete_user_event(&event).unwrap();
        unblocked.decide(None);
    });
    let scope =
        world.beside(|world| world.tracker.wait_for_queue(&world.queues[0], Wait::Unblocked));
    let was_enqueued = world.set(Submission { waits: &waits, ..world.submission(0) }, 0, 2).is_ok();
    assert_eq!(world.get(1, 0).ok(), (!was_enqueued).then_some(1));
    setter.join().unwrap();
    scope.join().unwrap().unwrap();
}

/// Two readers race to read one batch of reports, and both learn which of its launches failed.
pub fn every_reader_sees_a_failed_assertion() {
    let (world, assertions) =
        (World::new(), Assertions::new(|report| format!("of report {}", report[0])));
    let launch = Submission { fallible: Fallible::Asserts(&assertions), ..world.submission(0) };
    world.set(launch, 0, 5).unwrap();
    world.write(launch, 1, |with| fill(with, with.report.unwrap(), 7)).unwrap();
    let read = |world: &World, queue| {
        assert!(world.get(queue, 1).unwrap_err().to_string().ends_with("of report 7"));
        assert_eq!(world.get(queue, 0).unwrap(), 5);
    };
    let other = world.beside(move |world| read(world, 1));
    read(&world, 0);
    other.join().unwrap();
}

/// A worker and two waiters race for a command's host work. It runs once, before any wait returns.
pub fn host_work_runs_once_before_its_command_ends() {
    let (world, done, runs) =
        (World::new(), create_user_event(context()).unwrap(), Arc::new(AtomicUsize::new(0)));
    let marker = |with: Enqueue<'_>| with.after(&[done.as_raw()]).marker();
    let command = world.tracker.submit_with_event(world.submission(0), &[], true, marker).unwrap();
    let counter = runs.clone();
    command.set_host_work(move || {
        counter.fetch_add(1, Ordering::SeqCst);
        complete_user_event(&done).unwrap();
    });
    let pending = command.clone();
    let worker = thread::spawn(move || pending.has_host_work().then(|| pending.run_host_work()));
    let wait =
        move || assert!(command.wait_until_ended().is_none() && runs.load(Ordering::SeqCst) == 1);
    let other = thread::spawn(wait.clone());
    wait();
    other.join().unwrap();
    worker.join().unwrap();
}
