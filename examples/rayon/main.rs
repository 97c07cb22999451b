//! Rayon's tasks prepare data on every core and hand it to one device.

use ferrocl::prelude::*;
use rayon::prelude::*;

const LEN: u64 = 50_000;

fn main() -> ferrocl::Result<()> {
    let total: u64 = with_default(|| {
        // Each task enters the scope itself: a worker has none, or that of a task it has paused.
        let scope = Scope::current()?;
        (0..16).into_par_iter().map(|part| scope.run(|| sum_of_squares(part * LEN))).sum()
    })?;
    let n = 16 * LEN - 1;
    assert_eq!(total, n * (n + 1) * (2 * n + 1) / 6);
    println!("The squares up to {n} sum to {total}, as the formula says.");
    Ok(())
}

fn sum_of_squares(first: u64) -> ferrocl::Result<u64> {
    let numbers: Vec<u64> = (first..first + LEN).collect();
    Buffer::from_slice(&numbers)?.map(|number| number * number)?.sum()
}
