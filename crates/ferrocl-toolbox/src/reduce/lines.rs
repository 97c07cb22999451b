//! Reductions of each row or column of a matrix, or of each segment of a buffer.

use ferrocl_core::types::ClType;
use ferrocl_core::types::Lanes;
use ferrocl_core::{Buffer, BufferSlice, Queue, Result};

use super::launch::{Axes, finished_totals, totals};
use super::position::{least_pair, ranked};
use crate::Summable;
use crate::engine::{Call, Source, check_index_type, invalid};
use crate::expr::Expr;
use crate::operator::{Extreme, Operator};
use crate::scalar::{Integer, Pair, Scalar};
use crate::segment::{self, longest_segment};

/// The rows or columns of a matrix, or the segments of a buffer: from
/// [`Reduce::rows`](super::Reduce::rows), [`columns`](super::Reduce::columns) or
/// [`segments`](super::Reduce::segments). Each method gives a buffer with one result for each line,
/// and otherwise works as the one of its name on [`Reduce`](super::Reduce).
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let matrix = Buffer::from_slice(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
/// assert_eq!(matrix.rows([2, 3]).sum()?.to_vec()?, [6.0, 15.0]);
/// assert_eq!(matrix.columns([2, 3]).argmax::<u32>()?.to_vec()?, [1, 1, 1]);
///
/// let offsets = Buffer::from_slice(&[0u32, 2, 2, 6])?;
/// assert_eq!(matrix.segments(&offsets).sum()?.to_vec()?, [3.0, 0.0, 18.0]);
/// # Ok(()) }).unwrap();
/// ```
#[derive(Debug)]
#[must_use]
pub struct Lines<'a, T: ClType, O: Integer = u64> {
    queue: Queue,
    elements: &'a BufferSlice<T>,
    layout: Layout<'a, O>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Layout<'a, O: Integer> {
    Rows([usize; 2]),
    Columns([usize; 2]),
    Segments(&'a BufferSlice<O>),
}

/// A matrix that is known to fit the elements, or offsets, which the device checks.
enum Checked<'a, O: Integer> {
    Matrix(Axes),
    Segments(&'a BufferSlice<O>),
}

impl<'a, T: ClType, O: Integer> Lines<'a, T, O> {
    pub(super) fn new(
        (queue, elements): (Queue, &'a BufferSlice<T>),
        layout: Layout<'a, O>,
    ) -> Self {
        Self { queue, elements, layout }
    }

    /// The sums, which for integers have 64 bits.
    #[track_caller]
    pub fn sum(&self) -> Result<Buffer<T::Sum>>
    where
        T: Summable,
    {
        let zero = bytemuck::Zeroable::zeroed();
        self.fold(&Call::new("sum", &self.queue)?, T::widen, zero, &Operator::sum()?)
    }

    /// The sums, accumulated in `A`.
    #[track_caller]
    pub fn sum_as<A: Scalar>(&self) -> Result<Buffer<A>>
    where
        T: Scalar,
    {
        self.fold(&Call::new("sum", &self.queue)?, Expr::cast, A::default(), &Operator::sum()?)
    }

    /// The least elements. An empty line gives the greatest integer, or NaN.
    #[track_caller]
    pub fn min(&self) -> Result<Buffer<T>>
    where
        T: Scalar,
    {
        self.extremes(&Call::new("min", &self.queue)?, Extreme::Least)
    }

    /// The greatest elements. An empty line gives the least integer, or NaN.
    #[track_caller]
    pub fn max(&self) -> Result<Buffer<T>>
    where
        T: Scalar,
    {
        self.extremes(&Call::new("max", &self.queue)?, Extreme::Greatest)
    }

    /// The first position of each line's least element, counted from the line's start. `I` must
    /// hold the length of a line. An empty one gives the greatest `I`.
    #[track_caller]
    pub fn argmin<I: Integer>(&self) -> Result<Buffer<I>>
    where
        T: Scalar,
    {
        self.positions(&Call::new("argmin", &self.queue)?, Extreme::Least)
    }

    /// [`argmin`](Self::argmin) for the greatest elements.
    #[track_caller]
    pub fn argmax<I: Integer>(&self) -> Result<Buffer<I>>
    where
        T: Scalar,
    {
        self.positions(&Call::new("argmax", &self.queue)?, Extreme::Greatest)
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
    pub fn map_reduce<A: ClType>(
        &self,
        map: impl FnOnce(Expr<T>) -> Expr<A>,
        identity: A,
        combine: impl FnOnce(Expr<A>, Expr<A>) -> Expr<A>,
    ) -> Result<Buffer<A>> {
        let operator = Operator::custom(identity, combine)?;
        self.fold(&Call::new("reduce", &self.queue)?, map, identity, &operator)
    }

    fn fold<A: ClType>(
        &self,
        call: &Call,
        map: impl FnOnce(Expr<T>) -> Expr<A>,
        identity: A,
        operator: &Operator<A>,
    ) -> Result<Buffer<A>> {
        let source = Source::mapped(call, self.elements, map)?;
        match self.checked()? {
            Checked::Matrix(axes) if source.len() == 0 => call.queue.filled(axes.lines(), identity),
            Checked::Matrix(axes) => totals(call, &source, operator, axes, 1),
            Checked::Segments(offsets) => {
                segment::reduce(call, offsets, &source, operator, |total, _| total, identity)
            }
        }
    }

    fn checked(&self) -> Result<Checked<'a, O>> {
        let len = self.elements.len();
        let (shape, axes) = match self.layout {
            Layout::Rows(shape) => (shape, Axes { outer: shape[0], len: shape[1], inner: 1 }),
            Layout::Columns(shape) => (shape, Axes { outer: 1, len: shape[0], inner: shape[1] }),
            Layout::Segments(offsets) => return Ok(Checked::Segments(offsets)),
        };
        let [rows, columns] = shape;
        if rows.checked_mul(columns) != Some(len) {
            let message =
                format!("{len} elements are no matrix of {rows} rows and {columns} columns");
            return Err(invalid(message));
        }
        Ok(Checked::Matrix(axes))
    }
}

impl<T: Scalar, O: Integer> Lines<'_, T, O> {
    fn extremes(&self, call: &Call, extreme: Extreme) -> Result<Buffer<T>> {
        self.fold(call, |value| value, extreme.identity(), &Operator::extreme(call, extreme)?)
    }

    fn positions<I: Integer>(&self, call: &Call, extreme: Extreme) -> Result<Buffer<I>> {
        match u32::try_from(self.elements.len()) {
            Ok(_) => self.positions_with_words::<I, T::Word>(call, extreme),
            Err(_) => self.positions_with_words::<I, u64>(call, extreme),
        }
    }

    fn positions_with_words<I: Integer, W: Integer + Lanes<2>>(
        &self,
        call: &Call,
        extreme: Extreme,
    ) -> Result<Buffer<I>> {
        let (layout, none) = (self.checked()?, W::MIN_IDENTITY);
        let len = self.elements.len();
        let longest = match &layout {
            Checked::Matrix(axes) => axes.len,
            Checked::Segments(_) if check_index_type::<I>(len, len).is_ok() => len,
            Checked::Segments(offsets) => longest_segment(call, offsets, len)?,
        };
        check_index_type::<I>(longest, longest)?;
        let source = ranked::<T, W>(call, self.elements, extreme)?;
        let least = least_pair()?;
        let within_line = |pair: Expr<Pair<W>>, position: &dyn Fn(Expr<W>) -> Expr<W>| {
            let index = pair.split().1;
            index.eq(none).select(I::MIN_IDENTITY, position(index).cast::<I>())
        };
        match layout {
            Checked::Matrix(axes) if len == 0 => call.queue.filled(axes.lines(), I::MIN_IDENTITY),
            Checked::Matrix(axes) => {
                let [len, inner] = [axes.len, axes.inner].map(|n| W::from_low_bits(n as u64));
                let position = |pair| within_line(pair, &|index| index / inner % len);
                finished_totals(call, &source, &least, axes, position)
            }
            Checked::Segments(offsets) => {
                let position =
                    |pair, start: Expr<u64>| within_line(pair, &|index| index - start.cast::<W>());
                segment::reduce(call, offsets, &source, &least, position, I::MIN_IDENTITY)
            }
        }
    }
}
