//! Prefix sums, and prefixes under other operators.

mod launch;

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

use self::launch::Prefix::{Exclusive, Inclusive};
pub(crate) use self::launch::{Prefix, scan_in_place};
use crate::engine::{Call, Source};
use crate::expr::{Expr, param, trace};
use crate::operand::{Operand, OperandMut};
use crate::operator::Operator;
use crate::scalar::{Arithmetic, Integer, Scalar};
use crate::segment::{self, Heads};

/// Scans. An inclusive one ends each prefix with its element, and an exclusive one just before it.
///
/// A custom `combine` must be associative and need not commute. Combining with its `identity` must
/// change nothing. In a segmented scan, each element whose `heads` entry is not zero starts afresh.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let counts = Buffer::from_slice(&[3u32, 1, 4, 1])?;
/// assert_eq!(counts.inclusive_scan()?.to_vec()?, [3, 4, 8, 9]);
/// assert_eq!(counts.exclusive_scan()?.to_vec()?, [0, 3, 4, 8]);
/// # Ok(()) }).unwrap();
/// ```
pub trait Scan<T: ClType>: Operand<Element = T> {
    /// The running sums, in the elements' type.
    #[track_caller]
    fn inclusive_scan(&self) -> Result<Buffer<T>>
    where
        T: Arithmetic,
    {
        scanned(Call::on("inclusive_scan", self)?, &Operator::sum()?, Inclusive)
    }

    /// The sums before each element, in the elements' type.
    #[track_caller]
    fn exclusive_scan(&self) -> Result<Buffer<T>>
    where
        T: Arithmetic,
    {
        scanned(Call::on("exclusive_scan", self)?, &Operator::sum()?, Exclusive)
    }

    /// The running sums, with each element [cast](Expr::cast) to `A` before any is added.
    #[track_caller]
    fn inclusive_scan_as<A: Scalar>(&self) -> Result<Buffer<A>>
    where
        T: Scalar,
    {
        let (call, x) = Call::on("inclusive_scan", self)?;
        launch::scan(&call, &Source::mapped(&call, x, Expr::cast)?, &Operator::sum()?, Inclusive)
    }

    /// The sums before each element, with each [cast](Expr::cast) to `A` before any is added.
    #[track_caller]
    fn exclusive_scan_as<A: Scalar>(&self) -> Result<Buffer<A>>
    where
        T: Scalar,
    {
        let (call, x) = Call::on("exclusive_scan", self)?;
        launch::scan(&call, &Source::mapped(&call, x, Expr::cast)?, &Operator::sum()?, Exclusive)
    }

    /// The inclusive prefixes under `combine`.
    #[track_caller]
    fn inclusive_scan_by(
        &self,
        identity: T,
        combine: impl FnOnce(Expr<T>, Expr<T>) -> Expr<T>,
    ) -> Result<Buffer<T>> {
        scanned(Call::on("inclusive_scan", self)?, &Operator::custom(identity, combine)?, Inclusive)
    }

    /// The exclusive prefixes under `combine`, of which the first is `identity`.
    #[track_caller]
    fn exclusive_scan_by(
        &self,
        identity: T,
        combine: impl FnOnce(Expr<T>, Expr<T>) -> Expr<T>,
    ) -> Result<Buffer<T>> {
        scanned(Call::on("exclusive_scan", self)?, &Operator::custom(identity, combine)?, Exclusive)
    }

    /// Overwrites the elements with their running sums.
    #[track_caller]
    fn inclusive_scan_in_place(&mut self) -> Result<()>
    where
        Self: OperandMut,
        T: Arithmetic,
    {
        sum_in_place(Call::on_mut("inclusive_scan_in_place", self)?, Inclusive)
    }

    /// Overwrites each element with the sum of those before it.
    #[track_caller]
    fn exclusive_scan_in_place(&mut self) -> Result<()>
    where
        Self: OperandMut,
        T: Arithmetic,
    {
        sum_in_place(Call::on_mut("exclusive_scan_in_place", self)?, Exclusive)
    }

    /// The running sums within each segment.
    #[track_caller]
    fn segmented_inclusive_scan<F: Integer>(&self, heads: &BufferSlice<F>) -> Result<Buffer<T>>
    where
        T: Arithmetic,
    {
        self.segmented_inclusive_scan_by(heads, T::zeroed(), |a, b| a + b)
    }

    /// The sums before each element within its segment.
    #[track_caller]
    fn segmented_exclusive_scan<F: Integer>(&self, heads: &BufferSlice<F>) -> Result<Buffer<T>>
    where
        T: Arithmetic,
    {
        self.segmented_exclusive_scan_by(heads, T::zeroed(), |a, b| a + b)
    }

    /// The inclusive prefixes under `combine` within each segment.
    #[track_caller]
    fn segmented_inclusive_scan_by<F: Integer>(
        &self,
        heads: &BufferSlice<F>,
        identity: T,
        combine: impl FnOnce(Expr<T>, Expr<T>) -> Expr<T>,
    ) -> Result<Buffer<T>> {
        scan_segments(
            Call::on("segmented_inclusive_scan", self)?,
            heads,
            identity,
            combine,
            Inclusive,
        )
    }

    /// The exclusive prefixes under `combine` within each segment.
    #[track_caller]
    fn segmented_exclusive_scan_by<F: Integer>(
        &self,
        heads: &BufferSlice<F>,
        identity: T,
        combine: impl FnOnce(Expr<T>, Expr<T>) -> Expr<T>,
    ) -> Result<Buffer<T>> {
        scan_segments(
            Call::on("segmented_exclusive_scan", self)?,
            heads,
            identity,
            combine,
            Exclusive,
        )
    }
}

impl<T: ClType, S: Operand<Element = T> + ?Sized> Scan<T> for S {}

fn scanned<T: ClType>(
    (call, slice): (Call, &BufferSlice<T>),
    operator: &Operator<T>,
    prefix: Prefix,
) -> Result<Buffer<T>> {
    launch::scan(&call, &Source::plain(call.read(slice)?)?, operator, prefix)
}

fn sum_in_place<T: Arithmetic>(
    (call, slice): (Call, &mut BufferSlice<T>),
    prefix: Prefix,
) -> Result<()> {
    scan_in_place(&call, &call.modify(slice)?, &Operator::<T>::sum()?, prefix)
}

fn scan_segments<T: ClType, F: Integer>(
    (call, values): (Call, &BufferSlice<T>),
    heads: &BufferSlice<F>,
    identity: T,
    combine: impl FnOnce(Expr<T>, Expr<T>) -> Expr<T>,
    prefix: Prefix,
) -> Result<Buffer<T>> {
    let starts = trace(|| {
        let (index, flag, _previous) = (param::<u64>(), param::<F>(), param::<F>());
        index.eq(0) | flag.ne(F::default())
    })?;
    let (source, operator) =
        (Source::plain(call.read(values)?)?, Operator::custom(identity, combine)?);
    segment::scan(&call, &Heads { keys: heads, starts }, &source, &operator, prefix == Exclusive)
}
