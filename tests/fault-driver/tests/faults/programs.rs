//! Representative programs. Each returns a driver's error, and panics on a wrong result.

use std::hint::black_box;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use ferrocl::prelude::*;
use ferrocl::{Result, TransferMode};
use ferrocl_tests::{PATIENCE, Rng, block_on};

pub const SAXPY: &str = "kernel void saxpy(float a, global const float* x, global float* y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}";

pub fn saxpy(queue: &Queue) -> Result<()> {
    saxpy_from(queue, &Program::source(SAXPY).build_in(queue.context())?)
}

pub fn saxpy_from(queue: &Queue, program: &Program) -> Result<()> {
    let (x, mut y) = (queue.upload(&[1.5f32; 100])?, queue.zeros::<f32>(100)?);
    // SAFETY: each work-item touches its own element of two buffers of that length.
    unsafe { queue.launch(&program.kernel("saxpy")?, 100, (2.0f32, &x, &mut y))? };
    assert_eq!(queue.to_vec(&y)?, [3.0; 100]);
    Ok(())
}

/// Ranges, copies, fills, maps, and a block that comes back from the pool.
pub fn buffers(queue: &Queue) -> Result<()> {
    let mut first = queue.upload(&[1u32, 2, 3, 4, 5, 6])?;
    let mut second = queue.zeros::<u32>(6)?;
    queue.copy(&first.slice(0..3)?, &mut second.slice_mut(3..6)?)?;
    queue.fill(&mut first.slice_mut(1..5)?, 9)?;
    queue.with_mapped_mut(&mut second, |elements| elements[0] = 7)?;
    assert_eq!(queue.to_vec(&second)?, [7, 0, 0, 1, 2, 3]);
    let mut corner = [0; 2];
    queue.read_rect(&first, Grid::rows_of(3).at([2, 0]), &mut corner, Grid::rows_of(1), [1, 2])?;
    assert_eq!(corner, [9, 6]);
    drop(first);
    assert_eq!(queue.to_vec(&queue.zeros::<u32>(6)?)?, [0; 6]);
    Ok(())
}

/// A write that a user event holds back, and a read of it on another queue, awaited.
pub fn two_queues(queue: &Queue) -> Result<()> {
    let mut buffer = queue.upload(&[1u32; 64])?;
    let unordered = QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let other = Queue::new(queue.context(), queue.device(), unordered)?;
    let gate = UserEvent::new(queue.context())?;
    let writing = queue.after(&[&gate]).write_async(&mut buffer, vec![2; 64])?;
    let reading = other.to_vec_async(&buffer)?;
    other.barrier()?;
    gate.complete()?;
    assert_eq!(block_on(reading)?, [2; 64]);
    assert_eq!(writing.wait()?, [2; 64]);
    queue.marker()?.wait()
}

/// Transfers of several pieces through pinned memory, blocking and not.
pub fn staging(queue: &Queue) -> Result<()> {
    queue.context().set_transfer_mode(TransferMode::Staged);
    let data: Vec<u8> = Rng::new(1).vec(4099, |rng| rng.u32() as u8).repeat(1100);
    let mut buffer = queue.upload(&data)?;
    assert!(queue.to_vec_async(&buffer)?.wait()? == data);
    let shifted =
        queue.write_async(&mut buffer.slice_mut(1..)?, data[..data.len() - 1].to_vec())?.wait()?;
    assert!(queue.to_vec(&buffer)?[1..] == shifted);
    Ok(())
}

/// A read behind slow work. However it ends, nothing may touch the borrowed memory afterwards.
pub fn slow_read(queue: &Queue) -> Result<()> {
    let mut buffer = queue.zeros::<u8>(64)?;
    queue.run_native(&mut buffer, |bytes| {
        thread::sleep(Duration::from_millis(10));
        bytes.fill(1);
    })?;
    let mut out = [0; 64];
    let outcome = queue.read(&buffer, &mut out).map(|()| assert_eq!(out, [1; 64]));
    black_box(&mut out).fill(2);
    thread::sleep(Duration::from_millis(15));
    assert_eq!(*black_box(&out), [2; 64]);
    outcome
}

pub fn staged_slow_read(queue: &Queue) -> Result<()> {
    queue.context().set_transfer_mode(TransferMode::Staged);
    slow_read(queue)
}

pub fn replays(queue: &Queue) -> Result<()> {
    let (mut input, mut output) = (queue.zeros::<u32>(2)?, queue.zeros::<u32>(2)?);
    let mut commands = queue.record(|into| {
        into.copy(&input, &mut output)?;
        into.fill(&mut input, 9)
    })?;
    for round in 1..=2 {
        queue.fill(&mut input, round)?;
        commands.replay()?;
        assert_eq!([queue.to_vec(&input)?, queue.to_vec(&output)?], [[9; 2], [round; 2]]);
    }
    Ok(())
}

/// One half is mapped, and meanwhile the other is mapped, and then filled.
pub fn mapped_halves(queue: &Queue) -> Result<()> {
    let mut numbers = queue.zeros::<u32>(4)?;
    let (mut front, mut back) = numbers.split_at_mut(2)?;
    queue.with_mapped_mut(&mut back, |back| {
        back[0] = 3;
        queue.with_mapped_mut(&mut front, |front| front[0] = 1)?;
        queue.fill(&mut front.slice_mut(1..)?, 2)
    })??;
    assert_eq!(queue.to_vec(&numbers)?, [1, 2, 3, 0]);
    Ok(())
}

pub fn callback(queue: &Queue) -> Result<()> {
    let (mut numbers, (sender, called)) = (queue.zeros::<u32>(4)?, mpsc::channel());
    queue.event_of(|queue| queue.fill(&mut numbers, 1))?.notify(&sender, ())?;
    queue.finish()?;
    called.recv_timeout(PATIENCE).expect("the callback was lost").1
}

pub fn images(queue: &Queue) -> Result<()> {
    let mut image = queue.image_zeros(Shape::D2([2, 2]), Format::RGBA8)?;
    queue.write_image(&mut image, Region::new([1, 0], [1, 1]), &[[1, 2, 3, 4]])?;
    queue.with_mapped_image_mut(&mut image, Region::new([0, 1], [1, 1]), |mut pixels| {
        pixels.rows_mut().for_each(|row| row.fill([255; 4]));
    })?;
    let _sampler =
        Sampler::new_in(queue.context(), false, AddressingMode::Clamp, FilterMode::Nearest)?;
    assert_eq!(queue.image_to_vec(&image)?, [[0; 4], [1, 2, 3, 4], [255; 4], [0; 4]]);
    Ok(())
}

pub fn shared_memory(queue: &Queue) -> Result<()> {
    let mut shared = queue.svm::<u32>(4, Svm::Coarse)?;
    queue.write(&mut shared.slice_mut(..2)?, &[1, 2])?;
    queue.with_mapped_mut(&mut shared, |elements| elements[3] = 4)?;
    assert_eq!(queue.to_vec(&shared)?, [1, 2, 0, 4]);
    Ok(())
}

pub fn toolbox(queue: &Queue) -> Result<()> {
    let mut keys = queue.upload(&[5u32, 1, 4, 2, 3])?.on(queue).filter(|key| key.ne(4))?;
    keys.on_mut(queue).sort()?;
    assert_eq!(queue.to_vec(&keys.on(queue).inclusive_scan()?)?, [1, 3, 6, 11]);
    assert_eq!(keys.on(queue).sum()?, 11);
    Ok(())
}
