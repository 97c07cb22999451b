//! Memory stays flat however long a program runs, also if it never waits.

use ferrocl::prelude::*;
use ferrocl_tests::*;

use super::{Mix, SUB_BUFFER_STEP, another_queue, by_mode};

/// What the commands in flight may take, in the driver and in the library.
const RESIDENT_SLACK: usize = 48 << 20;
const HEAP_SLACK: usize = 4 << 20;

/// Runs `step` `count` times, and fails if memory ever passes its level after the first twentieth.
pub(super) fn assert_flat(count: usize, mut step: impl FnMut(usize)) {
    // AddressSanitizer holds freed memory back, so there only the library's own is measured.
    let is_sanitized = std::env::var_os("ASAN_OPTIONS").is_some();
    let resident = || resident_bytes().filter(|_| !is_sanitized).unwrap_or(0);
    let mut level = None;
    for stage in 0..20 {
        (stage * count / 20..(stage + 1) * count / 20).for_each(&mut step);
        let (first_resident, first_heap) = *level.get_or_insert((resident(), heap_bytes()));
        let grown =
            [resident().saturating_sub(first_resident), heap_bytes().saturating_sub(first_heap)];
        assert!(grown[0] < RESIDENT_SLACK && grown[1] < HEAP_SLACK, "{grown:?} in stage {stage}");
    }
}

/// The queues of a context that makes no events, or of one that does.
fn queues(count: usize) -> Vec<Queue> {
    let first = queue();
    let others = (1..count).map(|index| another_queue(&first, index == 2));
    others.chain([first.clone()]).collect()
}

fn launch_many(queue_count: usize, count: usize) {
    in_child(&[], || {
        let queues = queues(queue_count);
        let is_slow = matches!(Driver::current(), Driver::Oclgrind | Driver::Rusticl);
        let (mix, count) = (Mix::new(queues[0].context()), count / if is_slow { 20 } else { 1 });
        let (x, mut y) = (queues[0].upload(&[1]).unwrap(), queues[0].zeros(1).unwrap());
        let mut launch = |index: usize| {
            mix.launch(&queues[index / 100 % queue_count], &x, &mut y, 0, 0).unwrap();
        };
        // The first launch may load the compiler.
        launch(0);
        queues[0].finish().unwrap();
        assert_flat(count, launch);
        assert_eq!(y.get(0).unwrap(), (0..=count).fold(0, |y, _| Mix::on_host(1, y, 0)));
    });
}

#[test]
fn launches_on_one_queue_keep_memory_flat() {
    launch_many(1, by_mode(100_000, 1_000_000));
}

#[test]
fn launches_on_several_queues_keep_memory_flat() {
    launch_many(3, by_mode(40_000, 1_000_000));
}

fn allocate_many(queue_count: usize) {
    in_child(&[], || {
        let (queues, mut rng) = (queues(queue_count), Rng::new(1));
        let mut kept = [const { None }; 16];
        assert_flat(by_mode(20_000, 100_000), |index| {
            let (queue, len, value) = (rng.pick(&queues), rng.range(1..2048), index as u32);
            let buffer = match index % 8 {
                0 => queue.upload(&vec![value; len]),
                1 => queue.adopt(vec![value; len]),
                _ => queue.filled(len, value),
            };
            *kept.get_mut(rng.range(0..16)).unwrap() = Some((buffer.unwrap(), value));
        });
        for (buffer, value) in kept.into_iter().flatten() {
            assert_eq!(buffer.to_vec().unwrap(), vec![value; buffer.len()]);
        }
    });
}

#[test]
fn allocations_on_one_queue_keep_memory_flat() {
    allocate_many(1);
}

#[test]
fn allocations_on_several_queues_keep_memory_flat() {
    allocate_many(3);
}

#[test]
fn launches_on_ever_new_slices_keep_their_results() {
    let (queue, rows) = (queue(), by_mode(200, 3000));
    let (mix, x) = (Mix::new(queue.context()), queue.filled(SUB_BUFFER_STEP, 1).unwrap());
    let mut y = queue.zeros(rows * SUB_BUFFER_STEP).unwrap();
    for row in 0..rows {
        let mut slice = y.slice_mut(row * SUB_BUFFER_STEP..(row + 1) * SUB_BUFFER_STEP).unwrap();
        mix.launch(&queue, &x, &mut slice, row as u32, 0).unwrap();
        drop(slice);
        queue
            .fill(&mut y.slice_mut(row * SUB_BUFFER_STEP..=row * SUB_BUFFER_STEP).unwrap(), 0)
            .unwrap();
    }
    for (row, salt) in y.to_vec().unwrap().chunks(SUB_BUFFER_STEP).zip(0..) {
        assert_eq!((row[0], &row[1..]), (0, &[1 + salt; SUB_BUFFER_STEP - 1][..]));
    }
}

#[test]
fn a_long_backlog_never_waits_for_the_thread_that_would_release_it() {
    let queue = queue();
    let mut numbers = queue.zeros::<u32>(1).unwrap();
    let (release, released) = std::sync::mpsc::channel::<()>();
    // Oclgrind would run the native kernel on this thread.
    if Capability::NativeKernels.is_present_or_skipped()
        && Capability::FullSpeed.is_present_or_skipped()
    {
        queue.run_native((), move |()| _ = released.recv()).unwrap();
        (0..2048).for_each(|value| queue.fill(&mut numbers, value).unwrap());
    }
    let go = UserEvent::new(queue.context()).unwrap();
    queue.after(&[&go]).marker().unwrap();
    (0..=5000).for_each(|value| queue.fill(&mut numbers, value).unwrap());
    drop(release);
    go.complete().unwrap();
    assert_eq!(numbers.get(0).unwrap(), 5000);
}

#[test]
fn queues_that_are_dropped_with_work_are_released() {
    let first = queue();
    let (context, mut numbers) = (first.context(), first.zeros::<u32>(1).unwrap());
    let mut most = 0;
    for round in 0..300 {
        drop(another_queue(&first, false).zeros::<u32>(1).unwrap());
        first.fill(&mut numbers, round).and_then(|()| first.finish()).unwrap();
        most = most.max(context.pool_stats().idle_blocks);
    }
    assert!(most < 150, "{most} of the dropped queues had not run their work at one time");
}
