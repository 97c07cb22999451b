//! The choice between staging and a plain call, on a GPU that is slow at one of them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use ferrocl::Result;
use ferrocl::constants::{DeviceInfo, DeviceType};
use ferrocl_fault_driver::play;
use ferrocl_fault_driver::roles::answering;
use ferrocl_tests::{Capability, PATIENCE, require};

use crate::{new_queue, on_fault_driver};

const BYTES: usize = 4 << 20;

/// Whether each kind of transfer ends up as one call, if either such calls or pieces are slow.
fn go_whole(whole_is_slow: bool) -> Result<[bool; 4]> {
    let last_size = Arc::new(AtomicU64::new(0));
    let report = last_size.clone();
    play(&[
        answering(
            "clGetDeviceInfo",
            DeviceInfo::Type.code(),
            &DeviceType::GPU.bits().to_ne_bytes(),
        ),
        answering("clGetDeviceInfo", DeviceInfo::HostUnifiedMemory.code(), &[0; 4]),
        Arc::new(move |call| {
            if matches!(call.name, "clEnqueueWriteBuffer" | "clEnqueueReadBuffer") {
                let size = call.word("size");
                report.store(size, Ordering::Relaxed);
                if (size == BYTES as u64) == whole_is_slow {
                    sleep(Duration::from_millis(size / (BYTES as u64 / 100)));
                }
            }
            None
        }),
    ]);
    let went_whole = || last_size.load(Ordering::Relaxed) == BYTES as u64;
    let (queue, started) = (new_queue()?, Instant::now());
    let (mut buffer, mut seen) = (queue.upload(&vec![0u8; BYTES])?, vec![0; BYTES]);
    while went_whole() {
        assert!(started.elapsed() < PATIENCE, "staging never began");
        queue.write(&mut buffer, &seen)?;
    }
    let (mut write, mut read) = (false, false);
    for round in 1..=6 {
        let data = vec![round; BYTES];
        queue.write(&mut buffer, &data)?;
        write = went_whole();
        queue.read(&buffer, &mut seen)?;
        read = went_whole();
        assert!(seen == data, "round {round} read back other data");
    }
    let data = queue.write_async(&mut buffer, vec![9; BYTES])?.wait()?;
    let write_async = went_whole();
    assert!(queue.read_async(&buffer, seen)?.wait()? == data);
    Ok([write, read, write_async, went_whole()])
}

#[test]
fn transfers_go_plainly_where_staging_is_slower() {
    require!(Capability::TwoCores);
    on_fault_driver(|| assert_eq!(go_whole(false).unwrap(), [true; 4]));
}

#[test]
fn slow_staging_stays_where_a_plain_call_is_slower_still() {
    require!(Capability::TwoCores);
    on_fault_driver(|| assert_eq!(go_whole(true).unwrap(), [false; 4]));
}
