//! Wait lists, markers, barriers, callbacks, futures and timing.

use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use ferrocl::Error;
use ferrocl::constants::{CommandType, ExecutionStatus};
use ferrocl::prelude::*;
use ferrocl_tests::{Capability, PATIENCE, block_on, device, require, scaled, scoped};

use super::{add, another_queue, kernel, refused};

fn gate() -> ferrocl::Result<UserEvent> {
    UserEvent::new(&Context::current()?)
}

#[test]
fn a_command_waits_for_a_user_event_set_by_another_thread() {
    scoped(|| {
        let (queue, mut numbers, gate) = (Queue::current()?, Buffer::<u32>::zeros(4)?, gate()?);
        let filled = queue.after(&[&gate]).event_of(|queue| queue.fill(&mut numbers, 3))?;
        queue.flush()?;
        assert_ne!(filled.status()?, ExecutionStatus::Complete);
        assert_eq!(Buffer::from_slice(&[1u8; 300_000])?.len(), 300_000, "an upload need not wait");
        std::thread::spawn(|| {
            std::thread::sleep(Duration::from_millis(20));
            gate.complete().unwrap();
        });
        assert_eq!(numbers.to_vec()?, [3; 4]);
        assert_eq!(
            (filled.status()?, filled.command_type()?),
            (ExecutionStatus::Complete, CommandType::FillBuffer)
        );
        Ok(())
    });
}

#[test]
fn an_empty_command_still_waits_for_its_wait_list() {
    scoped(|| {
        let (mut empty, gate) = (Buffer::<u32>::zeros(0)?, gate()?);
        let gated = Queue::current()?.after(&[&gate]);
        let launched = gated.event_of(|queue| with_queue(queue, || add(&mut empty, 1)))?;
        let read = gated.to_vec_async(&empty)?;
        assert_ne!(launched.status()?, ExecutionStatus::Complete);
        assert_ne!(read.event().status()?, ExecutionStatus::Complete);
        drop(gate);
        refused(launched.wait(), &["dropped"]);
        refused(read.wait(), &["dropped"]);
        refused(gated.write(&mut empty, &[]), &["dropped"]);
        Ok(())
    });
}

#[test]
fn markers_and_barriers_order_an_out_of_order_queue() {
    require!(Capability::OutOfOrder);
    scoped(|| {
        let (queue, gate) =
            (another_queue(QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE)?, gate()?);
        let (mut first, mut second) = (queue.zeros::<u8>(4)?, queue.zeros::<u8>(4)?);
        queue.after(&[&gate]).fill(&mut first, 1)?;
        let (marker, barrier) = (queue.marker()?, queue.barrier()?);
        let behind = queue.event_of(|queue| queue.fill(&mut second, 2))?;
        for event in [&marker, &barrier, &behind] {
            assert_ne!(event.status()?, ExecutionStatus::Complete);
        }
        gate.complete()?;
        Event::wait_all([&marker, &barrier, &behind])?;
        assert_eq!((first.to_vec()?, second.to_vec()?), (vec![1; 4], vec![2; 4]));
        Ok(())
    });
}

#[test]
fn a_buffer_changes_queue_without_waiting_for_unrelated_gated_work() {
    scoped(|| {
        let (first, second) = (Queue::current()?, another_queue(QueueProperties::empty())?);
        let (mut free, mut held) = (Buffer::<u32>::zeros(4)?, Buffer::<u32>::zeros(4)?);
        add(&mut free, 5)?;
        let gate = gate()?;
        first.after(&[&gate]).fill(&mut held, 1)?;
        assert_eq!(second.to_vec(&free)?, [5; 4]);
        gate.complete()
    });
}

#[test]
fn capture_gives_an_event_for_each_command() {
    scoped(|| {
        let (copy, events) =
            Queue::current()?.capture(|queue| queue.duplicate(&*queue.zeros::<u8>(4)?))?;
        let kinds: Vec<_> = events.iter().map(|event| event.command_type().unwrap()).collect();
        assert_eq!(
            (kinds, copy.len()),
            (vec![CommandType::FillBuffer, CommandType::CopyBuffer], 4)
        );
        Ok(())
    });
}

#[test]
fn profiling_times_a_launch() {
    scoped(|| {
        let (add, mut numbers) = (kernel("add")?, Buffer::<u32>::zeros(scaled(1 << 20, 1 << 10))?);
        // SAFETY: each work-item changes its own element.
        let mut launch = || unsafe { add.launch_event(numbers.len(), (&mut numbers, 1u32)) };
        let timed = with_queue(&another_queue(QueueProperties::PROFILING_ENABLE)?, &mut launch)?;
        if ferrocl_tests::Driver::current() == ferrocl_tests::Driver::Rusticl {
            refused(timed.elapsed(), &["does not support", "a profiling clock"]);
            return Ok(());
        }
        assert!(timed.elapsed()? > Duration::from_micros(1));
        assert_eq!(timed.elapsed()?, timed.durations()?.running);
        // The simulator times every queue.
        if Capability::FullSpeed.is_present() {
            refused(launch()?.elapsed(), &["PROFILING_ENABLE"]);
        }
        Ok(())
    });
}

