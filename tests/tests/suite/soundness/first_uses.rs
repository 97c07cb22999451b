//! Every short history of every kind of new buffer.
//!
//! A driver decides lazily where new memory lives, and has several copies to keep in step until
//! then. A random program rarely meets a buffer that young.

use std::ops::Range;

use ferrocl::constants::MemFlags;
use ferrocl::info::{MemHandle, create};
use ferrocl::prelude::*;
use ferrocl::{MemOptions, Result};
use ferrocl_tests::*;

use super::{Mix, SUB_BUFFER_STEP, by_mode};

const LEN: usize = 3 * SUB_BUFFER_STEP + 37;
const WHOLE: Range<usize> = 0..LEN;
const FRONT: Range<usize> = 0..SUB_BUFFER_STEP + 70;
const MIDDLE: Range<usize> = SUB_BUFFER_STEP..2 * SUB_BUFFER_STEP + 9;
const BACK: Range<usize> = 3 * SUB_BUFFER_STEP..LEN;

#[derive(Clone, Debug)]
enum Use {
    LaunchInto(Range<usize>),
    LaunchFrom(Range<usize>),
    Fill(Range<usize>),
    Write(Range<usize>),
    Read(Range<usize>),
    Map(Range<usize>),
    MapToChange(Range<usize>),
    CopyInto(Range<usize>),
    CopyFrom(Range<usize>),
}

const USES: [Use; 14] = [
    Use::LaunchInto(FRONT),
    Use::LaunchInto(MIDDLE),
    Use::LaunchInto(WHOLE),
    Use::LaunchFrom(MIDDLE),
    Use::LaunchFrom(BACK),
    Use::Fill(MIDDLE),
    Use::Write(MIDDLE),
    Use::Write(WHOLE),
    Use::Read(MIDDLE),
    Use::Map(WHOLE),
    Use::MapToChange(MIDDLE),
    Use::MapToChange(WHOLE),
    Use::CopyInto(MIDDLE),
    Use::CopyFrom(MIDDLE),
];

/// A new buffer, an older one that it trades data with, and what the host expects of each.
struct Pair {
    new: Buffer<u32>,
    old: Buffer<u32>,
    new_values: Vec<u32>,
    old_values: Vec<u32>,
}

impl Pair {
    /// Whether what the use showed to the host was right.
    fn apply(&mut self, queue: &Queue, mix: &Mix, step: &Use, salt: u32) -> Result<bool> {
        let Self { new, old, new_values, old_values } = self;
        let mix_on_host = |from: &[u32], to: &mut [u32]| {
            to.iter_mut().zip(from).for_each(|(y, x)| *y = Mix::on_host(*x, *y, salt));
        };
        match step.clone() {
            Use::LaunchInto(at) => {
                mix_on_host(&old_values[at.clone()], &mut new_values[at.clone()]);
                mix.launch(queue, &old.slice(at.clone())?, &mut new.slice_mut(at)?, salt, 0)?;
            }
            Use::LaunchFrom(at) => {
                mix_on_host(&new_values[at.clone()], &mut old_values[at.clone()]);
                mix.launch(queue, &new.slice(at.clone())?, &mut old.slice_mut(at)?, salt, 0)?;
            }
            Use::Fill(at) => {
                new_values[at.clone()].fill(salt);
                queue.fill(&mut *new.slice_mut(at)?, salt)?;
            }
            Use::Write(at) => {
                new_values[at.clone()].fill(salt);
                queue.write(&mut *new.slice_mut(at.clone())?, &new_values[at])?;
            }
            Use::Read(at) => return Ok(queue.to_vec(&*new.slice(at.clone())?)? == new_values[at]),
            Use::Map(at) => {
                return queue.with_mapped(&*new.slice(at.clone())?, |seen| *seen == new_values[at]);
            }
            Use::MapToChange(at) => {
                new_values[at.clone()].reverse();
                queue.with_mapped_mut(&mut *new.slice_mut(at)?, <[u32]>::reverse)?;
            }
            Use::CopyInto(at) => {
                new_values[at.clone()].copy_from_slice(&old_values[at.clone()]);
                queue.copy(&*old.slice(at.clone())?, &mut *new.slice_mut(at)?)?;
            }
            Use::CopyFrom(at) => {
                old_values[at.clone()].copy_from_slice(&new_values[at.clone()]);
                queue.copy(&*new.slice(at.clone())?, &mut *old.slice_mut(at)?)?;
            }
        }
        Ok(true)
    }
}

