//! Any object may be dropped, in any order, while commands still need it.

use std::sync::mpsc::channel;

use ferrocl::prelude::*;
use ferrocl::{Error, Recorder, Result, TransferMode};
use ferrocl_tests::*;

use super::{Mix, SUB_BUFFER_STEP, another_queue, svm_kinds, with_poisoned_heap, witness};

#[test]
fn a_launch_outlives_its_kernel_its_queue_and_its_sub_buffers() {
    let queue = queue();
    let mut y = queue.zeros::<u32>(2 * SUB_BUFFER_STEP).unwrap();
    let go = UserEvent::new(queue.context()).unwrap();
    {
        let x = queue.adopt(vec![5u32; 2 * SUB_BUFFER_STEP]).unwrap();
        let (x, mut y) =
            (x.slice(SUB_BUFFER_STEP..).unwrap(), y.slice_mut(SUB_BUFFER_STEP..).unwrap());
        let held = another_queue(&queue, false).after(&[&go]);
        Mix::new(queue.context()).launch(&held, &x, &mut y, 1, 0).unwrap();
    }
    let _others = vec![vec![9u32; 2 * SUB_BUFFER_STEP]; 8];
    go.complete().unwrap();
    assert_eq!(y.to_vec().unwrap(), [[0; SUB_BUFFER_STEP], [6; SUB_BUFFER_STEP]].concat());
}

#[test]
fn an_adopted_vector_is_freed_only_after_the_launches_that_read_it() {
    let queue = queue();
    let (mix, x) = (Mix::new(queue.context()), queue.adopt(vec![5u32; 64]).unwrap());
    let (mut y, (destroyed, is_destroyed)) = (queue.zeros(64).unwrap(), channel());
    x.on_destroy(move || destroyed.send(()).unwrap()).unwrap();
    let go = UserEvent::new(queue.context()).unwrap();
    mix.launch(&queue.after(&[&go]), &x, &mut y, 0, 0).unwrap();
    // Some drivers hold the last arguments of a kernel.
    mix.launch(&queue, &y, &mut queue.zeros(64).unwrap(), 0, 0).unwrap();
    drop(x);

    // Callbacks run in turn, so one that the drop set off is over when this one is.
    let (called, until_called) = witness();
    let marker = another_queue(&queue, false).marker().unwrap();
    marker.on_complete(|_| drop(called)).unwrap();
    until_called();
    assert!(is_destroyed.try_recv().is_err());
    go.complete().unwrap();
    assert_eq!(y.to_vec().unwrap(), [5; 64]);
    is_destroyed.recv_timeout(PATIENCE).unwrap();
}

#[test]
fn a_launch_outlives_its_image_and_its_sampler() {
    require!(Capability::Images);
    with_poisoned_heap(|| {
        scoped(|| {
            let sample = Program::build(include_str!("sample.cl"))?.kernel("sample")?;
            let (queue, mut out) = (Queue::current()?, Buffer::<f32>::zeros(1)?);
            let image =
                Image::from_pixels(Shape::D2([2, 1]), Format::RGBA32F, &[[1.0; 4], [2.0; 4]])?;
            let go = UserEvent::new(queue.context())?;
            let repeating = Sampler::new(true, AddressingMode::Repeat, FilterMode::Nearest)?;
            // SAFETY: the one work-item writes the one element.
            unsafe { queue.after(&[&go]).launch(&sample, 1, (&image, &repeating, &mut out))? };
            drop((image, repeating));
            go.complete()?;
            assert_eq!(out.to_vec()?, [1.0]);
            Ok(())
        })
    });
}

#[test]
fn every_other_kind_of_command_outlives_its_memory() {
    type Step<'a> = &'a dyn Fn(&Buffer<u32>, &mut Buffer<u32>) -> Result<()>;
    with_poisoned_heap(|| {
        scoped(|| {
            let (queue, grid) = (Queue::current()?, Grid::rows_of(2));
            queue.context().set_pool_cap(0);
            let (mix, go) = (Mix::new(queue.context()), UserEvent::new(queue.context())?);
            let held = queue.after(&[&go]);
            // Each step copies `last` to new memory, and drops the old.
            let mut last = Buffer::from_slice(&[1u32, 2, 3, 4])?;
            let mut step = |copy: Step<'_>| {
                let mut next = Buffer::zeros(4)?;
                copy(&last, &mut next).map(|()| last = next)
            };
            step(&|from, to| held.copy_rect(from, grid, to, grid, [2, 2]))?;
            step(&|from, to| held.migrate(from).and_then(|()| held.copy(from, to)))?;
            if Capability::NativeKernels.is_present_or_skipped() {
                step(&|from, to| {
                    held.run_native((from, to), |(from, to)| to.copy_from_slice(from))
                })?;
            }
            if Capability::CommandBuffers.is_present_or_skipped() {
                step(&|from, to| held.replay(&mut queue.record(|into| into.copy(from, to))?))?;
                step(&|from, to| {
                    // SAFETY: one work-item reads the four elements of `from` and changes those of `to`.
                    let launch = |into: &mut Recorder| unsafe {
                        into.launch(&mix.0, 1, (from, 0u32, to, 0u32, 4u32, 0u32, 0u32))
                    };
                    held.replay(&mut queue.record(launch)?)
                })?;
            }
            if Capability::Images.is_present_or_skipped() {
                step(&|from, to| {
                    let new_image = || Image::zeros(Shape::D2([2, 2]), Format::RGBA8);
                    let (mut first, mut second) = (new_image()?, new_image()?);
                    held.copy_buffer_to_image(from, &mut first, ..)?;
                    held.copy_image(&first, .., &mut second, [0, 0])?;
                    held.fill_image(&mut first, .., [0.0; 4])?;
                    held.copy_image_to_buffer(&second, .., to)
                })?;
            }
            drop(mix);
            go.complete()?;
            assert_eq!(last.to_vec()?, [1, 2, 3, 4]);
            Ok(())
        })
    });
}

