//! Segmented scans, as plain scans of pairs: a value, and whether a segment has begun.

use ferrocl_core::{Buffer, BufferSlice, Result};

use super::launch::{Output, Prefix, scan_to};
use crate::engine::{Call, Source};
use crate::expr::{Expr, param, trace};
use crate::operator::Operator;
use crate::scalar::{Integer, Number, Pair, Scalar};

type Flagged<T> = Expr<Pair<<T as Number>::Word>>;

fn flagged<T: Scalar>(value: Expr<T>, begun: Expr<T::Word>) -> Flagged<T> {
    Expr::pair(value.to_word(), begun)
}

fn parts<T: Scalar>(flagged: Flagged<T>) -> (Expr<T>, Expr<T::Word>) {
    let (value, begun) = flagged.split();
    (Expr::from_word(value), begun)
}

pub(super) fn scan<T: Scalar, F: Integer>(
    (call, values): (Call, &BufferSlice<T>),
    heads: &BufferSlice<F>,
    identity: T,
    combine: impl FnOnce(Expr<T>, Expr<T>) -> Expr<T>,
    prefix: Prefix,
) -> Result<Buffer<T>> {
    let no = T::Word::default();
    let neutral = || flagged::<T>(identity.into(), no.into());
    let operator = Operator::ordered(neutral, |earlier, later| {
        let ((earlier, earlier_begun), (later, later_begun)) = (parts(earlier), parts(later));
        let value = later_begun.ne(no).select(later, combine(earlier, later));
        flagged::<T>(value, earlier_begun | later_begun)
    })?;
    let choose = trace(|| {
        let [before, after, element] = [param(), param(), param()];
        let is_head = parts::<T>(element).1.ne(no);
        prefix.pick(is_head.select(neutral(), before), after)
    })?;
    let output = Output { choose, finish: trace(|| parts::<T>(param()).0)? };

    let element = |value, head: Expr<F>| flagged::<T>(value, head.ne(F::default()).cast());
    scan_to(&call, &Source::zipped(&call, (values, heads), element)?, &operator, &output)
}
