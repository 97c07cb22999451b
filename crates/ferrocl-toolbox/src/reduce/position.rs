//! The position of the least or greatest element.

use ferrocl_core::types::Lanes;
use ferrocl_core::{BufferSlice, Queue, Result};

use super::launch::total;
use crate::engine::{Source, View};
use crate::expr::{Expr, param};
use crate::operator::Operator;
use crate::scalar::{Integer, Kind, Pair, Scalar};

#[derive(Clone, Copy)]
pub(crate) enum Extreme {
    Least,
    Greatest,
}

/// The first position of the extreme of `key`, passing over NaN.
pub(crate) fn position<T: Scalar, K: Scalar>(
    queue: Queue,
    slice: &BufferSlice<T>,
    key: impl FnOnce(Expr<T>) -> Expr<K>,
    extreme: Extreme,
) -> Result<Option<usize>> {
    if slice.is_empty() {
        return Ok(None);
    }
    let input = View::of(slice);
    let index = if u32::try_from(slice.len()).is_ok() {
        least_pair::<_, _, K::Word>(queue, &input, key, extreme)?
    } else {
        least_pair::<_, _, u64>(queue, &input, key, extreme)?
    };
    Ok(Some(index as usize))
}

/// Reduces pairs of a rank and an index, of which the least wins.
fn least_pair<T: Scalar, K: Scalar, W: Integer + Lanes<2>>(
    queue: Queue,
    input: &View,
    key: impl FnOnce(Expr<T>) -> Expr<K>,
    extreme: Extreme,
) -> Result<u64> {
    let last = W::MIN_IDENTITY;
    let flip = match extreme {
        Extreme::Least => W::default(),
        Extreme::Greatest => last,
    };
    let source = Source::new(&[input], |index| {
        let key = key(param());
        let mut rank = key.to_ordered_word::<W>() ^ flip;
        if K::TYPE.kind == Kind::Float {
            rank = key.ne(key).select(last, rank);
        }
        Expr::pair(rank, index.cast())
    })?;
    let lesser = |a: Expr<Pair<W>>, b: Expr<Pair<W>>| {
        let ((a_rank, a_index), (b_rank, b_index)) = (a.split(), b.split());
        let b_wins = b_rank.lt(a_rank) | b_rank.eq(a_rank) & b_index.lt(a_index);
        Expr::pair(b_wins.select(b_rank, a_rank), b_wins.select(b_index, a_index))
    };
    let operator = Operator::ordered(|| Expr::pair(last.into(), last.into()), lesser)?.commuting();
    Ok(total(queue, &source, &operator)?.y().constant_bits())
}
