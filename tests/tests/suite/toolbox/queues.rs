//! Where and when primitives run, and the memory that they take.

use std::thread;

use ferrocl::constants::QueueProperties;
use ferrocl::prelude::*;
use ferrocl::{Queue, Result, UserEvent};
use ferrocl_tests::{Capability, Rng, queue, require};

use super::cases::*;

#[test]
fn primitives_that_return_no_host_value_do_not_wait() -> Result<()> {
    let queue = queue();
    let mut x = queue.upload(&[3u32, 1, 2])?;
    let gate = UserEvent::new(queue.context())?;
    let gated = queue.after(&[&gate.event()]);
    x.on_mut(&gated).sort()?;
    let sums = x.on(&gated).inclusive_scan()?;
    let doubled = sums.on(&gated).map(|v| v * 2)?;
    gate.complete()?;
    assert_holds(&doubled, &[2, 6, 12]);
    Ok(())
}

#[test]
fn the_steps_of_a_primitive_keep_their_order_on_an_out_of_order_queue() {
    require!(Capability::OutOfOrder, Capability::FullSpeed);
    let own = queue();
    let unordered = QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let other = Queue::new(own.context(), own.device(), unordered).unwrap();
    let mut keys = Rng::new(3).vec(large(), Rng::u32);
    let mut buffer = own.upload(&keys).unwrap();
    buffer.on_mut(&other).sort().unwrap();
    keys.sort();
    assert_holds(&buffer, &keys);
}

#[test]
fn a_queue_of_another_context_is_refused() {
    let x = queue().upload(&[1u32, 2]).unwrap();
    assert_refused(x.on(&queue()).sum(), &["primitive's buffers", "context"]);
}

#[test]
fn threads_share_programs_from_a_cold_start() {
    require!(Capability::FullSpeed);
    let x = queue().upload(&Vec::from_iter(0..100u32)).unwrap();
    thread::scope(|scope| {
        for factor in 0..8 {
            let x = &x;
            scope.spawn(move || {
                assert_eq!(x.map(|v| v * factor).unwrap().get(99).unwrap(), 99 * factor)
            });
        }
    });
}

/// What a primitive took from the pool and gave back lies idle there afterwards.
#[test]
fn scratch_memory_stays_within_its_bounds() {
    require!(Capability::FullSpeed);
    let queue = queue();
    let (context, bytes) = (queue.context(), 4 << 20);
    context.set_pool_cap(16 * bytes);
    let mut x = queue.zeros::<u32>(bytes / 4).unwrap();
    let scratch = || {
        queue.finish().unwrap();
        context.trim_pool() as f64 / bytes as f64
    };
    x.sum().unwrap();
    assert!(scratch() <= 0.05);
    x.inclusive_scan_in_place().unwrap();
    assert!(scratch() <= 0.05);
    x.sort().unwrap();
    assert!((1.0..=1.15).contains(&scratch()));
}
