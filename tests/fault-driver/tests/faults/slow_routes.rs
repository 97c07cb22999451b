//! The choice between staging and a plain call, on a GPU that is slow at one of them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use ferrocl::Result;
use ferrocl::constants::{DeviceInfo, DeviceType};
use ferrocl::prelude::*;
use ferrocl_fault_driver::roles::{answering, failing};
use ferrocl_fault_driver::{Role, play};
use ferrocl_tests::{Capability, PATIENCE, require};

use crate::{new_queue, on_fault_driver};

const BYTES: usize = 4 << 20;

static LAST_SIZE: AtomicU64 = AtomicU64::new(0);

fn went_whole() -> bool {
    LAST_SIZE.load(Ordering::Relaxed) == BYTES as u64
}

/// Adds these milliseconds to a transfer that is one call, and to one that comes in pieces.
fn delaying(whole: u64, pieces: u64) -> Role {
    Arc::new(move |call| {
        if matches!(call.name, "clEnqueueWriteBuffer" | "clEnqueueReadBuffer") {
            let size = call.word("size");
            LAST_SIZE.store(size, Ordering::Relaxed);
            sleep(Duration::from_millis(if went_whole() {
                whole
            } else {
                pieces * size / BYTES as u64
            }));
        }
        None
    })
}

/// Gives `test` a buffer on a GPU whose context has begun to stage.
fn on_a_gpu(delays: Role, test: impl FnOnce(&Queue, &mut Buffer<u8>) -> Result<()>) {
    require!(Capability::TwoCores);
    let run = || {
        play(&[
            answering(
                "clGetDeviceInfo",
                DeviceInfo::Type.code(),
                &DeviceType::GPU.bits().to_ne_bytes(),
            ),
            answering("clGetDeviceInfo", DeviceInfo::HostUnifiedMemory.code(), &[0; 4]),
            delays,
        ]);
        let (queue, zeros, started) = (new_queue()?, vec![0; BYTES], Instant::now());
        let mut buffer = queue.upload(&zeros)?;
        while went_whole() {
            assert!(started.elapsed() < PATIENCE, "staging never began");
            queue.write(&mut buffer, &zeros)?;
        }
        test(&queue, &mut buffer)
    };
    on_fault_driver(|| run().unwrap());
}

/// For six round trips, whether the write and the read were one call.
fn round_trips(queue: &Queue, buffer: &mut Buffer<u8>) -> Result<Vec<[bool; 2]>> {
    let mut seen = vec![0; BYTES];
    let round_trip = |round| {
        let data = vec![round; BYTES];
        queue.write(buffer, &data)?;
        let write = went_whole();
        queue.read(buffer, &mut seen)?;
        assert!(seen == data, "round {round} read back other data");
        Ok([write, went_whole()])
    };
    (1..=6).map(round_trip).collect()
}

fn round_trip_async(queue: &Queue, buffer: &mut Buffer<u8>) -> Result<[bool; 2]> {
    let data = queue.write_async(buffer, vec![9; BYTES])?.wait()?;
    let write = went_whole();
    assert!(queue.read_async(buffer, vec![0; BYTES])?.wait()? == data);
    Ok([write, went_whole()])
}

#[test]
fn transfers_go_plainly_where_staging_is_slower() {
    on_a_gpu(delaying(0, 100), |queue, buffer| {
        assert_eq!(round_trips(queue, buffer)?[5], [true; 2]);
        assert_eq!(round_trip_async(queue, buffer)?, [true; 2]);
        Ok(())
    });
}

#[test]
fn slow_staging_stays_where_a_plain_call_proves_slower_still() {
    on_a_gpu(delaying(150, 4), |queue, buffer| {
        let trips = round_trips(queue, buffer)?;
        assert!(trips.contains(&[true; 2]) && trips[5] == [false; 2], "{trips:?}");
        assert_eq!(round_trip_async(queue, buffer)?, [false; 2]);
        Ok(())
    });
}

#[test]
fn non_blocking_transfers_alone_find_their_way_back_to_staging() {
    on_a_gpu(delaying(40, 120), |queue, buffer| {
        assert_eq!(round_trips(queue, buffer)?[5], [true; 2]);
        play(&[delaying(0, 0)]);
        let (mut data, mut staged_in_a_row) = (vec![1; BYTES], 0);
        for _ in 0..1000 {
            data = queue.write_async(buffer, data)?.wait()?;
            staged_in_a_row = if went_whole() { 0 } else { staged_in_a_row + 1 };
            if staged_in_a_row == 5 {
                return Ok(());
            }
        }
        panic!("the transfers stayed plain");
    });
}

#[test]
fn a_refused_plain_write_does_not_hide_an_earlier_failure() {
    on_a_gpu(delaying(0, 100), |queue, buffer| {
        assert_eq!(round_trips(queue, buffer)?[5], [true; 2]);
        let gate = UserEvent::new(queue.context())?;
        queue.after(&[&gate]).fill(buffer, 7)?;
        gate.fail(-1)?;
        assert!(queue.finish().is_err());
        play(&[failing("clEnqueueWriteBuffer", -12345)]);
        assert!(queue.write(buffer, &vec![2; BYTES]).is_err());
        assert!(queue.get(buffer, 0).is_err());
        Ok(())
    });
}
