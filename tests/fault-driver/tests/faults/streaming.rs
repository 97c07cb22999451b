//! A loop that makes memory, feeds it to a slower device and drops it, holds a bounded amount.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use ferrocl::Result;
use ferrocl::constants::DeviceInfo;
use ferrocl::prelude::*;
use ferrocl_fault_driver::play;
use ferrocl_fault_driver::roles::answering;

use crate::{keep_busy, new_queue, on_fault_driver};

const DEVICE_BYTES: u64 = 256 << 20;
const CHUNK: usize = 1 << 20;
/// An eighth of the device, and as much again for rounding and for the turn under way.
const MOST_TURNS: usize = DEVICE_BYTES as usize / 4 / CHUNK;

/// One turn of the loop, which has a buffer of `CHUNK` bytes to work with.
type Turn = fn(&Queue, &mut Buffer<u8>) -> Result<()>;

const TURNS: [(&str, Turn); 9] = [
    ("upload", |queue, to| queue.copy(&queue.upload(&vec![1; CHUNK])?, to)),
    ("adopt", |queue, to| queue.copy(&queue.adopt(vec![1; CHUNK])?, to)),
    ("zeros", |queue, to| {
        // With a pool, every turn gets the same block.
        queue.context().set_pool_cap(0);
        queue.copy(&queue.zeros(CHUNK)?, to)
    }),
    ("zeros_with", |queue, to| {
        queue.copy(&queue.zeros_with(CHUNK, &ferrocl::MemOptions::new(MemFlags::READ_ONLY))?, to)
    }),
    ("svm", |queue, to| queue.copy(&queue.svm(CHUNK, Svm::Coarse)?, to)),
    ("image", |queue, to| {
        queue.copy_image_to_buffer(
            &queue.image_zeros(Shape::D2([512, 512]), Format::RGBA8)?,
            ..,
            to,
        )
    }),
    ("write_async", |queue, to| Ok(queue.write_async(to, vec![1; CHUNK]).map(drop)?)),
    ("to_vec_async", |queue, from| queue.to_vec_async(from).map(drop)),
    ("pinned", |queue, to| {
        Ok(queue.write_async(to, Pinned::zeros_in(queue.context(), CHUNK)?).map(drop)?)
    }),
];

/// How many turns the loop makes while the device is busy with something else.
fn turns_ahead(turn: Turn) -> Result<usize> {
    let (queue, turns) = (new_queue()?, AtomicUsize::new(0));
    let mut buffer = queue.zeros(CHUNK)?;
    turn(&queue, &mut buffer).and_then(|()| queue.finish())?;
    let set_free = keep_busy(&queue)?;
    thread::scope(|scope| {
        let feeder = scope.spawn(|| {
            (1..=2 * MOST_TURNS).try_for_each(|count| {
                turn(&queue, &mut buffer).map(|()| turns.store(count, Relaxed))
            })
        });
        // Long enough for a wait that gives up after a second to show.
        let mut ahead = None;
        while ahead.replace(turns.load(Relaxed)) != ahead && !feeder.is_finished() {
            thread::sleep(Duration::from_millis(1500));
        }
        set_free()?;
        feeder.join().unwrap()?;
        queue.finish().map(|()| ahead.unwrap())
    })
}

#[test]
fn dropped_memory_that_commands_hold_makes_the_thread_wait() {
    on_fault_driver(|| {
        let size = DeviceInfo::GlobalMemSize.code();
        play(&[answering("clGetDeviceInfo", size, &DEVICE_BYTES.to_ne_bytes())]);
        let ahead = thread::scope(|scope| {
            let threads =
                TURNS.map(|(name, turn)| scope.spawn(move || (name, turns_ahead(turn).unwrap())));
            threads.map(|thread| thread.join().unwrap())
        });
        assert!(ahead.iter().all(|(_, turns)| *turns <= MOST_TURNS), "{ahead:?}");
    });
}
