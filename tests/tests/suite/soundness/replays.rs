//! A replay writes with no borrow, yet no operation sees a buffer change under it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use ferrocl::prelude::*;
use ferrocl::{Error, Result, TransferMode};
use ferrocl_tests::*;

use super::load::assert_flat;
use super::{by_mode, svm_kinds, with_poisoned_heap};

const LEN: usize = 1 << 15;

/// Sets the flag when dropped, so that a panic stops the other thread too.
struct Stop<'a>(&'a AtomicBool);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Runs `work` while another thread calls `step` over and over.
fn meanwhile<T>(mut step: impl FnMut() + Send, work: impl FnOnce() -> T) -> T {
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        let _stop = Stop(&is_done);
        scope.spawn(|| {
            while !is_done.load(Relaxed) {
                step();
            }
        });
        work()
    })
}

/// Calls `operation` on a buffer that replays keep switching between valid indices and wild
/// numbers. Each result must be one that it gives with no replay, on either of them.
fn assert_never_torn<T: PartialEq>(operation: impl Fn(&mut Buffer<u32>) -> Result<T>) {
    assert_never_torn_at(LEN, operation);
}

fn assert_never_torn_at<T: PartialEq>(
    len: usize,
    operation: impl Fn(&mut Buffer<u32>) -> Result<T>,
) {
    require!(Capability::CommandBuffers);
    let run = || {
        let queue = Queue::current()?;
        let states = [Vec::from_iter((0..len as u32).rev()), Rng::new(1).vec(len, Rng::u32)];
        let (mut shared, mut recordings, mut allowed) = (Buffer::zeros(len)?, vec![], vec![]);
        for state in &states {
            let source = Buffer::from_slice(state)?;
            recordings.push(queue.record(|into| into.copy(&source, &mut shared))?);
            // Twice, since an operation in place may meet its own result.
            let mut own = source.to_buffer()?;
            allowed
                .extend([(); 2].map(|()| operation(&mut own).map_err(|error| error.to_string())));
        }
        assert!(allowed[0].is_ok(), "{:?}", allowed[0].as_ref().err());
        shared.write(&states[0])?;
        let replay_each = || {
            for outcome in recordings.iter_mut().map(|recording| recording.replay()) {
                assert!(matches!(outcome, Ok(()) | Err(Error::Misuse { .. })), "{outcome:?}");
            }
        };
        meanwhile(replay_each, || {
            for round in 0..by_mode(40, 2000) {
                let outcome = operation(&mut shared).map_err(|error| error.to_string());
                assert!(allowed.contains(&outcome), "round {round}: {:?}", outcome.err());
            }
        });
        Ok(())
    };
    with_poisoned_heap(|| scoped(run));
}

#[test]
fn a_scatter_uses_the_indices_that_it_checked() {
    assert_never_torn(|indices| {
        let mut target = Buffer::<u32>::zeros(LEN)?;
        target.scatter(indices, &Buffer::<u32>::iota(LEN)?)?;
        target.to_vec()
    });
}

#[test]
fn a_sort_moves_the_keys_that_it_counted() {
    // A replay may overwrite the keys as soon as they are sorted, but never a part of them.
    assert_never_torn(|keys| {
        keys.sort()?;
        let mut after = keys.to_vec()?;
        after.sort_unstable();
        Ok(after)
    });
}

#[test]
fn primitives_of_several_kernels_see_one_state() {
    assert_never_torn(|keys| keys.argsort::<u32>()?.to_vec());
    assert_never_torn(|numbers| numbers.inclusive_scan()?.to_vec());
    assert_never_torn(|numbers| numbers.filter(|x| x.lt(LEN as u32))?.to_vec());
    assert_never_torn(|indices| Buffer::<u32>::iota(LEN)?.gather(indices)?.to_vec());
    if is_long() {
        assert_never_torn(|numbers| numbers.partition(|x| x.lt(LEN as u32))?.1.to_vec());
        assert_never_torn(|numbers| numbers.unique()?.to_vec());
        assert_never_torn(|numbers| numbers.argmax());
        assert_never_torn(|numbers| numbers.columns([LEN / 2, 2]).sum()?.to_vec());
        assert_never_torn(|numbers| numbers.segmented_inclusive_scan(numbers)?.to_vec());
    }
}

#[test]
fn a_transfer_in_pieces_sees_one_state() {
    assert_never_torn_at(5 << 18, |numbers| {
        numbers.context().set_transfer_mode(TransferMode::Staged);
        numbers.to_vec()
    });
    assert_never_torn_at(5 << 18, |numbers| {
        numbers.context().set_transfer_mode(TransferMode::Staged);
        numbers.to_vec_async()?.wait()
    });
}

#[test]
fn no_replay_changes_what_a_closure_was_lent() {
    require!(Capability::CommandBuffers);
    scoped(|| {
        let queue = Queue::current()?;
        let shared = svm_kinds().map(|kind| queue.svm::<u8>(4, kind));
        for bytes in [queue.zeros(4), queue.adopt(vec![0; 4])].into_iter().chain(shared) {
            let mut bytes = bytes?;
            let ones = queue.filled(4, 1)?;
            let mut copy = queue.record(|into| into.copy(&ones, &mut bytes))?;
            assert!(matches!(bytes.with_mapped(|_| copy.replay())?, Err(Error::Misuse { .. })));
            assert_eq!(bytes.to_vec()?, [0; 4]);
            match Image::from_buffer(bytes, Format::RGBA8).map_err(Error::from) {
                Ok(image) => assert!(image.with_mapped(.., |_| copy.replay())?.is_err()),
                Err(Error::Unsupported { .. }) => skip("an image over this kind of buffer"),
                Err(other) => return Err(other),
            }
        }
        Ok(())
    });
}

#[test]
fn no_replay_is_refused_while_another_thread_uses_the_queue() {
    require!(Capability::CommandBuffers);
    let queue = queue();
    let (mut numbers, mut others) = (queue.zeros::<u32>(4).unwrap(), queue.zeros(4).unwrap());
    let mut fill = queue.record(|into| into.fill(&mut numbers, 1)).unwrap();
    let use_queue = || queue.write(&mut others, &[2u32; 4]).unwrap();
    let replays = (0..by_mode(20_000, 200_000)).map(|_| fill.replay());
    let refusals: Vec<Error> = meanwhile(use_queue, || replays.filter_map(Result::err).collect());
    assert!(refusals.is_empty(), "{} were refused: {}", refusals.len(), refusals[0]);
}

#[test]
fn replays_keep_memory_flat() {
    require!(Capability::CommandBuffers);
    in_child(&[], || {
        let queue = queue();
        let mut numbers = queue.zeros::<u32>(4).unwrap();
        let fills =
            queue.record(|into| (1..=8).try_for_each(|value| into.fill(&mut numbers, value)));
        let mut fills = fills.unwrap();
        assert_flat(by_mode(6000, 200_000), |_| fills.replay().unwrap());
        assert_eq!(numbers.to_vec().unwrap(), [8; 4]);
    });
}
