//! The measurements. Each runs in the current scope and checks what the device produced.
#![allow(unsafe_code)]

use std::ops::DerefMut;

use ferrocl::prelude::*;
use ferrocl::{Error, Result};

use super::timing::{Sample, growing, median};

const LEAST_BYTES: usize = 16 << 10;
const MOST_BYTES: usize = 256 << 20;
const CHAINS: usize = 8;
const STEPS: usize = 256;

pub fn ordinary(len: usize) -> Result<Vec<u8>> {
    Ok(vec![0; len])
}

pub fn pinned(len: usize) -> Result<Pinned<u8>> {
    Pinned::zeros(len)
}

pub fn upload<H: DerefMut<Target = [u8]>>(host: fn(usize) -> Result<H>) -> Result<Sample> {
    over_bytes(|data| {
        let (mut source, mut target) = (host(data.len())?, Buffer::zeros(data.len())?);
        source.copy_from_slice(data);
        let time = median(|| target.write(&source))?;
        checked(target.to_vec()? == data, Sample { work: data.len() as u64, time })
    })
}

pub fn download<H: DerefMut<Target = [u8]>>(host: fn(usize) -> Result<H>) -> Result<Sample> {
    over_bytes(|data| {
        let (source, mut target) = (Buffer::from_slice(data)?, host(data.len())?);
        let time = median(|| source.read(&mut target))?;
        checked(*target == *data, Sample { work: data.len() as u64, time })
    })
}

/// Counts the bytes that a copying kernel reads and those that it writes.
pub fn bandwidth() -> Result<Sample> {
    let copy = simple_kernel("copy")?;
    over_bytes(|data| {
        let (source, mut target) = (Buffer::from_slice(data)?, Buffer::<u8>::zeros(data.len())?);
        let time = {
            let (source, mut target) = (source.cast::<Uint4>()?, target.cast_mut::<Uint4>()?);
            let size = in_groups(&copy, source.len())?;
            // SAFETY: each work-item touches its own element of two buffers of that length.
            median(|| unsafe { copy.launch(size, (&*source, &mut *target)) })?
        };
        checked(target.to_vec()? == data, Sample { work: 2 * data.len() as u64, time })
    })
}

pub fn single_precision() -> Result<Option<Sample>> {
    arithmetic::<f32>(Queue::current()?.device().native_vector_width_float()?)
}

pub fn double_precision() -> Result<Option<Sample>> {
    arithmetic::<f64>(Queue::current()?.device().native_vector_width_double()?)
}

/// A device reports no `lanes` for a type that it lacks. A multiply-add counts as two operations.
fn arithmetic<T: ClType + From<u16> + Into<f64>>(lanes: u32) -> Result<Option<Sample>> {
    let (vector, lanes) = match lanes {
        0 => return Ok(None),
        2 | 4 | 8 | 16 => (format!("{}{lanes}", T::INFO.name), lanes as usize),
        _ => (T::INFO.name.into(), 1),
    };
    let source = Program::source(include_str!("arithmetic.cl"));
    let source = source.define("REAL", T::INFO.name).define("VECTOR", vector);
    let kernel =
        source.define("CHAINS", CHAINS).define("STEPS", STEPS).build()?.kernel("arithmetic")?;
    let count = CHAINS * lanes;
    let seeds = Buffer::from_slice(&(0..count as u16).map(T::from).collect::<Vec<_>>())?;
    // Every number on the way is a small integer, so the sums are exact.
    let expected = |item: usize| (count * (count - 1) / 2 + count * (STEPS + item % 16)) as f64;

    let sample = growing(16, most_bytes()? / size_of::<T>(), |items| {
        let (mut sums, size) = (Buffer::<T>::zeros(items)?, in_groups(&kernel, items)?);
        // SAFETY: there is a seed for each lane of each chain, and each work-item writes its own sum.
        let time = median(|| unsafe { kernel.launch(size, (&seeds, T::from(1), &mut sums)) })?;
        let is_right = (0..).zip(sums.to_vec()?).all(|(item, sum)| sum.into() == expected(item));
        checked(is_right, Sample { work: items as u64 * (2 * count * STEPS) as u64, time })
    });
    sample.map(Some)
}

/// Launches of one work-item, with a wait after each or only after the last.
pub fn launches(wait_for_each: bool) -> Result<Sample> {
    let (count, queue) = (simple_kernel("count")?, Queue::current()?);
    growing(4, 1024, |batch| {
        let (mut counted, mut launched) = (Buffer::<u32>::zeros(1)?, 0);
        let time = median(|| {
            (0..batch).try_for_each(|_| {
                launched += 1;
                // SAFETY: one work-item changes the one element.
                unsafe { queue.launch(&count, 1, &mut counted)? };
                if wait_for_each { queue.finish() } else { Ok(()) }
            })
        })?;
        checked(counted.get(0)? == launched, Sample { work: batch as u64, time })
    })
}

fn simple_kernel(name: &str) -> Result<Kernel> {
    Program::build(include_str!("simple.cl"))?.kernel(name)
}

/// `items` is a power of two. PoCL compiles a kernel again for each group size, so few are used.
fn in_groups(kernel: &Kernel, items: usize) -> Result<WorkSize> {
    let largest = kernel.max_group_size(Queue::current()?.device())?;
    let wanted = if items < 256 { 16 } else { 256 };
    Ok(WorkSize::new(items).local(wanted.min(1 << largest.ilog2())))
}

/// Runs `with_data` on more and more bytes, whose period of a prime length shows a misplaced piece.
fn over_bytes(mut with_data: impl FnMut(&[u8]) -> Result<Sample>) -> Result<Sample> {
    let scramble = |index: u32| (index.wrapping_pow(3).wrapping_mul(0x9e37_79b9) >> 24) as u8;
    let period: Vec<u8> = (0..65_521).map(scramble).collect();
    growing(LEAST_BYTES, most_bytes()?, |len| {
        with_data(&period.repeat(len.div_ceil(period.len()))[..len])
    })
}

fn most_bytes() -> Result<usize> {
    let device = Queue::current()?.device().clone();
    let room = device.max_mem_alloc_size()?.min(device.global_mem_size()? / 8);
    Ok(room.min(MOST_BYTES as u64) as usize)
}

fn checked(is_right: bool, sample: Sample) -> Result<Sample> {
    if is_right { Ok(sample) } else { Err(Error::other("the device gave a wrong result")) }
}
