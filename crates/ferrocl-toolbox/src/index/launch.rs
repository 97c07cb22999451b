//! Reading and writing at indices that come from a buffer.
#![allow(unsafe_code)]

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::types::ClType;
use ferrocl_core::{Arg, Buffer, BufferSlice, Error, Queue, Result};

use crate::engine::{Algorithm, Engine, Job, Source, View, Workload};
use crate::expr::Expr;
use crate::operator::Operator;
use crate::reduce::{Extreme, fold, position};
use crate::scalar::Integer;
use crate::{OnQueue, Sort};

static GATHER: Algorithm = Algorithm { name: "gather", files: &[include_str!("gather.cl")] };
static SCATTER: Algorithm = Algorithm { name: "scatter", files: &[include_str!("scatter.cl")] };

/// As `u64`, a negative index is past the end of anything.
fn widened<'a, I: Integer>(indices: &'a View) -> Result<Source<'a, u64>> {
    Source::mapped(indices, Expr::<I>::cast)
}

/// `stray` is null, or a mutable `u32` that is set if an index is out of range.
pub(super) fn gather<T: ClType, I: Integer>(
    queue: &Queue,
    data: &BufferSlice<T>,
    indices: &BufferSlice<I>,
    fallback: T,
    stray: &dyn Arg,
) -> Result<Buffer<T>> {
    if data.is_empty() || indices.is_empty() {
        return queue.filled(indices.len(), fallback);
    }
    let (engine, data, indices) = (Engine::new(queue.clone())?, View::of(data), View::of(indices));
    let source = widened::<I>(&indices)?;
    let workload = Workload::Stream { bytes: size_of::<T>() };
    let gather = Job::new(&GATHER, workload, &source).alias::<T>("element_t").build(&engine)?;
    let len = data.len as u64;
    // SAFETY: the kernel checks each index against `len`, which is not 0, where it uses it. It
    // writes every element of `out`.
    unsafe {
        let mut out = queue.uninit(indices.len)?;
        let args = [&*data.allocation, &data.offset, &len, &fallback, &&mut out, stray];
        gather.launch("gather", gather.tiles(), &args)?;
        Ok(out)
    }
}

/// `values` and `indices` are of one length, which is not 0.
pub(super) fn scatter<T: ClType, I: Integer>(
    queue: &Queue,
    target: &mut BufferSlice<T>,
    indices: &BufferSlice<I>,
    values: &BufferSlice<T>,
) -> Result<()> {
    let (engine, input) = (Engine::new(queue.clone())?, View::of(indices));
    let source = widened::<I>(&input)?;
    let scatter =
        Job::new(&SCATTER, Workload::Indices, &source).alias::<T>("element_t").build(&engine)?;
    let (tiles, len) = (scatter.tiles(), target.len());

    let mut seen = queue.zeros::<u32>(len.div_ceil(32))?;
    // SAFETY: `seen` has a bit for each index below `len`, and the kernel skips the others.
    unsafe { scatter.launch("mark_indices", tiles, &[&(len as u64), &&mut seen])? };
    let marked = fold((queue.clone(), &seen), |word| word.count_ones().cast(), &Operator::sum()?)?;
    // Each index left a bit of its own, unless one is out of range or repeated.
    let order = if marked == Some(indices.len() as u64) {
        None
    } else {
        check_range(queue, indices, len)?;
        Some(indices.on(queue).argsort::<u64>()?)
    };

    let (values, target) = (View::of(values), View::of_mut(target));
    let moved = [&*values.allocation, &values.offset, &*target.allocation, &target.offset];
    // SAFETY: every index is inside the target, as just seen, and the borrow has kept them as they
    // were. `order` holds positions of indices. No two work-items write one element.
    unsafe {
        match &order {
            None => scatter.launch("scatter", tiles, &moved),
            Some(order) => scatter.launch("scatter_last", tiles, &[&moved[..], &[&order]].concat()),
        }
    }
}

/// Refuses the first of the indices that is not below `len`.
pub(super) fn check_range<I: Integer>(
    queue: &Queue,
    indices: &BufferSlice<I>,
    len: usize,
) -> Result<()> {
    let is_stray = |index: Expr<I>| index.cast::<u64>().ge(len as u64).cast::<u32>();
    let Some(at) = position(queue.clone(), indices, is_stray, Extreme::Greatest)? else {
        return Ok(());
    };
    let index = queue.get(indices, at)?;
    if index >= I::default() && index.constant_bits() < len as u64 {
        return Ok(());
    }
    let message = format!(
        "index {index:?}, at position {at} of the indices, is out of range for {len} elements"
    );
    Err(Error::misuse(ErrorCode::InvalidValue, message))
}
