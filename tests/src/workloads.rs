//! For each kind of object and of pending work, a program that has `n` of them at once.
//!
//! A test counts what each costs at `n` and at ten times `n`, and the benchmark `growth` times it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::task::{self, Waker};

use ferrocl::prelude::*;
use ferrocl::{Assertions, Result, TransferMode};

/// Makes `n` things on the queue, calls the function while it has them all, and ends them.
pub type Workload = fn(&Queue, usize, &mut dyn FnMut()) -> Result<()>;

/// Each has a name, and runs with the queue in scope.
pub const WORKLOADS: &[(&str, Workload)] = &[
    ("buffers", |queue, n, peak| keep(n, peak, |_| queue.zeros::<u32>(16))),
    ("buffers of many sizes", |queue, n, peak| {
        keep(n, peak, |i| queue.zeros::<u8>(1 + i * 7 % 4096))
    }),
    ("adopted vectors", |queue, n, peak| keep(n, peak, |_| queue.adopt(vec![0u32; 16]))),
    ("pinned arrays", |_, n, peak| keep(n, peak, |_| Pinned::<u32>::zeros(16))),
    ("shared memory", |queue, n, peak| keep(n, peak, |_| queue.svm::<u32>(16, Svm::Coarse))),
    ("images", |_, n, peak| keep(n, peak, |_| Image::zeros(Shape::D2([2, 2]), Format::RGBA8))),
    ("events", |queue, n, peak| keep(n, peak, |_| queue.marker())),
    ("user events", |queue, n, peak| keep(n, peak, |_| UserEvent::new(queue.context()))),
    ("kernels", |queue, n, peak| keep(n, peak, |_| kernel(queue, "set"))),
    ("queues that read one buffer", |queue, n, peak| {
        let source = queue.zeros::<u32>(4)?;
        keep(n, peak, |_| {
            let own = queue.sibling(QueueProperties::empty())?;
            Ok((own.duplicate(&source)?, own))
        })
    }),
    ("command buffers", |queue, n, peak| {
        let mut numbers = queue.zeros::<u32>(4)?;
        keep(n, peak, |_| {
            let mut fill = queue.record(|into| into.fill(&mut numbers, 1))?;
            fill.replay().map(|()| fill)
        })
    }),
    ("recorded commands", |queue, n, peak| {
        let mut numbers = queue.zeros::<u32>(n)?;
        let each = |into: &mut ferrocl::Recorder| {
            (0..n).try_for_each(|i| into.fill(&mut *numbers.slice_mut(i..=i)?, 1))
        };
        let mut fills = queue.record(each)?;
        peak();
        fills.replay()
    }),
    ("sub-buffers", sub_buffers),
    ("held fills of one buffer's parts", |queue, n, peak| {
        let mut numbers = queue.zeros::<u32>(2 * n)?;
        hold(queue, n, peak, |i| queue.fill(&mut *numbers.slice_mut(2 * i..=2 * i)?, 1))
    }),
    ("held buffers that are dropped", |queue, n, peak| {
        hold(queue, n, peak, |_| queue.zeros::<u32>(16).map(drop))
    }),
    ("held shared memory that is dropped", |queue, n, peak| {
        hold(queue, n, peak, |_| queue.svm::<u32>(16, Svm::Coarse).map(drop))
    }),
    ("held reads", |queue, n, peak| {
        let numbers = queue.zeros::<u32>(4)?;
        hold(queue, n, peak, |_| queue.to_vec_async(&numbers))
    }),
    ("held writes that are dropped", |queue, n, peak| {
        let mut numbers = queue.zeros::<u32>(4)?;
        hold(queue, n, peak, |_| Ok(queue.write_async(&mut numbers, vec![1; 4]).map(drop)?))
    }),
    ("held callbacks", |queue, n, peak| {
        hold(queue, n, peak, |_| queue.marker()?.on_complete(drop))
    }),
    ("held futures", |queue, n, peak| {
        hold(queue, n, peak, |_| {
            let mut future = Box::pin(queue.marker()?.into_future());
            _ = future.as_mut().poll(&mut task::Context::from_waker(Waker::noop()));
            Ok(future)
        })
    }),
    ("held native kernels", |queue, n, peak| hold(queue, n, peak, |_| queue.run_native((), drop))),
    ("held launches that can fail", launches_that_can_fail),
    ("finishes beside held callbacks", |queue, n, peak| {
        let other = queue.sibling(QueueProperties::empty())?;
        hold(queue, n, peak, |_| queue.marker()?.on_complete(drop).and_then(|()| other.finish()))
    }),
    ("allocations beside held blocks of the pool", |queue, n, peak| {
        let other = queue.sibling(QueueProperties::empty())?;
        let mut held = (0..n).map(|_| queue.zeros::<u32>(16)).collect::<Result<Vec<_>>>()?;
        hold(queue, n, peak, |_| {
            held.pop().map_or(Ok(()), |mut last| queue.fill(&mut last, 1))?;
            other.zeros::<u32>(16)
        })
    }),
    ("held readers on an out-of-order queue", |queue, n, peak| {
        let unordered = queue.sibling(QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE)?;
        let source = queue.zeros::<u32>(4)?;
        hold(&unordered, n, peak, |_| unordered.duplicate(&source))
    }),
    ("staged writes", |queue, n, peak| {
        queue.context().set_transfer_mode(TransferMode::Staged);
        let (mut target, data) = (queue.zeros::<u8>(1 << 18)?, Arc::<[u8]>::from(vec![1; 1 << 18]));
        keep(n, peak, |_| Ok(queue.write_async(&mut target, data.clone())?))
    }),
    ("held staged writes", |queue, n, peak| {
        queue.context().set_transfer_mode(TransferMode::Staged);
        let (mut target, data) = (queue.zeros::<u8>(1 << 12)?, Arc::<[u8]>::from(vec![1; 1 << 12]));
        hold(queue, n, peak, |_| Ok(queue.write_async(&mut target, data.clone())?))
    }),
    ("a fill behind each user event", |queue, n, peak| behind_each(queue, n, peak, false)),
    ("a launch behind each user event", |queue, n, peak| behind_each(queue, n, peak, true)),
    ("failed parts of one buffer", failed_parts),
];

