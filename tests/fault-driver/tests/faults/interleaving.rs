//! A replay arrives at each launch of a primitive in turn. The primitive sees its input as it was
//! before the replay, or after it.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl_fault_driver::play;
use ferrocl_tests::Rng;

use crate::{new_queue, on_fault_driver};

const LEN: usize = 1 << 15;

type Primitive = fn(&mut Buffer<u32>) -> Result<Vec<u32>>;

const PRIMITIVES: [(&str, Primitive); 5] = [
    ("scan", |numbers| numbers.inclusive_scan()?.to_vec()),
    ("filter", |numbers| numbers.filter(|x| x.lt(LEN as u32))?.to_vec()),
    ("argsort", |keys| keys.argsort()?.to_vec()),
    ("sort", |keys| keys.sort().and_then(|()| keys.to_vec())),
    ("scatter", |indices| {
        let mut target = Buffer::zeros(LEN)?;
        target.scatter(indices, &Buffer::<u32>::iota(LEN)?).and_then(|()| target.to_vec())
    }),
];

/// The result with a replay of `wild` over `valid` at launch number `n`, if there are that many.
fn with_replay_at(
    n: usize,
    primitive: Primitive,
    [valid, wild]: &[Vec<u32>; 2],
) -> Result<Option<Result<Vec<u32>>>> {
    let (mut input, source) = (Buffer::from_slice(valid)?, Buffer::from_slice(wild)?);
    let mut overwrite = Queue::current()?.record(|into| into.copy(&source, &mut input))?;
    let (launches, (start, started)) = (AtomicUsize::new(0), mpsc::channel());
    let caller = thread::current().id();
    play(&[Arc::new(move |call| {
        let is_launch = call.name == "clEnqueueNDRangeKernel";
        let number = launches.fetch_add(is_launch.into(), SeqCst);
        if is_launch && number == n {
            start.send(()).unwrap();
        }
        // From that launch to the next, every call leaves the replay time to come between them.
        if number + usize::from(is_launch) == n + 1 && thread::current().id() == caller {
            thread::sleep(Duration::from_millis(3));
        }
        None
    })]);
    let replayer = thread::spawn(move || started.recv().map(|()| overwrite.replay()));
    let result = primitive(&mut input);
    play(&[]);
    Ok(replayer.join().unwrap().ok().map(|_| result))
}

#[test]
fn no_replay_comes_between_the_launches_of_a_primitive() {
    let run = || {
        let states = [Vec::from_iter((0..LEN as u32).rev()), Rng::new(1).vec(LEN, Rng::u32)];
        for (name, primitive) in PRIMITIVES {
            let alone = |state: &Vec<u32>| primitive(&mut Buffer::from_slice(state).unwrap()).ok();
            // Keys may be overwritten as soon as they are sorted.
            let allowed = [alone(&states[0]), alone(&states[1]), Some(states[1].clone())];
            for n in 0.. {
                let Some(result) = with_replay_at(n, primitive, &states)? else {
                    assert!(n > 1, "{name} makes {n} launches");
                    break;
                };
                assert!(allowed.contains(&result.ok()), "{name} is torn at launch {n}");
            }
        }
        Ok(())
    };
    on_fault_driver(|| with_queue(&new_queue().unwrap(), run).unwrap());
}
