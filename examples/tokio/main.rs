//! Transfers and events are futures, so tasks on one thread share a device without blocking it.

use ferrocl::prelude::*;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A thread's scope does not follow a task across `.await`. The process's serves them all.
    set_default()?;
    let tasks: Vec<_> = (1..=8).map(|size| tokio::spawn(sort(size * 10_000))).collect();
    for task in tasks {
        let sorted = task.await??;
        assert!(sorted.iter().copied().eq(0..sorted.len() as u32));
    }
    Queue::current()?.marker()?.await?;
    println!("Eight tasks each got their numbers back in order.");
    Ok(release_context()?)
}

async fn sort(len: u32) -> ferrocl::Result<Vec<u32>> {
    // Multiplying by a prime that does not divide `len` is a shuffle.
    let shuffled: Vec<u32> = (0..len).map(|i| i * 7919 % len).collect();
    let mut numbers = Buffer::zeros(shuffled.len())?;
    numbers.write_async(shuffled)?.await?;
    numbers.sort()?;
    numbers.to_vec_async()?.await
}
