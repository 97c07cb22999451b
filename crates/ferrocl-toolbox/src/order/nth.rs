//! Finding the elements of given ranks without sorting them all.
#![allow(unsafe_code)]

use std::sync::Arc;

use ferrocl_core::types::Vector;
use ferrocl_core::{Buffer, BufferSlice, Result};

use crate::engine::{Algorithm, COLLECTIVE, Call, Pass, Source, Workload};
use crate::expr::{Expr, param, trace};
use crate::histogram::WIDE_COUNT;
use crate::index::gather_or;
use crate::operator::Operator;
use crate::scalar::{Integer, Scalar};
use crate::sort::{FEW, Order, sorted_copy};

static NTH: Algorithm =
    Algorithm { name: "nth", files: &[COLLECTIVE, WIDE_COUNT, include_str!("nth.cl")] };

/// How many elements one search finds.
const MOST_TARGETS: usize = 16;
/// Sorting a copy is quicker than more searches than this.
const MOST_SEARCHES: usize = 4;

type Targets = Vector<u64, MOST_TARGETS>;

/// The elements that would have these positions after a sort. Each is below the length.
pub(super) fn at_positions<T: Scalar>(
    call: &Call,
    x: &BufferSlice<T>,
    positions: &[usize],
) -> Result<Vec<T>> {
    let source = Source::<T>::plain(call.read(x)?)?;
    if positions.len() <= MOST_SEARCHES * MOST_TARGETS && x.len() > FEW {
        let mut found = Vec::new();
        for some in positions.chunks(MOST_TARGETS) {
            let ranks = call.queue.get(
                &*find_ranks(&call.step(), &source, some, |it| Order::Ascending.rank(it))?,
                0,
            )?;
            found.extend((0..some.len()).map(|k| Order::Ascending.with_rank::<T>(ranks[k])));
        }
        return Ok(found);
    }
    let (sorted, _) = sorted_copy::<T, T>(call, &source, None)?;
    if x.len() <= FEW {
        let sorted = call.queue.to_vec(&sorted)?;
        return Ok(positions.iter().map(|&position| sorted[position]).collect());
    }
    let positions = call.queue.upload(&Vec::from_iter(positions.iter().map(|&it| it as u64)))?;
    call.queue.to_vec(&*gather_or(call, &sorted, &positions, T::default())?)
}

/// The unsigned `rank` of each element that a sort would put at one of `positions`, as the lanes of
/// the result's first element. There are 1 to 16 positions, each below the length.
pub(crate) fn find_ranks<T: Scalar, R: Integer>(
    call: &Call,
    source: &Source<T>,
    positions: &[usize],
    rank: impl FnOnce(Expr<T>) -> Expr<R>,
) -> Result<Arc<Buffer<Targets>>> {
    let (targets, bits) = (positions.len().next_power_of_two(), 8 * size_of::<R>());
    let digit_bits = if targets <= 2 && bits > 16 { 11 } else { 8 };
    let program = call
        .program(&NTH, Workload::Fold, source)
        .quad_loads()
        .operator(&Operator::<u64>::sum()?)
        .function("rank", &trace(|| rank(param()))?)
        .alias::<R>("rank_t")
        .define("TARGETS", targets)
        .define("DIGIT_BITS", digit_bits)
        .build()?;
    let wanted = std::array::from_fn(|k| *positions.get(k).unwrap_or(&positions[0]) as u64);
    let wanted = Targets::from_array(wanted);

    let (passes, state) = (bits.div_ceil(digit_bits), targets * (2 + (1 << digit_bits)));
    let mut states = call.queue.zeros::<Targets>(((passes + 1) * state).div_ceil(MOST_TARGETS))?;
    let (run, mut known) = (program.spread_run(), 0u64);
    for pass in 0..passes {
        let shift = bits.saturating_sub((pass + 1) * digit_bits) as u32;
        let (left, mut words) = ((passes - pass) as u32, states.cast_mut::<u64>()?);
        let words = call.modify(&mut words)?;
        // SAFETY: both kernels stay within the state of this pass, and the one below it.
        unsafe {
            let count: [&dyn Pass; 5] = [&(run as u32), &left, &shift, &known, &words];
            program.launch("count_candidates", source.len().div_ceil(run), &count)?;
            program.launch("choose_digit", targets, &[&left, &shift, &wanted, &words])?;
        }
        known = u64::MAX << shift;
    }
    Ok(Arc::new(states))
}
