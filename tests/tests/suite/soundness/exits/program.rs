//! A program that ends in one way while work is pending.
//!
//! The test runner never lets a test have the main thread. So this runs before the runner does, in
//! a process whose [`VARIABLE`] is `ENDING STATE`, and ends as the return from `main` would.

use std::any::Any;
use std::cell::RefCell;
use std::{env, panic, process, thread};

use ferrocl::prelude::*;
use ferrocl::{Error, Result, TransferMode};
use ferrocl_tests::{PATIENCE, scaled};

thread_local! {
    static KEPT: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

pub const VARIABLE: &str = "FERROCL_TEST_EXIT";

#[used]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
static BEFORE_THE_RUNNER: extern "C" fn() = main_if_asked;

extern "C" fn main_if_asked() {
    let Ok(words) = env::var(VARIABLE) else { return };
    let (ending, state) = words.split_once(' ').expect("two words");
    let outcome = panic::catch_unwind(|| match ending {
        // The main thread never uses the library.
        "thread" => thread::scope(|scope| scope.spawn(|| run(ending, state)).join().unwrap()),
        _ => run(ending, state),
    });
    process::exit(outcome.map_or(101, |returned| returned.is_err().into()))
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
