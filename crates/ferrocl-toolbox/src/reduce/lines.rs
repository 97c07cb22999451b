//! Reductions of each row or column of a matrix.

use ferrocl_core::{Buffer, BufferSlice, Queue, Result};

use super::launch::{Axes, totals};
use crate::engine::{Call, Source, invalid};
use crate::expr::Expr;
use crate::operator::{Extreme, Operator};
use crate::scalar::Scalar;

/// The rows or the columns of a matrix, from [`Reduce::rows`](super::Reduce::rows) or
/// [`columns`](super::Reduce::columns). Each method gives a buffer with one result for each, and
/// otherwise works as the one of its name on [`Reduce`](super::Reduce).
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let matrix = Buffer::from_slice(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
/// assert_eq!(matrix.rows([2, 3]).sum()?.to_vec()?, [6.0, 15.0]);
/// assert_eq!(matrix.columns([2, 3]).sum()?.to_vec()?, [5.0, 7.0, 9.0]);
/// # Ok(()) }).unwrap();
/// ```
#[derive(Debug)]
#[must_use]
pub struct Lines<'a, T: Scalar> {
    queue: Queue,
    matrix: &'a BufferSlice<T>,
    shape: [usize; 2],
    axes: Axes,
}

impl<'a, T: Scalar> Lines<'a, T> {
    pub(super) fn rows((queue, matrix): (Queue, &'a BufferSlice<T>), shape: [usize; 2]) -> Self {
        Self { queue, matrix, shape, axes: Axes { outer: shape[0], len: shape[1], inner: 1 } }
    }

    pub(super) fn columns((queue, matrix): (Queue, &'a BufferSlice<T>), shape: [usize; 2]) -> Self {
        Self { queue, matrix, shape, axes: Axes { outer: 1, len: shape[0], inner: shape[1] } }
    }

    /// The sums, which for integers have 64 bits.
    #[track_caller]
    pub fn sum(&self) -> Result<Buffer<T::Sum>> {
        self.sum_as()
    }

    /// The sums, accumulated in `A`.
    #[track_caller]
    pub fn sum_as<A: Scalar>(&self) -> Result<Buffer<A>> {
        self.fold(&Call::new("sum", &self.queue)?, Expr::cast, A::default(), &Operator::sum()?)
    }

    /// The least elements. An empty line gives the greatest integer, or NaN.
    #[track_caller]
    pub fn min(&self) -> Result<Buffer<T>> {
        self.extremes(&Call::new("min", &self.queue)?, Extreme::Least)
    }

    /// The greatest elements. An empty line gives the least integer, or NaN.
    #[track_caller]
    pub fn max(&self) -> Result<Buffer<T>> {
        self.extremes(&Call::new("max", &self.queue)?, Extreme::Greatest)
    }

    /// Each line combined in order by an associative operator.
    #[track_caller]
    pub fn reduce(
        &self,
        identity: T,
        combine: impl FnOnce(Expr<T>, Expr<T>) -> Expr<T>,
    ) -> Result<Buffer<T>> {
        self.map_reduce(|value| value, identity, combine)
    }

    /// [`reduce`](Self::reduce) of `map` of each element, in one pass.
    #[track_caller]
    pub fn map_reduce<A: Scalar>(
        &self,
        map: impl FnOnce(Expr<T>) -> Expr<A>,
        identity: A,
        combine: impl FnOnce(Expr<A>, Expr<A>) -> Expr<A>,
    ) -> Result<Buffer<A>> {
        self.fold(
            &Call::new("reduce", &self.queue)?,
            map,
            identity,
            &Operator::custom(identity, combine)?,
        )
    }

    fn extremes(&self, call: &Call, extreme: Extreme) -> Result<Buffer<T>> {
        self.fold(call, |value| value, extreme.identity(), &Operator::extreme(call, extreme)?)
    }

    fn fold<A: Scalar>(
        &self,
        call: &Call,
        map: impl FnOnce(Expr<T>) -> Expr<A>,
        identity: A,
        operator: &Operator<A>,
    ) -> Result<Buffer<A>> {
        let ([rows, columns], len) = (self.shape, self.matrix.len());
        if rows.checked_mul(columns) != Some(len) {
            let message =
                format!("{len} elements are no matrix of {rows} rows and {columns} columns");
            return Err(invalid(message));
        }
        if len == 0 {
            return self.queue.filled(self.axes.outer * self.axes.inner, identity);
        }
        totals(call, &Source::mapped(call, self.matrix, map)?, operator, self.axes, 1)
    }
}