/// `make` gives a buffer that holds the values, or zeros if it says so.
fn check_every_history(make: impl Fn(&Queue, &mut Vec<u32>) -> Result<Buffer<u32>>) -> Result<()> {
    let context = Context::new(&[device()])?;
    context.set_pool_cap(0);
    let (queue, mix, mut rng) = (context.default_queue()?, Mix::new(&context), Rng::new(1));
    let (length, mut wrong) = (by_mode(2, 3), Vec::new());
    let mut old = queue.zeros(LEN)?;
    for number in 0..USES.len().pow(length) {
        let history: Vec<_> =
            (0..length).map(|place| &USES[number / USES.len().pow(place) % USES.len()]).collect();
        let (mut new_values, old_values) = (rng.vec(LEN, Rng::u32), rng.vec(LEN, Rng::u32));
        queue.write(&mut old, &old_values)?;
        let mut pair = Pair { new: make(&queue, &mut new_values)?, old, new_values, old_values };
        let mut is_right = true;
        for step in &history {
            is_right &= pair.apply(&queue, &mix, step, rng.u32())?;
        }
        is_right &= queue.to_vec(&pair.new)? == pair.new_values;
        is_right &= queue.to_vec(&pair.old)? == pair.old_values;
        wrong.extend((!is_right).then(|| format!("{history:?}")));
        old = pair.old;
    }
    assert!(wrong.is_empty(), "{} histories went wrong:\n{}", wrong.len(), wrong.join("\n"));
    Ok(())
}

fn pinned() -> MemOptions {
    MemOptions::new(MemFlags::ALLOC_HOST_PTR)
}

#[test]
fn an_adopted_vector_stays_in_step() -> Result<()> {
    check_every_history(|queue, values| queue.adopt(values.clone()))
}

#[test]
fn an_uploaded_buffer_stays_in_step() -> Result<()> {
    check_every_history(|queue, values| queue.upload(values))
}

#[test]
fn zeros_stay_in_step() -> Result<()> {
    check_every_history(|queue, values| {
        values.fill(0);
        queue.zeros(LEN)
    })
}

#[test]
fn a_foreign_buffer_stays_in_step() -> Result<()> {
    check_every_history(|queue, values| {
        let (platform, context) = (queue.platform(), queue.context().as_raw());
        let (flags, host) = (MemFlags::COPY_HOST_PTR.bits(), values.as_mut_ptr().cast());
        // SAFETY: the driver copies the values during the call, and nothing else has the buffer.
        unsafe {
            let raw = create!(platform, clCreateBuffer(context, flags, 4 * LEN, host))?;
            Buffer::from_raw(queue, MemHandle::from_raw(platform, raw).as_raw())
        }
    })
}

#[test]
fn zeros_that_are_not_written_yet_stay_in_step() -> Result<()> {
    let queue = queue();
    let (mix, old_values) = (Mix::new(queue.context()), Rng::new(1).vec(LEN, Rng::u32));
    let (old, gate) = (queue.upload(&old_values)?, UserEvent::new(queue.context())?);
    let new = queue.after(&[&gate]).zeros(LEN)?;
    let mut pair = Pair { new, old, new_values: vec![0; LEN], old_values };
    for at in [MIDDLE, FRONT, BACK] {
        pair.apply(&queue, &mix, &Use::LaunchInto(at), 7)?;
    }
    gate.complete()?;
    assert_eq!(queue.to_vec(&pair.new)?, pair.new_values);
    Ok(())
}

#[test]
fn a_buffer_copied_at_creation_stays_in_step() -> Result<()> {
    check_every_history(|queue, values| queue.upload_with(values, &MemOptions::default()))
}

#[test]
fn a_buffer_copied_into_pinned_memory_stays_in_step() -> Result<()> {
    check_every_history(|queue, values| queue.upload_with(values, &pinned()))
}

#[test]
fn zeros_in_pinned_memory_stay_in_step() -> Result<()> {
    check_every_history(|queue, values| {
        values.fill(0);
        queue.zeros_with(LEN, &pinned())
    })
}

#[test]
fn a_buffer_first_written_in_parts_stays_in_step() -> Result<()> {
    let source = "kernel void clear(global uint* part) { part[get_global_id(0)] = 0; }";
    let kernel = std::cell::OnceCell::new();
    check_every_history(|queue, values| {
        let build = || Program::source(source).build_in(queue.context())?.kernel("clear");
        let kernel: &Kernel = kernel.get_or_init(|| build().unwrap());
        values.fill(0);
        // SAFETY: the two launches write every element, and each stays within its part.
        unsafe {
            let mut buffer = queue.uninit(LEN)?;
            for at in [0..BACK.start, BACK] {
                queue.launch(kernel, at.len(), (&mut *buffer.slice_mut(at)?,))?;
            }
            Ok(buffer)
        }
    })
}

#[test]
fn shared_memory_stays_in_step() {
    require!(Capability::SvmCoarse);
    check_every_history(|queue, values| {
        values.fill(0);
        queue.svm(LEN, Svm::Coarse)
    })
    .unwrap();
}
