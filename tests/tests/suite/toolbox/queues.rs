//! Where and when primitives run.

use std::thread;

use ferrocl::constants::QueueProperties;
use ferrocl::prelude::*;
use ferrocl::{MemOptions, Queue, Result, UserEvent};
use ferrocl_tests::{Capability, Rng, queue, require};

use super::cases::*;

#[test]
fn primitives_that_return_no_host_value_do_not_wait() -> Result<()> {
    let queue = queue();
    let mut x = queue.upload(&[3u32, 1, 2])?;
    let offsets = queue.upload(&[0u32, 2, 3])?;
    let gate = UserEvent::new(queue.context())?;
    let gated = queue.after(&[&gate.event()]);
    x.on_mut(&gated).sort()?;
    let sums = x.on(&gated).inclusive_scan()?;
    let doubled = sums.on(&gated).map(|v| v * 2)?;
    let segments = sums.on(&gated).segments(&offsets).sum()?;
    gate.complete()?;
    assert_holds(&doubled, &[2, 6, 12]);
    assert_holds(&segments, &[4, 6]);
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
    assert_refused(x.on(&queue()).sum(), &["`sum`", "another context"]);
}

#[test]
fn buffers_are_generated_on_an_explicit_queue() -> Result<()> {
    let queue = queue();
    assert_holds(&queue.iota::<u32>(3)?, &[0, 1, 2]);
    assert_holds(&queue.from_fn(3, |i| i.cast::<u32>())?, &[0, 1, 2]);
    Ok(())
}

#[test]
fn access_that_a_buffers_flags_forbid_is_refused_in_the_callers_terms() -> Result<()> {
    let queue = queue();
    let made_with = |flags| queue.zeros_with::<u32>(4, &MemOptions::new(flags));
    let mut write_only = made_with(MemFlags::WRITE_ONLY)?;
    let mut read_only = made_with(MemFlags::READ_ONLY)?;
    assert_refused(write_only.sum(), &["`sum` must read", "WRITE_ONLY"]);
    assert_refused(read_only.dot(&write_only), &["`dot` must read", "WRITE_ONLY"]);
    assert_refused(write_only.map_in_place(|v| v + 1), &["`map_in_place` must read"]);
    assert_refused(write_only.sort(), &["`sort` must read"]);
    assert_refused(read_only.sort(), &["`sort` must write", "READ_ONLY"]);
    write_only.fill_iota()?;
    assert_holds(&write_only, &[0, 1, 2, 3]);
    Ok(())
}

#[test]
fn a_failure_names_no_kernel_of_ours() -> Result<()> {
    let queue = queue();
    let (mut x, gate) = (queue.zeros::<u32>(4)?, UserEvent::new(queue.context())?);
    queue.after(&[&gate]).fill(&mut x, 1)?;
    gate.fail(-1)?;
    let message = x.sum().unwrap_err().to_string();
    assert!(message.contains("`sum`") && !message.contains("kernel"), "{message}");
    queue.fill(&mut x, 2)?;
    assert_holds(&x, &[2; 4]);
    Ok(())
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
