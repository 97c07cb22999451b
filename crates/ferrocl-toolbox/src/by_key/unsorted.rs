//! Sums by keys in any order: in a table where the keys lie close together, else by sorting.

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

use super::{bins, heads_of};
use crate::Summable;
use crate::engine::{Call, Source, same_length};
use crate::expr::{Expr, param, trace};
use crate::histogram::count_by;
use crate::operator::Operator;
use crate::reduce::least_and_greatest;
use crate::scalar::{Integer, Kind, Number, Scalar};
use crate::segment;
use crate::select::{Side, selection};
use crate::sort::sorted_pairs;

pub(super) fn sum_by_key<K: Scalar, V: Summable>(
    call: &Call,
    keys: &BufferSlice<K>,
    values: &BufferSlice<V>,
) -> Result<(Buffer<K>, Buffer<V::Sum>)> {
    same_length("keys and their values", keys.len(), values.len())?;
    let Some((least, bins, tables)) = dense_range::<K, V::Sum>(call, keys)? else {
        let (keys, values) = sorted_pairs(call, &Source::plain(call.read(keys)?)?, values)?;
        let (source, sum) = (Source::mapped(call, &values, V::widen)?, Operator::<V::Sum>::sum()?);
        // The sorted copy leaves little room for results that may not come.
        let room = keys.len() * (size_of::<K>() + size_of::<V>()) / 200;
        return segment::reduce_runs(call, &heads_of(&keys)?, &source, &sum.combine, room);
    };
    let bin_of = |key: Expr<K>| (key - least).reinterpret::<K::Bits>().cast::<u64>();
    let source = Source::mapped(call, values, V::widen)?;
    let binned = (keys, &trace(|| bin_of(param()))?);
    let sums = bins::totals(call, binned, &source, &Operator::sum()?, (bins, tables))?;

    let counts = count_by(call, keys, bins, bin_of)?;
    let present = selection(call, &counts, |count| count.ne(0))?;
    let all_keys = Source::generated(bins, |bin| bin.cast::<K>() + least)?;
    Ok((
        present.collect(call, &all_keys, Side::Selected)?,
        present.collect(call, &Source::plain(call.read(&sums)?)?, Side::Selected)?,
    ))
}

pub(super) fn sum_by_bin<K: ClType, V: Summable, I: Integer>(
    call: &Call,
    keys: &BufferSlice<K>,
    values: &BufferSlice<V>,
    bins: usize,
    bin_of: impl FnOnce(Expr<K>) -> Expr<I>,
) -> Result<Buffer<V::Sum>> {
    same_length("keys and their values", keys.len(), values.len())?;
    if bins == 0 || keys.is_empty() {
        return call.queue.zeros(bins);
    }
    let bin_of = |key| bin_of(key).cast::<u64>();
    if let Some(tables) = bins::tables_that_fit::<V::Sum>(call, bins) {
        let source = Source::mapped(call, values, V::widen)?;
        let binned = (keys, &trace(|| bin_of(param()))?);
        return bins::totals(call, binned, &source, &Operator::sum()?, (bins, tables));
    }
    // One more bin takes the values that fall in none.
    let clamped = |key| bin_of(key).min(bins as u64);
    match (u16::try_from(bins), u32::try_from(bins)) {
        (Ok(_), _) => sum_sorted_bins(call, keys, |key| clamped(key).cast::<u16>(), values, bins),
        (_, Ok(_)) => sum_sorted_bins(call, keys, |key| clamped(key).cast::<u32>(), values, bins),
        _ => sum_sorted_bins(call, keys, clamped, values, bins),
    }
}

fn sum_sorted_bins<K: ClType, V: Summable, B: Integer>(
    call: &Call,
    keys: &BufferSlice<K>,
    bin_of: impl FnOnce(Expr<K>) -> Expr<B>,
    values: &BufferSlice<V>,
    bins: usize,
) -> Result<Buffer<V::Sum>> {
    let (all, sum) = (Source::mapped(call, keys, bin_of)?, Operator::<V::Sum>::sum()?);
    let mut sums = call.queue.zeros(bins)?;
    // Where bins are wider than keys, a copy of them all would be larger than the input.
    let parts = (size_of::<B>() + size_of::<V>()).div_ceil(size_of::<K>() + size_of::<V>());
    let step = keys.len().div_ceil(parts);
    for start in (0..keys.len()).step_by(step) {
        let (call, part) = (&call.step(), start..keys.len().min(start + step));
        let (sorted, values) = sorted_pairs(call, &all.range(part.clone()), &values.slice(part)?)?;
        let source = Source::mapped(call, &values, V::widen)?;
        segment::reduce_into_bins(call, &heads_of(&sorted)?, &source, &sum.combine, &mut sums)?;
    }
    Ok(sums)
}

/// The least key, the number of integers from it to the greatest, and how many tables of that many
/// `A`s fit, if enough do.
fn dense_range<K: Scalar, A>(
    call: &Call,
    keys: &BufferSlice<K>,
) -> Result<Option<(K, usize, usize)>> {
    if K::TYPE.kind == Kind::Float {
        return Ok(None);
    }
    let Some((least, greatest)) = least_and_greatest(call, keys)? else { return Ok(None) };
    let difference = greatest.constant_bits().wrapping_sub(least.constant_bits());
    let span = K::Bits::from_low_bits(difference).constant_bits();
    let bins = usize::try_from(span).unwrap_or(usize::MAX).saturating_add(1);
    Ok(bins::tables_that_fit::<A>(call, bins).map(|tables| (least, bins, tables)))
}
