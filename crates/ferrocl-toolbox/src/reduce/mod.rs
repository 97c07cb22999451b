//! Reductions of a whole buffer.

mod launch;
mod lines;
mod on_device;
mod position;

use bytemuck::Zeroable;
use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

pub(crate) use self::launch::{TILES, column_totals, tile_totals};
use self::lines::Layout;
pub use self::lines::Lines;
pub use self::on_device::{DeviceValue, OnDevice};
use self::position::position;
pub(crate) use self::position::{find, least_and_greatest};
use crate::Summable;
use crate::engine::{Call, Source};
use crate::expr::{Expr, param};
use crate::operand::Operand;
use crate::operator::{Extreme, Operator};
use crate::scalar::{Integer, Kind, Scalar};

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
pub trait Reduce<T: ClType>: Operand<Element = T> {
    /// The sum, which for integers has 64 bits.
    #[track_caller]
    fn sum(&self) -> Result<T::Sum>
    where
        T: Summable,
    {
        let (call, x) = Call::on("sum", self)?;
        if let Some(sums) = narrow_totals(&call, x, Operator::sum)? {
            return Ok(bytemuck::cast(
                fold(&call, &sums, Expr::cast::<i64>, &Operator::sum()?)?.unwrap_or(0),
            ));
        }
        Ok(fold(&call, x, T::widen, &Operator::sum()?)?.unwrap_or_else(Zeroable::zeroed))
    }

    /// The sum, with each element [cast](Expr::cast) to `A` before any is added.
    #[track_caller]
    fn sum_as<A: Scalar>(&self) -> Result<A>
    where
        T: Scalar,
    {
        let (call, x) = Call::on("sum", self)?;
        Ok(fold(&call, x, Expr::cast, &Operator::sum()?)?.unwrap_or_default())
    }

    /// The least element, or `None` if there is none. It is NaN only if all are.
    #[track_caller]
    fn min(&self) -> Result<Option<T>>
    where
        T: Scalar,
    {
        let (call, x) = Call::on("min", self)?;
        extreme(&call, x, Extreme::Least)
    }

    /// The greatest element, or `None` if there is none. It is NaN only if all are.
    #[track_caller]
    fn max(&self) -> Result<Option<T>>
    where
        T: Scalar,
    {
        let (call, x) = Call::on("max", self)?;
        extreme(&call, x, Extreme::Greatest)
    }

    /// The first position of the least element. It passes over NaN, and takes -0.0 as below 0.0.
    #[track_caller]
    fn argmin(&self) -> Result<Option<usize>>
    where
        T: Scalar,
    {
        let (call, x) = Call::on("argmin", self)?;
        position(&call, x, Extreme::Least)
    }

    /// The first position of the greatest element. It passes over NaN, and takes -0.0 as below 0.0.
    #[track_caller]
    fn argmax(&self) -> Result<Option<usize>>
    where
        T: Scalar,
    {
        let (call, x) = Call::on("argmax", self)?;
        position(&call, x, Extreme::Greatest)
    }

    /// The dot product, which for integers has 64 bits.
    #[track_caller]
    fn dot(&self, other: &BufferSlice<T>) -> Result<T::Sum>
    where
        T: Scalar,
    {
        self.dot_as(other)
    }

    /// The dot product, with each element [cast](Expr::cast) to `A` before it is multiplied.
    #[track_caller]
    fn dot_as<A: Scalar>(&self, other: &BufferSlice<T>) -> Result<A>
    where
        T: Scalar,
    {
        let (call, x) = Call::on("dot", self)?;
        let products = products(&call, x, other)?;
        Ok(total_if_any(&call, &products, &Operator::sum()?)?.unwrap_or_default())
    }

    /// How many elements satisfy `predicate`.
    #[track_caller]
    fn count(&self, predicate: impl FnOnce(Expr<T>) -> Expr<bool>) -> Result<usize> {
        let (call, x) = Call::on("count", self)?;
        let count = fold(&call, x, |value| predicate(value).cast::<u64>(), &Operator::sum()?)?;
        Ok(count.unwrap_or(0) as usize)
    }

    /// The position of the first element that satisfies `predicate`. It goes through a long buffer in
    /// growing stages, and stops after the one that has a match.
    #[doc(alias("position", "find_if"))]
    #[track_caller]
    fn find(&self, predicate: impl FnOnce(Expr<T>) -> Expr<bool>) -> Result<Option<usize>> {
        let (call, x) = Call::on("find", self)?;
        find(&call, vec![call.read(x)?], || predicate(param()))
    }

    /// Whether some element satisfies `predicate`.
    #[track_caller]
    fn any(&self, predicate: impl FnOnce(Expr<T>) -> Expr<bool>) -> Result<bool> {
        Ok(self.find(predicate)?.is_some())
    }

    /// Whether every element satisfies `predicate`.
    #[track_caller]
    fn all(&self, predicate: impl FnOnce(Expr<T>) -> Expr<bool>) -> Result<bool> {
        Ok(self.find(|value| !predicate(value))?.is_none())
    }

