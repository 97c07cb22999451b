//! Finding the elements of given ranks, and the first few, without sorting them all.
#![allow(unsafe_code)]

use ferrocl_core::types::Vector;
use ferrocl_core::{Buffer, BufferSlice, Result};

use crate::engine::{Algorithm, COLLECTIVE, Call, Pass, Source, Workload};
use crate::histogram::WIDE_COUNT;
use crate::index::gather_or;
use crate::operator::Operator;
use crate::scalar::{Integer, Scalar};
use crate::select::{Side, selection};
use crate::sort::{Order, sort};

static NTH: Algorithm =
    Algorithm { name: "nth", files: &[COLLECTIVE, WIDE_COUNT, include_str!("nth.cl")] };

/// For more ranks than this, sorting a copy is quicker.
const MOST_TARGETS: usize = 16;

/// So it is for this few elements, which one launch sorts.
const FEW: usize = 4096;

/// The element of some rank.
#[derive(Clone, Copy)]
struct Found<T> {
    element: T,
    /// How many elements go strictly before it.
    ahead: usize,
}

/// The elements that would have these positions after a sort. Each is below the length.
pub(super) fn at_ranks<T: Scalar>(
    call: &Call,
    x: &BufferSlice<T>,
    ranks: &[usize],
) -> Result<Vec<T>> {
    if ranks.len() <= MOST_TARGETS && x.len() > FEW {
        return Ok(find(call, x, ranks, Order::Ascending)?.iter().map(|it| it.element).collect());
    }
    let mut sorted = call.queue.duplicate(x)?;
    sort::<T, T>(call, &mut sorted, None, Order::Ascending)?;
    if x.len() <= FEW {
        let sorted = call.queue.to_vec(&sorted)?;
        return Ok(ranks.iter().map(|&rank| sorted[rank]).collect());
    }
    let ranks = call.queue.upload(&Vec::from_iter(ranks.iter().map(|&rank| rank as u64)))?;
    call.queue.to_vec(&*gather_or(call, &sorted, &ranks, T::default())?)
}

/// The first `k` elements in this order, or all if there are fewer.
pub(super) fn first<T: Scalar>(
    call: &Call,
    x: &BufferSlice<T>,
    k: usize,
    order: Order,
) -> Result<Buffer<T>> {
    let mut first = if k == 0 || k >= x.len() || x.len() <= FEW {
        call.queue.duplicate(&*x.slice(..if k == 0 { 0 } else { x.len() })?)?
    } else {
        let Found { element, ahead } = find(call, x, &[k - 1], order)?[0];
        let mut first = call.queue.filled(k, element)?;
        let leading = selection(call, x, |v| order.rank(v).lt(order.rank_of(element)))?;
        let source = Source::<T>::plain(call.read(x)?)?;
        leading.store(call, &source, Side::Selected, &call.write(&mut first)?.range(0..ahead))?;
        first
    };
    sort::<T, T>(call, &mut first, None, order)?;
    first.truncate(k);
    Ok(first)
}

/// The positions of the elements that [`first`] gives. Of equal ones, the earlier go first.
pub(super) fn first_positions<T: Scalar, I: Integer>(
    call: &Call,
    x: &BufferSlice<T>,
    k: usize,
    order: Order,
) -> Result<Buffer<I>> {
    let k = k.min(x.len());
    let mut positions = call.queue.zeros::<I>(k)?;
    if k == 0 {
        return Ok(positions);
    }
    let Found { element, ahead } = find(call, x, &[k - 1], order)?[0];
    let last = order.rank_of(element);
    for (part, is_tie) in [(0..ahead, false), (ahead..k, true)] {
        let rows = selection(call, x, |v| {
            let rank = order.rank(v);
            rank.le(last) & rank.eq(last).eq(is_tie)
        })?;
        let out = call.write(&mut positions)?.range(part);
        rows.store(call, &rows.all_positions::<I>()?, Side::Selected, &out)?;
    }
    sort(call, &mut *gather_or(call, x, &positions, element)?, Some(&mut positions), order)?;
    Ok(positions)
}

/// At most [`MOST_TARGETS`] ranks, each below the length. It waits for them.
fn find<T: Scalar>(
    call: &Call,
    x: &BufferSlice<T>,
    ranks: &[usize],
    order: Order,
) -> Result<Vec<Found<T>>> {
    let Some(&any_rank) = ranks.first() else { return Ok(Vec::new()) };
    let (targets, bits) = (ranks.len().next_power_of_two().max(2), 8 * size_of::<T>());
    let digit_bits = if targets == 2 && bits > 16 { 11 } else { 8 };
    let source = Source::mapped(call, x, |value| order.rank(value))?;
    let program = call
        .program(&NTH, Workload::Fold, &source)
        .quad_loads()
        .operator(&Operator::<u64>::sum()?)
        .define("TARGETS", targets)
        .define("DIGIT_BITS", digit_bits)
        .build()?;
    let wanted = std::array::from_fn(|k| *ranks.get(k).unwrap_or(&any_rank) as u64);
    let wanted = Vector::<u64, MOST_TARGETS>::from_array(wanted);

    let (passes, state) = (bits.div_ceil(digit_bits), targets * (2 + (1 << digit_bits)));
    let mut states = call.queue.zeros::<u64>(passes * state + 2 * targets)?;
    let (run, mut known) = (program.spread_run(), 0u64);
    for pass in 0..passes {
        let shift = bits.saturating_sub((pass + 1) * digit_bits) as u32;
        let count: [&dyn Pass; 5] = [&(run as u32), &(pass as u32), &shift, &known, &&mut states];
        // SAFETY: both kernels stay within the state of this pass, and the start of the next.
        unsafe {
            program.launch("count_candidates", x.len().div_ceil(run), &count)?;
            let choose: [&dyn Pass; 4] = [&(pass as u32), &shift, &wanted, &&mut states];
            program.launch("choose_digit", targets, &choose)?;
        }
        known = u64::MAX << shift;
    }
    let result = call.queue.to_vec(&*states.slice(passes * state..)?)?;
    let found = |k: usize| Found {
        element: order.with_rank(result[k]),
        ahead: result[targets + k] as usize,
    };
    Ok((0..ranks.len()).map(found).collect())
}
