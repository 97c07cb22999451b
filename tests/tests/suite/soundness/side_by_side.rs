//! Work that shares a queue, a buffer or a thread of the library's, and must not disturb the other.

use std::sync::Arc;
use std::sync::mpsc::channel;
use std::thread;

use ferrocl::prelude::*;
use ferrocl::{Assertions, Error, Result, TransferMode};
use ferrocl_tests::*;

use super::another_queue;

#[test]
fn a_large_read_leaves_another_threads_pending_map_alone() {
    require!(Capability::FullSpeed);
    scoped(|| {
        let (queue, len) = (Queue::current()?, 16 << 20);
        let (other, bytes) = (another_queue(&queue, false), queue.filled(len, 3u8)?);
        let go = UserEvent::new(queue.context())?;
        let held = other.after(&[&go]);
        thread::scope(|scope| {
            let mapper = scope.spawn(|| held.with_mapped(&bytes, |bytes| bytes[len - 1]));
            thread::sleep(std::time::Duration::from_millis(50));
            assert_eq!(queue.to_vec(&bytes)?[len - 1], 3);
            go.complete()?;
            assert_eq!(mapper.join().unwrap()?, 3);
            Ok(())
        })
    });
}

#[test]
fn a_staged_transfer_overtakes_unrelated_work_as_a_plain_one_does() {
    require!(Capability::FullSpeed, Capability::Overtaking);
    scoped(|| {
        let unordered = another_queue(&Queue::current()?, true);
        unordered.context().set_transfer_mode(TransferMode::Staged);
        let (mut held, mut free) = (unordered.zeros::<u8>(4)?, unordered.zeros::<u8>(4)?);
        unordered.finish()?;
        let go = UserEvent::new(unordered.context())?;
        unordered.after(&[&go]).fill(&mut held, 1)?;
        unordered.write(&mut free, &[2; 4])?;
        assert_eq!(unordered.to_vec_async(&free)?.wait()?, [2; 4]);
        go.complete()
    });
}

#[test]
fn host_memory_is_freed_while_a_callback_runs() {
    in_child(&[], || {
        let (queue, (release, released)) = (queue(), channel::<()>());
        queue.marker().unwrap().on_complete(move |_| _ = released.recv()).unwrap();
        let (data, mut buffer) = (Arc::<[u8]>::from([1; 64]), queue.zeros(64).unwrap());
        drop(queue.write_async(&mut buffer, data.clone()).unwrap());
        let start = std::time::Instant::now();
        while Arc::strong_count(&data) > 1 {
            assert!(start.elapsed() < PATIENCE, "the transfer's owner was not freed");
            thread::yield_now();
        }
        drop(release);
    });
}

#[test]
fn maps_of_fine_shared_memory_keep_memory_flat() {
    require!(Capability::SvmFine);
    in_child(&[], || {
        let shared = queue().svm::<u8>(4, Svm::Fine).unwrap();
        let heap_after = |maps| {
            (0..maps).for_each(|_| shared.with_mapped(|_| ()).unwrap());
            heap_bytes()
        };
        let level = heap_after(100);
        assert!(heap_after(1000) < level + (16 << 10));
    });
}

#[test]
fn a_panic_in_an_explanation_still_fails_the_launch() -> Result<()> {
    let queue = queue();
    let source = "kernel void fail(global uint* x, global uint* reports, uint report) { reports[report] = 1; }";
    let fail = Program::source(source).build_in(queue.context())?.kernel("fail")?;
    let mut x = queue.zeros::<u32>(1)?;
    // SAFETY: the one work-item touches only its report.
    unsafe { queue.launch_checked(&fail, 1, &mut x, &Assertions::new(|_| panic!("on purpose")))? };
    assert!(x.to_vec().unwrap_err().to_string().contains("on purpose"));
    Ok(())
}

#[test]
fn a_callbacks_panic_is_reported_by_its_own_queue() -> Result<()> {
    let (queue, (sender, received)) = (queue(), channel());
    let done = queue.marker()?;
    done.on_complete(|_| panic!("on purpose"))?;
    done.notify(&sender, ())?;
    received.recv_timeout(PATIENCE).unwrap().1?;
    another_queue(&queue, false).finish()?;
    assert!(matches!(queue.finish(), Err(Error::Panicked(_))));
    Ok(())
}

#[test]
fn a_hold_stops_only_the_replays_that_write_its_memory() {
    require!(Capability::CommandBuffers);
    scoped(|| {
        let queue = Queue::current()?;
        let (mut held, mut other) = (queue.upload(&[1u32])?, queue.zeros::<u32>(1)?);
        let hold = held.hold();
        let mut reader = queue.record(|recorder| recorder.copy(&held, &mut other))?;
        let mut writer = queue.record(|recorder| recorder.fill(&mut held, 2))?;
        reader.replay()?;
        assert!(writer.replay().unwrap_err().to_string().contains("replay afterwards"));
        let waiting = thread::spawn(move || writer.replay());
        thread::sleep(std::time::Duration::from_millis(20));
        assert_eq!((held.get(0)?, other.get(0)?), (1, 1));
        drop(hold);
        waiting.join().unwrap()?;
        assert_eq!(held.get(0)?, 2);
        Ok(())
    });
}

#[test]
fn a_replayed_fill_of_any_width_clears_a_failure() {
    require!(Capability::CommandBuffers);
    scoped(|| {
        let queue = Queue::current()?;
        let mut triples = queue.zeros::<[u32; 3]>(100_000)?;
        let mut fill = queue.record(|recorder| recorder.fill(&mut triples, [1, 2, 3]))?;
        let go = UserEvent::new(queue.context())?;
        queue.after(&[&go]).fill(&mut *triples.cast_mut::<u32>()?, 0)?;
        drop(go);
        assert!(triples.get(0).is_err());
        fill.replay()?;
        assert_eq!(triples.get(99_999)?, [1, 2, 3]);
        Ok(())
    });
}
