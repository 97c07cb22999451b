//! Reading and writing at indices that come from a buffer.
#![allow(unsafe_code)]

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Null, Result};

use crate::engine::{Algorithm, Call, Pass, Source, Workload, invalid};
use crate::expr::{Expr, param};
use crate::operator::Operator;
use crate::reduce::{find, fold};
use crate::scalar::Integer;
use crate::sort::sorted_pairs;

static GATHER: Algorithm = Algorithm { name: "gather", files: &[include_str!("gather.cl")] };
static SCATTER: Algorithm = Algorithm { name: "scatter", files: &[include_str!("scatter.cl")] };

/// As `u64`, a negative index is past the end of anything.
fn widened<'a, I: Integer>(call: &Call, indices: &'a BufferSlice<I>) -> Result<Source<'a, u64>> {
    Source::mapped(call, indices, Expr::cast)
}

pub(crate) fn gather_or<T: ClType, I: Integer>(
    call: &Call,
    data: &BufferSlice<T>,
    indices: &BufferSlice<I>,
    fallback: T,
) -> Result<Buffer<T>> {
    gather(call, data, indices, fallback, &Null)
}

/// `out_of_range` is null, or a mutable `u32` that is set if an index is out of range.
pub(super) fn gather<T: ClType, I: Integer>(
    call: &Call,
    data: &BufferSlice<T>,
    indices: &BufferSlice<I>,
    fallback: T,
    out_of_range: &dyn Pass,
) -> Result<Buffer<T>> {
    if data.is_empty() || indices.is_empty() {
        return call.queue.filled(indices.len(), fallback);
    }
    let (data, source) = (call.read(data)?, widened(call, indices)?);
    let workload = Workload::Stream { bytes: size_of::<T>() };
    let gather = call.program(&GATHER, workload, &source).alias::<T>("element_t").build()?;
    let len = data.len as u64;
    // SAFETY: the kernel checks each index against `len`, which is not 0, where it uses it. It
    // writes every element of `out`.
    unsafe {
        let mut out = call.queue.uninit(indices.len())?;
        let args: [&dyn Pass; 5] = [&data, &len, &fallback, &&mut out, out_of_range];
        gather.launch("gather", gather.tiles(), &args)?;
        Ok(out)
    }
}

/// `values` and `indices` are of one length, which is not 0.
pub(super) fn scatter<T: ClType, I: Integer>(
    call: &Call,
    target: &mut BufferSlice<T>,
    indices: &BufferSlice<I>,
    values: &BufferSlice<T>,
) -> Result<()> {
    let source = widened(call, indices)?;
    let scatter =
        call.program(&SCATTER, Workload::Indices, &source).alias::<T>("element_t").build()?;
    let (tiles, len) = (scatter.tiles(), target.len());

    let mut seen = call.queue.zeros::<u32>(len.div_ceil(32))?;
    // SAFETY: `seen` has a bit for each index below `len`, and the kernel skips the others.
    unsafe { scatter.launch("mark_indices", tiles, &[&(len as u64), &&mut seen])? };
    let marked = fold(call, &seen, |word| word.count_ones().cast(), &Operator::sum()?)?;
    // Each index left a bit of its own, unless one is out of range or repeated.
    if marked == Some(indices.len() as u64) {
        // SAFETY: every index is inside the target and differs from the others, as just seen, and the
        // call's hold has kept them as they were.
        return unsafe {
            scatter.launch("scatter", tiles, &[&call.read(values)?, &call.write(target)?])
        };
    }
    check_range(call, indices, len)?;
    let (indices, values) =
        sorted_pairs::<I, T>(call, &Source::plain(call.read(indices)?)?, values)?;
    let (indices, values) = (call.read(&indices)?, call.read(&values)?);
    // SAFETY: likewise every index is inside the target. They are sorted, so no two work-items write
    // one element.
    unsafe {
        scatter.reading(&indices).launch("scatter_last", tiles, &[&values, &call.write(target)?])
    }
}

/// Refuses the first of the indices that is not below `len`.
pub(super) fn check_range<I: Integer>(
    call: &Call,
    indices: &BufferSlice<I>,
    len: usize,
) -> Result<()> {
    let is_outside = || param::<I>().cast::<u64>().ge(len as u64);
    let Some(at) = find(call, vec![call.read(indices)?], is_outside)? else { return Ok(()) };
    let index = call.queue.get(indices, at)?;
    let message = format!(
        "index {index:?}, at position {at} of the indices, is out of range for {len} elements"
    );
    Err(invalid(message))
}
