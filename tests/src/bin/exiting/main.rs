//! `exiting ENDING STATE` ends in one way while work is pending, for the tests of a clean exit.

use std::any::Any;
use std::cell::RefCell;
use std::{env, process, thread};

use ferrocl::prelude::*;
use ferrocl::{Error, Result, TransferMode};
use ferrocl_tests::{PATIENCE, scaled};

thread_local! {
    static KEPT: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

fn main() -> Result<()> {
    let [ending, state] = [1, 2].map(|index| env::args().nth(index).expect("two arguments"));
    if ending == "thread" {
        // The main thread never uses the library.
        return thread::spawn(move || run(&ending, &state)).join().unwrap();
    }
    run(&ending, &state)
}

fn run(ending: &str, state: &str) -> Result<()> {
    // Used before the library is, so that it is destroyed after the library's own thread-locals.
    KEPT.take();
    match state {
        "scope" => with_default(|| end(ending, state)),
        "default" => set_default().and_then(|()| end(ending, state)),
        _ => with_queue(&Context::builder().build()?.default_queue()?, || end(ending, state)),
    }
}

fn end(ending: &str, state: &str) -> Result<()> {
    let queue = Queue::current()?;
    let ended = queue.marker()?;
    start_work(&queue, state)?;
    println!("pending");
    match ending {
        "return" => Ok(()),
        "error" => Err(Error::other("on purpose")),
        "exit" => process::exit(7),
        "thread" => process::exit(8),
        "callback" => {
            ended.on_complete(|_| process::exit(9))?;
            thread::sleep(PATIENCE);
            Ok(())
        }
        _ => panic!("on purpose"),
    }
}

fn start_work(queue: &Queue, state: &str) -> Result<()> {
    let count = Program::build(include_str!("count.cl"))?.kernel("count")?;
    let (mut counts, mut large) = (Buffer::<u32>::zeros(64)?, Buffer::<u8>::zeros(8 << 20)?);
    for _ in 0..20 {
        // SAFETY: each work-item changes its own element.
        unsafe { count.launch(counts.len(), (&mut counts, scaled(20_000u32, 2)))? };
    }
    queue.flush()?;
    match state {
        "thread-local" => {
            let kept = (counts.to_vec_async()?, counts, count, UserEvent::new(queue.context())?);
            KEPT.with_borrow_mut(|all| all.push(Box::new(kept)));
        }
        "futures" => {
            for _ in 0..50 {
                let pinned = Pinned::<u32>::zeros(counts.len())?;
                counts.read_async(pinned)?.event().on_complete(drop)?;
            }
        }
        "staged" => {
            queue.context().set_transfer_mode(TransferMode::Staged);
            drop((large.write_async(vec![1; 8 << 20])?, large.to_vec_async()?));
        }
        "user-event" => {
            let never = UserEvent::new(queue.context())?;
            queue.after(&[&never]).fill(&mut large, 1)?;
            std::mem::forget(never);
        }
        _ => {}
    }
    Ok(())
}
