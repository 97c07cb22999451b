//! Reductions of a whole buffer.

mod launch;
mod lines;
mod position;

use ferrocl_core::{BufferSlice, Queue, Result};

pub(crate) use self::launch::{TILES, tile_totals};
pub use self::lines::Lines;
pub(crate) use self::position::{Extreme, position};
use crate::engine::{Source, View};
use crate::expr::{Expr, param};
use crate::operand::Operand;
use crate::operator::Operator;
use crate::scalar::Scalar;

/// Reductions. Those that give a host value wait for it.
///
/// Elements are combined in a tree, so a float sum's error grows with the logarithm of the length.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let x = Buffer::from_slice(&[u32::MAX, 1, 6])?;
/// assert_eq!(x.sum()?, (1u64 << 32) + 6);
/// assert_eq!(x.map_reduce(|v| v % 4, 1, |a, b| a * b)?, 6);
/// # Ok(()) }).unwrap();
/// ```
pub trait Reduce<T: Scalar>: Operand<Element = T> {
    /// The sum, which for integers has 64 bits.
    fn sum(&self) -> Result<T::Sum> {
        self.sum_as()
    }

    /// The sum, with each element [cast](Expr::cast) to `A` before any is added.
    fn sum_as<A: Scalar>(&self) -> Result<A> {
        Ok(fold(self.parts(), Expr::cast, &Operator::sum()?)?.unwrap_or_default())
    }

    /// The least element, or `None` if there is none. It is NaN only if all are.
    fn min(&self) -> Result<Option<T>> {
        fold(self.parts(), |value| value, &Operator::min()?)
    }

    /// The greatest element, or `None` if there is none. It is NaN only if all are.
    fn max(&self) -> Result<Option<T>> {
        fold(self.parts(), |value| value, &Operator::max()?)
    }

    /// The first position of the least element. It passes over NaN, and takes -0.0 as below 0.0.
    fn argmin(&self) -> Result<Option<usize>> {
        let (queue, slice) = self.parts();
        position(queue, slice, |value| value, Extreme::Least)
    }

    /// The first position of the greatest element. It passes over NaN, and takes -0.0 as below 0.0.
    fn argmax(&self) -> Result<Option<usize>> {
        let (queue, slice) = self.parts();
        position(queue, slice, |value| value, Extreme::Greatest)
    }

    /// The dot product, which for integers has 64 bits.
    fn dot(&self, other: &BufferSlice<T>) -> Result<T::Sum> {
        self.dot_as(other)
    }

    /// The dot product, with each element [cast](Expr::cast) to `A` before it is multiplied.
    fn dot_as<A: Scalar>(&self, other: &BufferSlice<T>) -> Result<A> {
        let product = |a: Expr<T>, b: Expr<T>| a.cast::<A>() * b.cast::<A>();
        Ok(fold_zipped(self.parts(), other, product, &Operator::sum()?)?.unwrap_or_default())
    }

    /// How many elements satisfy `predicate`.
    fn count(&self, predicate: impl FnOnce(Expr<T>) -> Expr<bool>) -> Result<usize> {
        let count = fold(self.parts(), |value| predicate(value).cast::<u64>(), &Operator::sum()?)?;
        Ok(count.unwrap_or(0) as usize)
    }

    /// The elements combined in order by `combine`, which must be associative and need not commute.
    /// Combining with `identity` must change nothing.
    fn reduce(&self, identity: T, combine: impl FnOnce(Expr<T>, Expr<T>) -> Expr<T>) -> Result<T> {
        self.map_reduce(|value| value, identity, combine)
    }

    /// [`reduce`](Self::reduce) of `map` of each element, in one pass.
    fn map_reduce<A: Scalar>(
        &self,
        map: impl FnOnce(Expr<T>) -> Expr<A>,
        identity: A,
        combine: impl FnOnce(Expr<A>, Expr<A>) -> Expr<A>,
    ) -> Result<A> {
        Ok(fold(self.parts(), map, &Operator::custom(identity, combine)?)?.unwrap_or(identity))
    }

    /// [`reduce`](Self::reduce) of `zip` of each element and the matching one of `other`, in one pass.
    fn zip_reduce<B: Scalar, A: Scalar>(
        &self,
        other: &BufferSlice<B>,
        zip: impl FnOnce(Expr<T>, Expr<B>) -> Expr<A>,
        identity: A,
        combine: impl FnOnce(Expr<A>, Expr<A>) -> Expr<A>,
    ) -> Result<A> {
        let operator = Operator::custom(identity, combine)?;
        Ok(fold_zipped(self.parts(), other, zip, &operator)?.unwrap_or(identity))
    }

    /// The rows of these elements as a row-major matrix of `[rows, columns]`, to reduce each.
    fn rows(&self, shape: [usize; 2]) -> Lines<'_, T> {
        Lines::rows(self.parts(), shape)
    }

    /// The columns of these elements as a row-major matrix of `[rows, columns]`, to reduce each.
    fn columns(&self, shape: [usize; 2]) -> Lines<'_, T> {
        Lines::columns(self.parts(), shape)
    }
}

impl<T: Scalar, S: Operand<Element = T> + ?Sized> Reduce<T> for S {}

pub(crate) fn fold<T: Scalar, A: Scalar>(
    (queue, slice): (Queue, &BufferSlice<T>),
    map: impl FnOnce(Expr<T>) -> Expr<A>,
    operator: &Operator<A>,
) -> Result<Option<A>> {
    total_if_any(queue, &Source::mapped(&View::of(slice), map)?, operator)
}

fn fold_zipped<T: Scalar, B: Scalar, A: Scalar>(
    (queue, slice): (Queue, &BufferSlice<T>),
    other: &BufferSlice<B>,
    zip: impl FnOnce(Expr<T>, Expr<B>) -> Expr<A>,
    operator: &Operator<A>,
) -> Result<Option<A>> {
    let inputs = [&View::of(slice), &View::of(other)];
    total_if_any(queue, &Source::new(&inputs, |_| zip(param(), param()))?, operator)
}

fn total_if_any<A: Scalar>(
    queue: Queue,
    source: &Source<A>,
    operator: &Operator<A>,
) -> Result<Option<A>> {
    (source.len() > 0).then(|| launch::total(queue, source, operator)).transpose()
}
