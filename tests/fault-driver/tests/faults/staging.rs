//! The route of a transfer to a device across a bus.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use ferrocl::Result;
use ferrocl::constants::{DeviceInfo, DeviceType};
use ferrocl::prelude::*;
use ferrocl_fault_driver::roles::answering;
use ferrocl_fault_driver::{play, strict};
use ferrocl_tests::{Capability, PATIENCE, require};

use crate::{new_queue, on_fault_driver};

const MIB: usize = 1 << 20;

/// The bytes of the latest read or write that the driver saw.
static LAST_SIZE: AtomicU64 = AtomicU64::new(0);

fn was_one_call(bytes: usize) -> bool {
    LAST_SIZE.load(Ordering::Relaxed) == bytes as u64
}

fn on_a_gpu(test: impl FnOnce(&Queue) -> Result<()>) {
    require!(Capability::TwoCores);
    on_fault_driver(|| {
        play(&[
            answering(
                "clGetDeviceInfo",
                DeviceInfo::Type.code(),
                &DeviceType::GPU.bits().to_ne_bytes(),
            ),
            answering("clGetDeviceInfo", DeviceInfo::HostUnifiedMemory.code(), &[0; 4]),
            Arc::new(|call| {
                if matches!(call.name, "clEnqueueWriteBuffer" | "clEnqueueReadBuffer") {
                    LAST_SIZE.store(call.word("size"), Ordering::Relaxed);
                }
                None
            }),
            strict(),
        ]);
        test(&new_queue().unwrap()).unwrap();
    });
}

#[test]
fn a_first_frame_goes_in_one_call_and_gets_memory_pinned_for_the_next() {
    on_a_gpu(|queue| {
        let (context, frame) = (queue.context(), vec![7u8; 3 * MIB]);
        queue.upload(&frame[..MIB])?;
        let (mut buffer, start) = (queue.upload(&frame)?, Instant::now());
        assert!(was_one_call(frame.len()));
        while context.staging_bytes() == 0 {
            assert!(start.elapsed() < PATIENCE, "nothing was pinned");
            std::thread::sleep(Duration::from_millis(1));
        }
        queue.write_async(&mut buffer, vec![8; 3 * MIB])?.wait()?;
        assert!(!was_one_call(frame.len()) && context.staging_bytes() == 4 * MIB);
        assert!(queue.to_vec(&buffer)? == vec![8; 3 * MIB]);
        Ok(())
    });
}

#[test]
fn a_large_first_transfer_is_staged_through_as_much_memory_as_it_pays_for() {
    on_a_gpu(|queue| {
        let tile = Vec::from_iter((0..10_007u32).map(|n| n.wrapping_mul(2_654_435_761)));
        let data = tile.repeat(130 * MIB / size_of_val(&tile[..]));
        let buffer = queue.upload(&data)?;
        assert!(
            !was_one_call(size_of_val(&data[..])) && queue.context().staging_bytes() == 4 * MIB
        );
        assert!(queue.to_vec(&buffer)? == data);
        assert_eq!(queue.context().staging_bytes(), 8 * MIB);
        Ok(())
    });
}