#[test]
fn a_context_is_freed_although_a_transfer_was_its_last_user() {
    for mode in [TransferMode::Plain, TransferMode::Staged] {
        let (kept, until_freed) = witness();
        let context = Context::builder().devices(&[device()]).on_error(move |_| _ = &kept);
        let queue = context.build().and_then(|context| context.default_queue()).unwrap();
        queue.context().set_transfer_mode(mode);
        let mut target = queue.zeros::<u8>(scaled(32 << 20, 64)).unwrap();
        let data = vec![1; target.len()];
        drop((target.write_async(data).unwrap(), target, queue));
        until_freed();
    }
}

#[test]
fn dropping_shared_memory_holds_up_no_queue() {
    require!(Capability::SvmCoarse);
    let home = queue();
    let (other, unrelated) = (another_queue(&home, false), home.upload(&[1u8]).unwrap());
    for kind in svm_kinds() {
        let shared = home.svm::<u32>(1024, kind).unwrap();
        let go = UserEvent::new(home.context()).unwrap();
        let read = other.after(&[&go]).to_vec_async(&shared).unwrap();
        drop(shared);
        assert_eq!(block_on(home.to_vec_async(&unrelated).unwrap()).unwrap(), [1]);
        let _others = vec![vec![9u32; 1024]; 8];
        go.complete().unwrap();
        assert_eq!(read.wait().unwrap(), [0; 1024]);
    }
}

#[test]
fn query_handles_outlive_the_objects_that_they_came_from() {
    let queue = queue();
    let (buffer, event) = (queue.zeros::<u8>(8).unwrap(), queue.marker().unwrap());
    let mut memories = vec![buffer.info().unwrap(), buffer.slice(..4).unwrap().info().unwrap()];
    if Capability::SvmCoarse.is_present_or_skipped() {
        memories.push(queue.svm::<u8>(8, Svm::Coarse).and_then(|shared| shared.info()).unwrap());
    }
    let (raw_event, raw_queue) = ((*event).clone(), (*queue).clone());
    drop((buffer, event, queue));
    for memory in memories {
        assert!(memory.size().unwrap() >= 4);
    }
    drop(raw_queue);
    assert_eq!(raw_event.command_execution_status().unwrap().code(), 0);
}

#[test]
fn a_box_is_copied_between_halves_of_one_buffer_with_different_grids() {
    scoped(|| {
        let mut numbers = Buffer::from_slice(&[1, 2, 3, 4, 0, 0, 0, 0, 0, 0])?;
        let (front, mut back) = numbers.split_at_mut(4)?;
        back.copy_rect_from(Grid::rows_of(3), &front, Grid::rows_of(2), [2, 2])?;
        assert_eq!(back.to_vec()?, [1, 2, 0, 3, 4, 0]);
        Ok(())
    });
}

#[test]
fn a_replay_cannot_write_under_a_mapped_slice() {
    require!(Capability::CommandBuffers);
    let queue = queue();
    let mut numbers = queue.zeros::<u32>(2).unwrap();
    let mut commands = queue.record(|into| into.fill(&mut numbers, 1)).unwrap();
    let refused = numbers.with_mapped(|_| commands.replay()).unwrap();
    assert!(matches!(refused, Err(Error::Misuse { .. })));
    commands.replay().unwrap();
    drop(commands);
    assert_eq!(numbers.to_vec().unwrap(), [1, 1]);
}

/// Host data that is another slice each time that it is asked.
struct Fickle(Vec<u32>, usize);

impl AsMut<[u32]> for Fickle {
    fn as_mut(&mut self) -> &mut [u32] {
        self.1 /= 2;
        &mut self.0[..self.1]
    }
}

#[test]
fn an_owner_is_asked_for_its_slice_only_once() {
    let numbers = queue().upload(&[1u32, 2]).unwrap();
    let owner = numbers.read_async(Fickle(vec![0; 4], 4)).unwrap().wait().unwrap();
    assert_eq!((owner.0, owner.1), (vec![1, 2, 0, 0], 2));
}
