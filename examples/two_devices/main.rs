//! Counts primes on every device at once, even across vendors. Each device has a thread that takes
//! the next block of numbers when it is free, so a faster device does more.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use ferrocl::prelude::*;

const LIMIT: usize = 1 << 20;
const BLOCK: usize = 1 << 15;

fn main() -> ferrocl::Result<()> {
    let mut devices = ferrocl::info::devices()?;
    if devices.len() < 2 {
        // A lone CPU can be two devices.
        let only = ferrocl::info::default_device()?;
        let half = Partition::Equally(only.max_compute_units()? / 2);
        devices = only.partition(half).unwrap_or(devices);
    }

    let next = &AtomicUsize::new(0);
    let counts = thread::scope(|threads| {
        let start =
            |device| threads.spawn(move || Scope::of_device(device)?.run(|| count_primes(next)));
        let workers: Vec<_> = devices.iter().map(start).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).collect::<Result<Vec<_>, _>>()
    })?;

    for (device, count) in devices.iter().zip(&counts) {
        println!("{count:6} primes on {}", device.name()?);
    }
    assert_eq!(counts.iter().sum::<u32>(), sieve());
    println!("Together they agree with the host's sieve, below {LIMIT}.");
    Ok(())
}

#[kernel]
fn count_block(start: u32, count: &[Atomic<u32>]) {
    let (number, mut divisor) = (start + index() as u32, 2);
    while divisor * divisor <= number && !number.is_multiple_of(divisor) {
        divisor += 1;
    }
    if number >= 2 && divisor * divisor > number {
        count[0].fetch_add(1);
    }
}

fn count_primes(next: &AtomicUsize) -> ferrocl::Result<u32> {
    let mut count = Buffer::<u32>::zeros(1)?;
    while let start @ ..LIMIT = next.fetch_add(BLOCK, Ordering::Relaxed) {
        count_block::launch(BLOCK, start as u32, &mut count)?;
        count.queue().finish()?;
    }
    count.get(0)
}

fn sieve() -> u32 {
    let (mut is_prime, mut count) = (vec![true; LIMIT], 0);
    for number in 2..LIMIT {
        if is_prime[number] {
            count += 1;
            (number..LIMIT).step_by(number).for_each(|multiple| is_prime[multiple] = false);
        }
    }
    count
}