const SOURCE: &str = "kernel void set(global uint* x) { x[0] += 1; }
    kernel void check(global uint* x, global uint* reports, uint report) { x[0] += 1; }";

/// A kernel of `source`, which is built once for a context: PoCL takes a tenth of a second even for a
/// program that it has cached.
pub fn kernel_of(context: &Context, source: &'static str, name: &str) -> Result<Kernel> {
    let programs = context.local::<Mutex<BTreeMap<&str, Program>>>();
    let build = || Program::source(source).build_in(&context.unowned()).unwrap();
    programs.lock().unwrap().entry(source).or_insert_with(build).kernel(name)
}

fn kernel(queue: &Queue, name: &str) -> Result<Kernel> {
    kernel_of(queue.context(), SOURCE, name)
}

fn keep<T>(n: usize, peak: &mut dyn FnMut(), make: impl FnMut(usize) -> Result<T>) -> Result<()> {
    let _all = (0..n).map(make).collect::<Result<Vec<T>>>()?;
    peak();
    Ok(())
}

/// As [`keep`], while an unset user event holds `queue` back.
fn hold<T>(
    queue: &Queue,
    n: usize,
    peak: &mut dyn FnMut(),
    make: impl FnMut(usize) -> Result<T>,
) -> Result<()> {
    let go = UserEvent::new(queue.context())?;
    queue.after(&[&go]).barrier()?;
    keep(n, peak, make)?;
    go.complete()?;
    queue.finish()
}

#[allow(unsafe_code)]
fn launch(queue: &Queue, set: &Kernel, target: &mut BufferSlice<u32>) -> Result<()> {
    // SAFETY: one work-item changes the first element, and no caller's slice is empty.
    unsafe { queue.launch(set, 1, (target,)) }
}

#[allow(unsafe_code)]
fn launches_that_can_fail(queue: &Queue, n: usize, peak: &mut dyn FnMut()) -> Result<()> {
    let (check, mut numbers) = (kernel(queue, "check")?, queue.zeros::<u32>(4)?);
    let assertions = Assertions::new(|_| String::new());
    // SAFETY: one work-item changes the first element.
    hold(queue, n, peak, |_| unsafe {
        queue.launch_checked(&check, 1, (&mut numbers,), &assertions)
    })
}

fn sub_buffers(queue: &Queue, n: usize, peak: &mut dyn FnMut()) -> Result<()> {
    let (set, mut rows) = (kernel(queue, "set")?, queue.zeros(128 * n)?);
    keep(n, peak, |i| launch(queue, &set, &mut rows.slice_mut(128 * i..=128 * i)?))
}

/// A launch reads what the one before wrote, so it depends on every user event so far.
fn behind_each(queue: &Queue, n: usize, peak: &mut dyn FnMut(), reads: bool) -> Result<()> {
    let (set, mut numbers) = (kernel(queue, "set")?, queue.zeros::<u32>(4)?);
    let mut events = Vec::new();
    keep(n, peak, |_| {
        let go = UserEvent::new(queue.context())?;
        let held = queue.after(&[&go]);
        events.push(go);
        if reads { launch(&held, &set, &mut numbers) } else { held.fill(&mut numbers, 1) }
    })?;
    events.into_iter().try_for_each(UserEvent::complete)
}

fn failed_parts(queue: &Queue, n: usize, peak: &mut dyn FnMut()) -> Result<()> {
    let mut numbers = queue.zeros::<u32>(2 * n)?;
    keep(n, peak, |i| {
        let go = UserEvent::new(queue.context())?;
        queue.after(&[&go]).fill(&mut *numbers.slice_mut(2 * i..=2 * i)?, 1)?;
        go.fail(-1)
    })?;
    // A `finish` may report only one of the failures.
    assert!(numbers.to_vec().is_err() && (0..=n).any(|_| queue.finish().is_ok()));
    queue.fill(&mut numbers, 0)
}