#[test]
fn the_host_and_device_timers_advance() {
    require!(Capability::HostTimers);
    let (before, both) =
        (device().host_timer().unwrap(), device().device_and_host_timer().unwrap());
    std::thread::sleep(Duration::from_millis(2));
    assert!(before <= both.host && both.host < device().host_timer().unwrap());
}

#[test]
fn callbacks_fire_once_and_may_use_the_library() {
    scoped(|| {
        let (queue, gate, (sender, received)) = (Queue::current()?, gate()?, channel());
        let done = queue.marker()?;
        done.wait()?;
        done.notify(&sender, "already done")?;
        let next = || {
            received.recv_timeout(PATIENCE).map(|(tag, outcome)| (tag, outcome.is_ok())).unwrap()
        };
        assert_eq!(next(), ("already done", true));

        let mut numbers = Buffer::<u8>::zeros(1)?;
        let filled = queue.after(&[&gate]).event_of(|queue| queue.fill(&mut numbers, 8))?;
        let running = sender.clone();
        filled.on_status(ExecutionStatus::Running, move |outcome| {
            running.send(("running", outcome)).unwrap()
        })?;
        filled.on_complete(move |outcome| {
            assert_eq!(numbers.to_vec().unwrap(), [8]);
            sender.send(("complete", outcome)).unwrap();
        })?;
        assert!(received.recv_timeout(Duration::from_millis(20)).is_err());
        gate.complete()?;
        let mut seen = [next(), next()];
        seen.sort();
        assert_eq!(seen, [("complete", true), ("running", true)]);
        assert!(received.recv_timeout(PATIENCE).is_err(), "the callbacks are gone");
        Ok(())
    });
}

#[test]
fn a_panic_in_a_callback_is_reported_by_finish() {
    scoped(|| {
        let (queue, (sender, received)) = (Queue::current()?, channel());
        let done = queue.marker()?;
        done.on_complete(move |_| {
            sender.send(()).unwrap();
            panic!("on purpose")
        })?;
        received.recv_timeout(PATIENCE).unwrap();
        // Callbacks run one at a time, so once this one has, the panic is on record.
        let (sender, received) = channel();
        done.notify(&sender, ())?;
        received.recv_timeout(PATIENCE).unwrap().1?;
        assert!(matches!(refused(queue.finish(), &["on purpose"]), Error::Panicked(_)));
        queue.finish()
    });
}

#[test]
fn a_future_is_polled_twice_however_long_it_waits() {
    scoped(|| {
        let gate = gate()?;
        let mut future = Queue::current()?.after(&[&gate]).marker()?.into_future();
        std::thread::spawn(|| {
            std::thread::sleep(Duration::from_millis(50));
            gate.complete().unwrap();
        });
        let mut polls = 0;
        block_on(std::future::poll_fn(|task| {
            polls += 1;
            std::pin::Pin::new(&mut future).poll(task)
        }))?;
        assert!(polls <= 2, "{polls} polls");
        Ok(())
    });
}

#[test]
fn a_dropped_transfer_keeps_its_memory_until_it_ends_and_then_frees_it() {
    struct Owner(Vec<u32>, std::sync::mpsc::Sender<Vec<u32>>);
    impl AsMut<[u32]> for Owner {
        fn as_mut(&mut self) -> &mut [u32] {
            &mut self.0
        }
    }
    impl Drop for Owner {
        fn drop(&mut self) {
            self.1.send(self.0.clone()).unwrap();
        }
    }
    scoped(|| {
        let (numbers, gate, (sender, freed)) = (Buffer::from_slice(&[7; 100])?, gate()?, channel());
        let gated = Queue::current()?.after(&[&gate]);
        drop(gated.read_async(&numbers, Owner(vec![0; 100], sender))?);
        let shared = Arc::<[u32]>::from([1; 100]);
        std::mem::forget(gated.write_async(&mut *Buffer::zeros(100)?, shared.clone())?);
        let bystander = vec![1u32; 100];
        assert!(freed.recv_timeout(Duration::from_millis(20)).is_err());
        gate.complete()?;
        assert_eq!(freed.recv_timeout(PATIENCE).unwrap(), [7; 100]);
        assert_eq!((bystander, Arc::strong_count(&shared)), (vec![1; 100], 2));
        Ok(())
    });
}
