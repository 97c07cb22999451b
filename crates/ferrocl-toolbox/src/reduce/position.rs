//! The position of the least or greatest element.

use ferrocl_core::types::Lanes;
use ferrocl_core::{BufferSlice, Result};

use super::launch::total;
use crate::engine::{Call, Source};
use crate::expr::{Expr, param};
use crate::operator::{Extreme, Operator};
use crate::scalar::{Integer, Pair, Scalar};

/// The first position of the extreme of `key`, passing over NaN.
pub(crate) fn position<T: Scalar, K: Scalar>(
    call: &Call,
    slice: &BufferSlice<T>,
    key: impl FnOnce(Expr<T>) -> Expr<K>,
    extreme: Extreme,
) -> Result<Option<usize>> {
    if slice.is_empty() {
        return Ok(None);
    }
    let index = if u32::try_from(slice.len()).is_ok() {
        least_pair::<_, _, K::Word>(call, slice, key, extreme)?
    } else {
        least_pair::<_, _, u64>(call, slice, key, extreme)?
    };
    Ok(Some(index as usize))
}

/// Reduces pairs of a rank and an index, of which the least wins.
fn least_pair<T: Scalar, K: Scalar, W: Integer + Lanes<2>>(
    call: &Call,
    slice: &BufferSlice<T>,
    key: impl FnOnce(Expr<T>) -> Expr<K>,
    extreme: Extreme,
) -> Result<u64> {
    let last = W::MIN_IDENTITY;
    let source = Source::new(vec![call.read(slice)?], |index| {
        Expr::pair(extreme.rank::<K, W>(key(param())), index.cast())
    })?;
    let lesser = |a: Expr<Pair<W>>, b: Expr<Pair<W>>| {
        let ((a_rank, a_index), (b_rank, b_index)) = (a.split(), b.split());
        let b_wins = b_rank.lt(a_rank) | b_rank.eq(a_rank) & b_index.lt(a_index);
        Expr::pair(b_wins.select(b_rank, a_rank), b_wins.select(b_index, a_index))
    };
    let operator = Operator::ordered(|| Expr::pair(last.into(), last.into()), lesser)?.commuting();
    Ok(total(call, &source, &operator)?.y().constant_bits())
}
