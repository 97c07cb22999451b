//! A non-blocking transfer on one queue while a kernel runs on another.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};

use ferrocl::prelude::*;

use crate::Result;
use crate::bench::Bench;
use crate::data::{MIB, random_words, show_bytes, source};
use crate::measure::{on_queue, timed};
use crate::table::{Goal, Table};

pub fn run(bench: &Bench) -> Result {
    let columns: [&[&str]; 3] = [&["together"], &[], &["transfer alone", "kernel alone"]];
    let table = Table::new(bench, "A transfer beside a kernel on another queue", columns);
    let (compute, bytes) = (&bench.queue, if bench.on_gpu { 257 * MIB } else { 50 * MIB });
    let transfers = Queue::new(compute.context(), bench.device(), QueueProperties::empty())?;

    let data = random_words(bytes / 4);
    let (buffer, owner) = (RefCell::new(transfers.upload(&data)?), RefCell::new(data.clone()));
    let churn = Churn::new(bench)?;

    for is_upload in [true, false] {
        let with_transfer = |beside: &dyn Fn() -> ferrocl::Result<()>| {
            let pending = match is_upload {
                true => transfers.write_async(&mut buffer.borrow_mut(), owner.take())?,
                false => transfers.read_async(&buffer.borrow(), owner.take())?,
            };
            beside()?;
            pending.wait().map(|returned| *owner.borrow_mut() = returned)
        };
        let arrived = |()| Ok(*owner.borrow() == data && buffer.borrow().to_vec()? == data);
        let entries = || {
            with_transfer(&|| Ok(()))?;
            churn.last_about(timed(|| Ok(with_transfer(&|| Ok(()))?))?.0)?;
            Ok(vec![
                on_queue(
                    compute,
                    || with_transfer(&|| churn.run()),
                    |()| Ok(arrived(())? && churn.is_right()?),
                ),
                on_queue(compute, || with_transfer(&|| Ok(())), arrived),
                on_queue(compute, || churn.run(), |()| churn.is_right()),
            ])
        };
        let case = format!(
            "{} {}",
            if is_upload { "write_async" } else { "read_async" },
            show_bytes(bytes)
        );
        table.row(&case, entries, |times| {
            let [transfer, kernel] = times.limits[..] else { return None };
            let hidden = (transfer + kernel - times.ours) / transfer.min(kernel);
            bench.gpu_goal(Goal::share(0.8, hidden, "the shorter hidden"))
        });
    }
    Ok(())
}

/// A kernel of adjustable length.
struct Churn<'a> {
    queue: &'a Queue,
    kernel: Kernel,
    states: RefCell<Buffer<u32>>,
    rounds: Cell<u32>,
}

impl<'a> Churn<'a> {
    const LEN: usize = 1 << 18;

    fn new(bench: &'a Bench) -> Result<Self> {
        let kernel = Program::build(source(0))?.kernel("churn")?;
        let states = RefCell::new(Buffer::zeros(Self::LEN)?);
        Ok(Self { queue: &bench.queue, kernel, states, rounds: Cell::new(64) })
    }

    fn run(&self) -> ferrocl::Result<()> {
        let states = &mut *self.states.borrow_mut();
        // SAFETY: each work-item writes its own element of a buffer of that length.
        unsafe { self.queue.launch(&self.kernel, Self::LEN, (self.rounds.get(), states)) }?;
        self.queue.finish()
    }

    /// The first steps are rough, since the launch itself takes time.
    fn last_about(&self, seconds: f64) -> Result {
        for _ in 0..4 {
            let (taken, ()) = timed(|| Ok(self.run()?))?;
            self.rounds.set((f64::from(self.rounds.get()) * seconds / taken).max(1.0) as u32);
        }
        Ok(())
    }

    fn is_right(&self) -> ferrocl::Result<bool> {
        let step =
            |state: u32, _| (state ^ (state >> 15)).wrapping_mul(0x2c1b_3c6d).wrapping_add(1);
        let last = Self::LEN - 1;
        Ok(self.states.borrow().get(last)? == (0..self.rounds.get()).fold(last as u32, step))
    }
}
