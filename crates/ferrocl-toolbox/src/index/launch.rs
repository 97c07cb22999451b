//! Reading and writing at indices that come from a buffer.
#![allow(unsafe_code)]

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::types::ClType;
use ferrocl_core::{Arg, Buffer, BufferSlice, Error, Queue, Result};

use crate::engine::{Algorithm, Engine, Job, Source, View, Workload};
use crate::expr::Expr;
use crate::reduce::{Extreme, position};
use crate::scalar::Integer;
use crate::{OnQueue, Sort};

static GATHER: Algorithm = Algorithm { name: "gather", files: &[include_str!("gather.cl")] };
static SCATTER: Algorithm = Algorithm { name: "scatter", files: &[include_str!("scatter.cl")] };

const STRAY: u8 = 1;
const REPEATED: u8 = 2;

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
    let scatter = Job::new(&SCATTER, Workload::Indices, &source)
        .alias::<T>("element_t")
        .define("STRAY", STRAY)
        .define("REPEATED", REPEATED)
        .build(&engine)?;
    let (tiles, len) = (scatter.tiles(), target.len());

    let (mut seen, mut findings) = (queue.zeros::<u32>(len.div_ceil(32))?, queue.zeros::<u32>(1)?);
    // SAFETY: `seen` has a bit for each index below `len`, and the kernel skips the others.
    unsafe { scatter.launch("inspect", tiles, &[&(len as u64), &&mut seen, &&mut findings])? };
    let findings = queue.get(&findings, 0)? as u8;
    if findings & STRAY != 0 {
        return Err(stray_index(queue, indices, len)?);
    }

    let order =
        (findings & REPEATED != 0).then(|| indices.on(queue).argsort::<u64>()).transpose()?;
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

/// The error for indices of which at least one is out of range.
pub(super) fn stray_index<I: Integer>(
    queue: &Queue,
    indices: &BufferSlice<I>,
    len: usize,
) -> Result<Error> {
    let is_stray = |index: Expr<I>| index.cast::<u64>().ge(len as u64).cast::<u32>();
    let at = position(queue.clone(), indices, is_stray, Extreme::Greatest)?.unwrap_or(0);
    let index = queue.get(indices, at)?;
    let message = format!(
        "index {index:?}, at position {at} of the indices, is out of range for {len} elements"
    );
    Ok(Error::misuse(ErrorCode::InvalidValue, message))
}
