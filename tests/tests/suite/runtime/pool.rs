//! Reuse of device memory.

use ferrocl::prelude::*;
use ferrocl_tests::{Capability, in_child, queue, require, scoped};

use super::{another_queue, refused};

#[test]
fn a_dropped_buffers_memory_is_reused_and_zeroed() {
    scoped(|| {
        let context = Context::current()?;
        context.set_pool_cap(1 << 20);
        for _ in 0..5 {
            let mut temporary = Buffer::<u32>::zeros(1000)?;
            assert_eq!(temporary.to_vec()?, [0; 1000]);
            temporary.fill(0xdead)?;
            assert_eq!(context.pool_stats().live_bytes, 4000);
        }
        let stats = context.pool_stats();
        assert_eq!(
            (stats.misses, stats.hits, stats.idle_bytes, stats.idle_blocks, stats.live_bytes),
            (1, 4, 4000, 1, 0)
        );
        assert_eq!((context.trim_pool(), context.pool_stats().idle_bytes), (4000, 0));
        Ok(())
    });
}

#[test]
fn a_block_serves_a_somewhat_smaller_buffer_but_not_a_tiny_one() {
    require!(Capability::FullSpeed);
    scoped(|| {
        let context = Context::current()?;
        context.set_pool_cap(1 << 20);
        drop(Buffer::filled(1000, 9u8)?);
        assert_eq!(
            (Buffer::<u8>::zeros(901)?.to_vec()?, context.pool_stats().hits),
            (vec![0; 901], 1)
        );
        assert_eq!((Buffer::<u8>::zeros(100)?.len(), context.pool_stats().hits), (100, 1));
        Ok(())
    });
}

#[test]
fn the_pool_evicts_its_oldest_blocks_to_stay_under_its_cap() {
    scoped(|| {
        let context = Context::current()?;
        context.set_pool_cap(10_000);
        for len in [5000, 4000, 2000, 20_000] {
            drop(Buffer::<u8>::zeros(len)?);
        }
        assert_eq!(context.pool_stats().idle_bytes, 6000);
        context.set_pool_cap(3000);
        assert_eq!(context.pool_stats().idle_bytes, 2000);
        Ok(())
    });
}

#[test]
fn memory_that_another_queue_still_uses_is_not_handed_out() {
    scoped(|| {
        let (context, other) = (Context::current()?, another_queue(QueueProperties::empty())?);
        context.set_pool_cap(1 << 20);
        let (source, gate) = (Buffer::filled(256, 1u32)?, UserEvent::new(&context)?);
        let read = other.after(&[&gate]).to_vec_async(&source)?;
        drop(source);
        let newcomer = Buffer::filled(256, 2u32)?;
        assert_eq!((newcomer.to_vec()?, context.pool_stats().hits), (vec![2; 256], 0));
        gate.complete()?;
        assert_eq!(read.wait()?, [1; 256]);
        assert_eq!(
            (Buffer::<u32>::zeros(256)?.to_vec()?, context.pool_stats().hits),
            (vec![0; 256], 1)
        );
        Ok(())
    });
}

#[test]
fn memory_whose_handle_was_given_out_is_not_pooled() {
    scoped(|| {
        Buffer::<u8>::zeros(64)?.as_raw()?;
        assert_eq!(Context::current()?.pool_stats().idle_blocks, 0);
        Ok(())
    });
}

#[test]
fn the_environment_sets_the_cap() {
    in_child(&[("FERROCL_POOL", "Off")], || assert_eq!(queue().context().pool_stats().cap, 0));
    in_child(&[("FERROCL_POOL", "3")], || assert_eq!(queue().context().pool_stats().cap, 3 << 20));
    in_child(&[("FERROCL_POOL", "lots")], || {
        drop(refused(with_default(|| Ok(())), &["FERROCL_POOL", "lots"]))
    });
}
