//! Sixteen threads that share everything, from a cold start.

use std::sync::{Barrier, OnceLock, RwLock};
use std::thread;

use ferrocl::prelude::*;
use ferrocl::{Result, TransferMode};
use ferrocl_tests::*;

use super::{Mix, another_queue, by_mode, with_poisoned_heap};

const THREADS: u32 = 16;
const LEN: usize = 8;

fn on_every_thread(work: impl Fn(u32) -> Result<()> + Sync) {
    let (start, work) = (&Barrier::new(THREADS as usize), &work);
    thread::scope(|scope| {
        for number in 0..THREADS {
            scope.spawn(move || {
                start.wait();
                work(number).unwrap();
            });
        }
    });
}

struct Shared {
    mix: Mix,
    ones: Buffer<u32>,
    /// Each launch mixes the same values into it, so only their number decides the result.
    total: RwLock<(Buffer<u32>, u32)>,
}

impl Shared {
    fn new() -> Self {
        let total = RwLock::new((Buffer::zeros(LEN).unwrap(), 0));
        let mix = Mix::new(&Context::current().unwrap());
        Self { mix, ones: Buffer::filled(LEN, 1).unwrap(), total }
    }

    fn round(&self, queue: &Queue, salt: u32) -> Result<()> {
        let mut own = queue.zeros(LEN)?;
        self.mix.launch(queue, &self.ones, &mut own, salt, 0)?;
        {
            let (total, expected) = &mut *self.total.write().unwrap();
            self.mix.launch(queue, &self.ones, total, 0, 0)?;
            *expected = Mix::on_host(1, *expected, 0);
        }
        let (total, expected) = &*self.total.read().unwrap();
        let seen = match salt % 3 {
            0 => queue.to_vec(total)?,
            1 => block_on(queue.to_vec_async(total)?)?,
            _ => queue.with_mapped(total, <[u32]>::to_vec)?,
        };
        assert_eq!(seen, [*expected; LEN]);
        assert_eq!(queue.to_vec(&own)?, [1 + salt; LEN]);
        Ok(())
    }
}

#[test]
fn threads_share_a_kernel_buffers_and_the_default_scope_from_a_cold_start() {
    for _ in 0..by_mode(1, 20) {
        in_child(&[], || {
            let shared = OnceLock::new();
            on_every_thread(|number| {
                for round in 0..by_mode(20, 100) {
                    with_default(|| {
                        // Some threads turn to queues of their own while the rest carry on.
                        let mut queue = Queue::current()?;
                        if round >= 8 && number % 2 == 0 {
                            queue = another_queue(&queue, number % 4 == 0);
                        }
                        shared.get_or_init(Shared::new).round(&queue, number * 1000 + round)
                    })?;
                }
                Ok(())
            });
        });
    }
}

#[test]
fn threads_rebind_the_process_scope_while_others_use_it() {
    in_child(&[], || {
        on_every_thread(|number| {
            for _ in 0..by_mode(10, 200) {
                match number % 4 {
                    0 => release_context()?,
                    1 => set_queue(&queue()),
                    _ => set_default()?,
                }
                match Buffer::filled(LEN, number) {
                    Err(ferrocl::Error::NoScope) => {}
                    made => assert_eq!(made?.to_vec()?, [number; LEN]),
                }
            }
            Ok(())
        });
    });
}

#[test]
fn threads_write_and_map_their_own_parts_of_one_buffer() {
    fn fill_with_indices(queue: &Queue, part: &mut BufferSlice<u32>) -> Result<()> {
        let (first, len) = (part.offset() as u32, part.len());
        if len > LEN {
            let (mut front, mut back) = part.split_at_mut(len / 2)?;
            return thread::scope(|scope| {
                let other = another_queue(queue, len == 2 * LEN);
                let other = scope.spawn(move || fill_with_indices(&other, &mut front));
                fill_with_indices(queue, &mut back).and(other.join().unwrap())
            });
        }
        for round in 0..by_mode(10, 200) {
            queue.write(part, &Vec::from_iter((first + round..).take(len)))?;
            queue.with_mapped_mut(part, |part| part.iter_mut().for_each(|n| *n -= round))?;
            assert_eq!(queue.to_vec(part)?, Vec::from_iter((first..).take(len)));
        }
        Ok(())
    }
    for mode in [TransferMode::Plain, TransferMode::Staged] {
        let queue = queue();
        queue.context().set_transfer_mode(mode);
        let mut whole = queue.zeros(THREADS as usize * LEN).unwrap();
        fill_with_indices(&queue, &mut whole).unwrap();
        assert_eq!(whole.to_vec().unwrap(), Vec::from_iter(0..whole.len() as u32));
    }
}

#[test]
fn an_unmap_spares_another_threads_pending_map_of_the_same_elements() {
    with_poisoned_heap(|| {
        let queue = queue();
        let shared = queue.upload(&[7u32; LEN]).unwrap();
        let go = UserEvent::new(queue.context()).unwrap();
        let held = another_queue(&queue, false).after(&[&go]);
        let map = |queue: &Queue| {
            assert_eq!(queue.with_mapped(&shared, <[u32]>::to_vec).unwrap(), [7; LEN]);
            queue.finish().unwrap();
        };
        // The pauses only make the order that matters likely: any order must work.
        let pause = || thread::sleep(std::time::Duration::from_millis(50));
        thread::scope(|scope| {
            scope.spawn(|| map(&held));
            pause();
            scope.spawn(|| map(&queue));
            pause();
            go.complete().unwrap();
        });
    });
}

#[test]
fn a_blocking_read_is_over_on_return_although_other_threads_flush_its_queue() {
    let queue = queue();
    on_every_thread(|number| {
        let numbers = queue.upload(&[number + 1; LEN])?;
        for _ in 0..by_mode(1000, 20_000) {
            queue.flush()?;
            assert_eq!(queue.get(&numbers, 0)?, number + 1);
        }
        Ok(())
    });
}

#[test]
fn threads_set_the_user_events_that_others_wait_behind() {
    let first = queue();
    on_every_thread(|number| {
        let queue = another_queue(&first, number % 2 == 0);
        for round in 0..by_mode(6, 200) {
            let (mut numbers, go) = (queue.zeros(LEN)?, UserEvent::new(queue.context())?);
            queue.after(&[&go]).fill(&mut numbers, round)?;
            let fails = round % 3 == 0;
            let setter = thread::spawn(move || if fails { go.fail(-1) } else { go.complete() });
            assert_eq!(queue.to_vec(&numbers).ok(), (!fails).then(|| vec![round; LEN]));
            setter.join().unwrap()?;
        }
        Ok(())
    });
}
