//! Large transfers, by every route.

use ferrocl::TransferMode;
use ferrocl::prelude::*;
use ferrocl_tests::{Capability, Rng, block_on, in_child, queue, require, scoped};

use super::{add, another_queue, refused};

/// Many pieces, and an odd remainder.
const LEN: usize = (5 << 20) + 12_345;

fn pattern(seed: u32) -> Vec<u32> {
    let tile = Rng::new(seed.into()).vec(10_007, Rng::u32);
    let mut data = tile.repeat(LEN.div_ceil(tile.len()));
    data.truncate(LEN);
    data
}

fn plus(data: &[u32], amount: u32) -> Vec<u32> {
    data.iter().map(|n| n.wrapping_add(amount)).collect()
}

#[test]
fn every_route_gives_the_same_data_in_program_order() {
    require!(Capability::FullSpeed);
    let data = pattern(1);
    let expected = plus(&data, 1);
    for mode in [TransferMode::Auto, TransferMode::Plain, TransferMode::Staged] {
        scoped(|| {
            let context = Context::current()?;
            context.set_transfer_mode(mode);
            let mut numbers = Buffer::from_slice(&data)?;
            // Twice, since the first transfers of a context may go plainly while it pins memory.
            for _ in 0..2 {
                add(&mut numbers, 1)?;
                assert!(
                    numbers.to_vec()? == expected && numbers.slice(3..)?.to_vec()? == expected[3..]
                );
                numbers.slice_mut(1..)?.write(&data[1..])?;
                numbers.slice_mut(..1)?.write(&data[..1])?;
            }
            let written = numbers.write_async(data.clone())?;
            add(&mut numbers, 1)?;
            let read = numbers.to_vec_async()?;
            numbers.fill(0)?;
            assert!(block_on(read)? == expected && written.wait()? == data);
            if mode != TransferMode::Auto {
                assert_eq!(context.staging_bytes() > 0, mode == TransferMode::Staged);
            }
            Ok(())
        });
    }
}

#[test]
fn a_staged_transfer_honours_its_wait_list_across_queues() {
    require!(Capability::FullSpeed);
    scoped(|| {
        let (context, other, data) =
            (Context::current()?, another_queue(QueueProperties::empty())?, pattern(2));
        context.set_transfer_mode(TransferMode::Staged);
        let (mut numbers, gate) = (Buffer::<u32>::zeros(LEN)?, UserEvent::new(&context)?);
        drop(other.after(&[&gate]).write_async(&mut numbers, data.clone())?);
        let read = numbers.to_vec_async()?;
        gate.complete()?;
        assert!(read.wait()? == data);

        let gate = UserEvent::new(&context)?;
        let written = other.after(&[&gate]).write_async(&mut numbers, data)?;
        drop(gate);
        refused(written.wait(), &["dropped"]);
        refused(numbers.to_vec(), &["overwritten"]);
        Ok(())
    });
}

#[test]
fn staging_pins_nothing_until_needed_and_never_more_than_its_budget() {
    require!(Capability::FullSpeed);
    in_child(&[], || {
        let queues = Vec::from_iter((0..18).map(|_| queue()));
        let data = vec![3u8; 2 << 20];
        for queue in &queues {
            queue.to_vec(&queue.upload(&data[..1 << 20]).unwrap()).unwrap();
            assert_eq!(queue.context().staging_bytes(), 0);
            queue.context().set_transfer_mode(TransferMode::Staged);
            assert!(queue.to_vec(&queue.upload(&data).unwrap()).unwrap() == data);
            queue.context().trim_pool();
        }
        let pinned: usize = queues.iter().map(|queue| queue.context().staging_bytes()).sum();
        assert_eq!(pinned, 256 << 20);
    });
}

#[test]
fn the_environment_chooses_the_route() {
    require!(Capability::FullSpeed);
    for (mode, is_staged) in [("plain", false), ("staged", true)] {
        in_child(&[("FERROCL_TRANSFER", mode)], || {
            let (queue, data) = (queue(), vec![3u8; 2 << 20]);
            assert!(queue.to_vec(&queue.upload(&data).unwrap()).unwrap() == data);
            assert_eq!(queue.context().staging_bytes() > 0, is_staged);
        });
    }
    in_child(&[("FERROCL_TRANSFER", "fast")], || {
        refused(with_default(|| Ok(())), &["FERROCL_TRANSFER", "fast"]);
    });
}

#[test]
fn a_buffer_beyond_4_gib_is_filled_and_read_to_its_end() {
    require!(Capability::Gpu, Capability::Allocation(5 << 30));
    scoped(|| {
        let len = (4 << 30) + 1001;
        let mut bytes = Buffer::filled(len, 7u8)?;
        bytes.slice_mut(len - 2..)?.write(&[1, 2])?;
        let all = bytes.to_buffer()?.to_vec()?;
        assert!(all[..len - 2].chunks(1 << 20).all(|chunk| *chunk == [7; 1 << 20][..chunk.len()]));
        assert_eq!(all[len - 2..], [1, 2]);
        Ok(())
    });
}
