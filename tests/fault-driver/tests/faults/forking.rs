//! A forked child has none of its parent's threads, so it must leave their work alone.

use std::process;
use std::sync::Arc;

use ferrocl::{Pinned, Result};
use ferrocl_fault_driver::play;

use crate::{keep_busy, new_queue, on_fault_driver, programs};

/// Less than the ten seconds that a process waits for its own work.
const ALARM_SECONDS: u32 = 9;

fn status_of_a_child_that_exits(after: impl FnOnce()) -> i32 {
    let mut status = -1;
    // SAFETY: the child uses no lock that another thread holds, and `status` has room for the answer.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(ALARM_SECONDS);
            after();
            process::exit(0);
        }
        libc::waitpid(child, &mut status, 0);
    }
    status
}

#[test]
fn a_forked_child_exits_without_waiting_or_calling_the_driver() {
    let run = || -> Result<()> {
        let parent = process::id();
        play(&[Arc::new(move |_| (process::id() != parent).then(|| process::abort()))]);
        let queue = new_queue()?;
        programs::saxpy(&queue)?;
        let mut numbers = queue.zeros::<u32>(4)?;
        let set_free = keep_busy(&queue)?;
        queue.event_of(|queue| queue.fill(&mut numbers, 7))?.on_complete(drop)?;
        let reading = queue.to_vec_async(&numbers)?;
        let status = status_of_a_child_that_exits(|| {});
        set_free()?;
        assert_eq!((status, reading.wait()?), (0, vec![7; 4]));
        Ok(())
    };
    on_fault_driver(|| run().unwrap());
}

#[test]
fn a_forked_child_drops_pinned_memory_without_a_command() {
    on_fault_driver(|| {
        let parent = process::id();
        play(&[Arc::new(move |call| {
            let is_command = call.name.starts_with("clEnqueue");
            (process::id() != parent).then(|| if is_command { process::abort() } else { 0 })
        })]);
        let pinned = Pinned::<u8>::zeros_in(new_queue().unwrap().context(), 64).unwrap();
        assert_eq!(status_of_a_child_that_exits(|| drop(pinned)), 0);
    });
}
