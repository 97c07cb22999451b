//! Seeded random programs give what the same steps, one after the other, give on the host.
//!
//! Each program starts on one in-order queue and gains queues and user events as it goes, so it
//! also crosses from a context that makes no events to one that does.

mod primitives;
mod steps;
mod world;

use ferrocl::{Context, Device, TransferMode};
use ferrocl_tests::*;

use super::{by_mode, with_poisoned_heap};
use world::World;

fn run_programs(devices: &[Device], modes: &[TransferMode], out_of_order: bool) {
    with_poisoned_heap(|| {
        for number in 0..by_mode(3, 100) {
            for &mode in modes {
                let family =
                    devices.len() as u64 * 100 + mode as u64 * 10 + u64::from(out_of_order);
                let context = Context::new(devices).unwrap();
                context.set_transfer_mode(mode);
                let mut world = World::new(&context, family * 1000 + number, out_of_order);
                (0..by_mode(400, 1000)).for_each(|_| world.step());
                world.check_everything();
            }
        }
    });
}

#[test]
fn programs_on_in_order_queues_match_the_model() {
    run_programs(&[device()], &[TransferMode::Auto], false);
}

#[test]
fn programs_on_out_of_order_queues_match_the_model() {
    require!(Capability::OutOfOrder);
    run_programs(&[device()], &[TransferMode::Auto], true);
}

#[test]
fn programs_with_staged_transfers_match_the_model() {
    run_programs(&[device()], &[TransferMode::Staged], true);
}

#[test]
fn programs_on_two_devices_match_the_model() {
    require!(Capability::TwoDevices);
    run_programs(&devices()[..2], &[TransferMode::Auto, TransferMode::Staged], true);
}
