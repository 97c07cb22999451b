//! The pool never fails a program that would have fitted.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ferrocl::Result;
use ferrocl::constants::ErrorCode;
use ferrocl::prelude::*;
use ferrocl_fault_driver::play;
use ferrocl_fault_driver::roles::{Refusal, limited_memory};

use crate::{new_queue, on_fault_driver, programs};

const MIB: usize = 1 << 20;
const CAPACITY: usize = 8 * MIB;

fn on_a_small_device(test: impl Fn(&Queue) -> Result<()>) {
    on_fault_driver(|| {
        for refusal in [Refusal::AtCreation, Refusal::AtFirstUse] {
            play(&[limited_memory(CAPACITY as u64, refusal)]);
            test(&new_queue().unwrap()).unwrap_or_else(|error| panic!("{refusal:?}: {error}"));
        }
    });
}

/// Leaves most of the device's memory idle in the pool, in blocks too small for what follows.
fn crowd_the_pool(queue: &Queue) -> Result<()> {
    let blocks: Result<Vec<_>> = (0..12).map(|_| queue.zeros::<u8>(MIB / 2)).collect();
    drop(blocks?);
    queue.finish()?;
    assert!(queue.context().pool_stats().idle_bytes >= 6 * MIB);
    Ok(())
}

#[test]
fn the_pool_makes_room_for_zeros_and_uploads() {
    on_a_small_device(|queue| {
        crowd_the_pool(queue)?;
        assert_eq!(queue.get(&queue.zeros::<u8>(5 * MIB)?, 5 * MIB - 1)?, 0);
        crowd_the_pool(queue)?;
        assert_eq!(queue.get(&queue.upload(&vec![7u8; 5 * MIB])?, 5 * MIB - 1)?, 7);
        Ok(())
    });
}

#[test]
fn the_pool_makes_room_when_the_first_use_is_a_copy_a_launch_or_an_async_write() {
    on_a_small_device(|queue| {
        const LEN: usize = 3 * MIB / 8;
        let ones = queue.upload(&vec![1u32; LEN])?;
        crowd_the_pool(queue)?;
        assert_eq!(queue.get(&queue.duplicate(&ones)?, LEN - 1)?, 1);
        crowd_the_pool(queue)?;
        assert_eq!(queue.get(&ones.on(queue).map(|one| one + 1)?, LEN - 1)?, 2);
        crowd_the_pool(queue)?;
        // SAFETY: the write covers the buffer before it is read.
        let mut fresh = unsafe { queue.uninit::<u32>(LEN)? };
        queue.write_async(&mut fresh, vec![3; LEN])?.wait()?;
        assert_eq!(queue.get(&fresh, LEN - 1)?, 3);
        Ok(())
    });
}

#[test]
fn buffers_that_fill_the_device_exactly_fit_although_the_pool_rounds_sizes_up() {
    on_a_small_device(|queue| {
        let sizes = [CAPACITY / 2 + 4, CAPACITY / 4 + 4, CAPACITY / 4 - 8];
        let buffers: Result<Vec<_>> = sizes.iter().map(|&size| queue.zeros::<u8>(size)).collect();
        buffers?.iter().try_for_each(|buffer| queue.get(buffer, 0).map(|byte| assert_eq!(byte, 0)))
    });
}

#[test]
fn too_much_is_an_error_with_the_size_and_the_context_goes_on() {
    on_a_small_device(|queue| {
        let error =
            queue.zeros::<u8>(2 * CAPACITY).and_then(|huge| queue.get(&huge, 0)).unwrap_err();
        assert_eq!(error.code(), Some(ErrorCode::MemObjectAllocationFailure));
        assert!(error.to_string().contains(&(2 * CAPACITY).to_string()), "{error}");
        programs::buffers(queue)
    });
}

#[test]
fn shared_memory_that_was_dropped_makes_room_for_more() {
    on_fault_driver(|| {
        let (queue, is_full) = (new_queue().unwrap(), AtomicBool::new(false));
        play(&[Arc::new(move |call| match call.name {
            "clSVMAlloc" if is_full.swap(true, Ordering::SeqCst) => Some(0),
            "clSVMFree" => {
                is_full.store(false, Ordering::SeqCst);
                None
            }
            _ => None,
        })]);
        for _ in 0..20 {
            drop(queue.svm::<u8>(MIB, Svm::Coarse).unwrap());
        }
        let _kept = queue.svm::<u8>(MIB, Svm::Coarse).unwrap();
        let error = queue.svm::<u8>(MIB, Svm::Coarse).unwrap_err();
        assert_eq!(error.code(), Some(ErrorCode::MemObjectAllocationFailure));
    });
}
