//! The positions of elements: the least, the greatest, or the first of a kind.

use ferrocl_core::types::Lanes;
use ferrocl_core::{BufferSlice, Result};

use super::total_if_any;
use crate::engine::{Call, Source, View};
use crate::expr::{Expr, param};
use crate::operator::{Extreme, Operator};
use crate::scalar::{Integer, Number, Pair, Scalar};
use crate::sort::Order;

/// A search first tests this many elements, which take about as long as the wait for the answer.
const FIRST_STAGE: usize = 1 << 22;
/// Each later stage ends this many times further on.
const GROWTH: usize = 16;

/// The first position of the extreme, passing over NaN.
pub(super) fn position<T: Scalar>(
    call: &Call,
    slice: &BufferSlice<T>,
    extreme: Extreme,
) -> Result<Option<usize>> {
    fn with_words<T: Scalar, W: Integer + Lanes<2>>(
        call: &Call,
        slice: &BufferSlice<T>,
        extreme: Extreme,
    ) -> Result<Option<usize>> {
        let found = total_if_any(call, &ranked::<T, W>(call, slice, extreme)?, &least_pair()?)?;
        Ok(found.map(|pair| pair.y().constant_bits() as usize))
    }
    match u32::try_from(slice.len()) {
        Ok(_) => with_words::<T, T::Word>(call, slice, extreme),
        Err(_) => with_words::<T, u64>(call, slice, extreme),
    }
}

/// Pairs of each element's rank and its index. The extreme has the least.
pub(super) fn ranked<'a, T: Scalar, W: Integer + Lanes<2>>(
    call: &Call,
    slice: &'a BufferSlice<T>,
    extreme: Extreme,
) -> Result<Source<'a, Pair<W>>> {
    Source::new(vec![call.read(slice)?], |index| {
        Expr::pair(extreme.rank::<T, W>(param()), index.cast())
    })
}

/// Its identity has the greatest index.
pub(super) fn least_pair<W: Integer + Lanes<2>>() -> Result<Operator<Pair<W>>> {
    let lesser = |a: Expr<Pair<W>>, b: Expr<Pair<W>>| {
        let ((a_rank, a_index), (b_rank, b_index)) = (a.split(), b.split());
        let b_wins = b_rank.lt(a_rank) | b_rank.eq(a_rank) & b_index.lt(a_index);
        Expr::pair(b_wins.select(b_rank, a_rank), b_wins.select(b_index, a_index))
    };
    let last = W::MIN_IDENTITY;
    let operator = Operator::ordered(|| Expr::pair(last.into(), last.into()), lesser)?;
    let on_host = |a: Pair<W>, b: Pair<W>| if b.to_array() < a.to_array() { b } else { a };
    Ok(Operator { on_host: Some(on_host), ..operator.commuting() })
}

/// The least and the greatest element in the order of a sort, in one pass.
pub(crate) fn least_and_greatest<T: Scalar>(
    call: &Call,
    slice: &BufferSlice<T>,
) -> Result<Option<(T, T)>> {
    let orders = [Order::Ascending, Order::Descending];
    let ranks = Source::mapped(call, slice, |value| {
        let [up, down] = orders.map(|order| order.rank(value).cast::<T::Word>());
        Expr::pair(up, down)
    })?;
    let last = T::Word::MIN_IDENTITY;
    let least = Operator::ordered(
        || Expr::pair(last.into(), last.into()),
        |a, b| Expr::pair(a.split().0.min(b.split().0), a.split().1.min(b.split().1)),
    )?;
    let on_host = |a: Pair<T::Word>, b: Pair<T::Word>| {
        Pair::from_array([0, 1].map(|lane| if b[lane] < a[lane] { b[lane] } else { a[lane] }))
    };
    let least = Operator { on_host: Some(on_host), ..least.commuting() };
    Ok(total_if_any(call, &ranks, &least)?
        .map(|ranks| [0, 1].map(|lane| orders[lane].with_rank(ranks[lane].constant_bits())).into()))
}

/// The first position at which `test` holds. It takes each input's element with [`param`].
pub(crate) fn find(
    call: &Call,
    inputs: Vec<View>,
    test: impl FnOnce() -> Expr<bool>,
) -> Result<Option<usize>> {
    // No stage is so long that its positions need more than 32 bits.
    let none = u32::MAX;
    let positions = Source::new(inputs, |index| test().select(index.cast::<u32>(), none))?;
    let (least, mut start) = (Operator::extreme(call, Extreme::Least)?, 0);
    while start < positions.len() {
        let stage = (start * (GROWTH - 1)).clamp(FIRST_STAGE, 1 << 31);
        let end = positions.len().min(start + stage);
        match total_if_any(call, &positions.range(start..end), &least)? {
            Some(found) if found != none => return Ok(Some(start + found as usize)),
            _ => start = end,
        }
    }
    Ok(None)
}