    /// The elements combined in order by `combine`, which must be associative and need not commute.
    /// Combining with `identity` must change nothing.
    #[track_caller]
    fn reduce(&self, identity: T, combine: impl FnOnce(Expr<T>, Expr<T>) -> Expr<T>) -> Result<T> {
        self.map_reduce(|value| value, identity, combine)
    }

    /// [`reduce`](Self::reduce) of `map` of each element, in one pass.
    #[track_caller]
    fn map_reduce<A: ClType>(
        &self,
        map: impl FnOnce(Expr<T>) -> Expr<A>,
        identity: A,
        combine: impl FnOnce(Expr<A>, Expr<A>) -> Expr<A>,
    ) -> Result<A> {
        let (call, x) = Call::on("reduce", self)?;
        Ok(fold(&call, x, map, &Operator::custom(identity, combine)?)?.unwrap_or(identity))
    }

    /// [`reduce`](Self::reduce) of `zip` of each element and the matching one of `other`, in one pass.
    #[track_caller]
    fn zip_reduce<B: ClType, A: ClType>(
        &self,
        other: &BufferSlice<B>,
        zip: impl FnOnce(Expr<T>, Expr<B>) -> Expr<A>,
        identity: A,
        combine: impl FnOnce(Expr<A>, Expr<A>) -> Expr<A>,
    ) -> Result<A> {
        let (call, x) = Call::on("zip_reduce", self)?;
        let source = Source::zipped(&call, (x, other), zip)?;
        Ok(total_if_any(&call, &source, &Operator::custom(identity, combine)?)?.unwrap_or(identity))
    }

    /// These elements, for reductions that leave their result on the device and do not wait.
    fn on_device(&self) -> OnDevice<'_, T> {
        let (queue, elements) = self.parts();
        OnDevice { queue, elements }
    }

    /// The rows of these elements as a row-major matrix of `[rows, columns]`, to reduce each.
    #[track_caller]
    fn rows(&self, shape: [usize; 2]) -> Lines<'_, T> {
        Lines::new(self.parts(), Layout::Rows(shape))
    }

    /// The columns of these elements as a row-major matrix of `[rows, columns]`, to reduce each.
    #[track_caller]
    fn columns(&self, shape: [usize; 2]) -> Lines<'_, T> {
        Lines::new(self.parts(), Layout::Columns(shape))
    }

    /// The segments of these elements, to reduce each. Segment `k` runs from `offsets[k]` to
    /// `offsets[k + 1]`. Offsets that fall or pass the end are an error at the next wait or read.
    #[track_caller]
    fn segments<'a, O: Integer>(&'a self, offsets: &'a BufferSlice<O>) -> Lines<'a, T, O> {
        Lines::new(self.parts(), Layout::Segments(offsets))
    }
}

impl<T: ClType, S: Operand<Element = T> + ?Sized> Reduce<T> for S {}

fn extreme<T: Scalar>(call: &Call, x: &BufferSlice<T>, extreme: Extreme) -> Result<Option<T>> {
    let wide = || Operator::extreme(call, extreme);
    match narrow_totals(call, x, wide)? {
        Some(totals) => {
            Ok(fold(call, &totals, |total| total, &wide()?)?.map(|it| T::from_low_bits(it as u64)))
        }
        None => fold(call, x, |value| value, &Operator::extreme(call, extreme)?),
    }
}

/// The totals of runs, if `x` is many integers of 8 or 16 bits. Working on those in any width but 32
/// would take longer than reading them, and a run's sum fits in it.
fn narrow_totals<T: Summable>(
    call: &Call,
    x: &BufferSlice<T>,
    operator: impl FnOnce() -> Result<Operator<i32>>,
) -> Result<Option<Buffer<i32>>> {
    let is_narrow = size_of::<T>() < 4 && matches!(T::TYPE.kind, Kind::Signed | Kind::Unsigned);
    if !is_narrow || x.len() <= 1 << 22 {
        return Ok(None);
    }
    let source = Source::new(vec![call.read(x)?], |_| param::<T::Lane>().cast::<i32>())?;
    launch::run_totals(call, &source, &operator()?).map(Some)
}

fn products<'a, T: Scalar, A: Scalar>(
    call: &Call,
    first: &'a BufferSlice<T>,
    second: &'a BufferSlice<T>,
) -> Result<Source<'a, A>> {
    Source::zipped(call, (first, second), |a, b| a.cast::<A>() * b.cast::<A>())
}

pub(crate) fn fold<T: ClType, A: ClType>(
    call: &Call,
    slice: &BufferSlice<T>,
    map: impl FnOnce(Expr<T>) -> Expr<A>,
    operator: &Operator<A>,
) -> Result<Option<A>> {
    total_if_any(call, &Source::mapped(call, slice, map)?, operator)
}

pub(crate) fn total_if_any<A: ClType>(
    call: &Call,
    source: &Source<A>,
    operator: &Operator<A>,
) -> Result<Option<A>> {
    (source.len() > 0).then(|| launch::total(call, source, operator)).transpose()
}
