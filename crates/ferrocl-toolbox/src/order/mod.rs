//! Searching and combining sorted buffers, and finding elements by rank.

mod nth;
mod rank;
mod search;
mod sets;

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

pub(crate) use self::nth::find_ranks;
pub use self::rank::Rank;
use self::search::search;
use self::sets::SetOperation;
use crate::engine::{Call, Source};
use crate::expr::{Expr, param, trace};
use crate::operand::Operand;
use crate::reduce::find;
use crate::scalar::{Integer, Scalar};
use crate::sort::{ascending, merge, merge_pairs};

macro_rules! set_operations {
    ($($(#[$doc:meta])* $plain:ident, $by:ident: $operation:ident;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        fn $plain(&self, other: &BufferSlice<T>) -> Result<Buffer<T>>
        where
            T: Scalar,
        {
            self.$by(other, ascending)
        }

        #[doc = concat!("[`", stringify!($plain), "`](Self::", stringify!($plain), ") of buffers that are sorted by `less`.")]
        #[track_caller]
        fn $by(
            &self,
            other: &BufferSlice<T>,
            less: impl FnOnce(Expr<T>, Expr<T>) -> Expr<bool>,
        ) -> Result<Buffer<T>> {
            let (call, x) = Call::on(stringify!($plain), self)?;
            sets::apply(&call, SetOperation::$operation, (x, other), &trace(|| less(param(), param()))?)
        }
    )*};
}

/// Methods of buffers that are sorted: least first as [`sort`](crate::Sort::sort) leaves them, or in
/// the `_by` forms by a comparison `less`. Other input gives a meaningless result, and does no other
/// harm.
///
/// The set operations count repeats, as C++'s do, and wait to learn their result's length.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let a = Buffer::from_slice(&[1u32, 3, 3, 7])?;
/// let b = Buffer::from_slice(&[3u32, 4])?;
/// assert_eq!(a.lower_bound::<u32>(&b)?.to_vec()?, [1, 3]);
/// assert_eq!(a.merge(&b)?.to_vec()?, [1, 3, 3, 3, 4, 7]);
/// assert_eq!(a.difference(&b)?.to_vec()?, [1, 3, 7]);
/// # Ok(()) }).unwrap();
/// ```
pub trait Sorted<T: ClType>: Operand<Element = T> {
    /// Whether no element is less than the one before it. It waits for the answer.
    #[track_caller]
    fn is_sorted(&self) -> Result<bool>
    where
        T: Scalar,
    {
        self.is_sorted_by(ascending)
    }

    /// Whether no element is `less` than the one before it. It waits for the answer.
    #[track_caller]
    fn is_sorted_by(&self, less: impl FnOnce(Expr<T>, Expr<T>) -> Expr<bool>) -> Result<bool> {
        let (call, x) = Call::on("is_sorted", self)?;
        let (all, len) = (call.read(x)?, x.len());
        if len < 2 {
            return Ok(true);
        }
        let neighbours = vec![all.range(1..len), all.range(0..len - 1)];
        Ok(find(&call, neighbours, || less(param(), param()))?.is_none())
    }

    /// For each query, the number of elements that are less: the first place where it could go. `I`
    /// must hold the length.
    #[doc(alias("searchsorted", "binary_search"))]
    #[track_caller]
    fn lower_bound<I: Integer>(&self, queries: &BufferSlice<T>) -> Result<Buffer<I>>
    where
        T: Scalar,
    {
        self.lower_bound_by(queries, ascending)
    }

    /// For each query, the number of elements that are not greater: the last place where it could go.
    #[track_caller]
    fn upper_bound<I: Integer>(&self, queries: &BufferSlice<T>) -> Result<Buffer<I>>
    where
        T: Scalar,
    {
        self.upper_bound_by(queries, ascending)
    }

    /// [`lower_bound`](Self::lower_bound) in a buffer that is sorted by `less`.
    #[track_caller]
    fn lower_bound_by<I: Integer>(
        &self,
        queries: &BufferSlice<T>,
        less: impl FnOnce(Expr<T>, Expr<T>) -> Expr<bool>,
    ) -> Result<Buffer<I>> {
        let (call, x) = Call::on("lower_bound", self)?;
        search(&call, x, &Source::plain(call.read(queries)?)?, less)
    }

    /// [`upper_bound`](Self::upper_bound) in a buffer that is sorted by `less`.
    #[track_caller]
    fn upper_bound_by<I: Integer>(
        &self,
        queries: &BufferSlice<T>,
        less: impl FnOnce(Expr<T>, Expr<T>) -> Expr<bool>,
    ) -> Result<Buffer<I>> {
        let (call, x) = Call::on("upper_bound", self)?;
        search(&call, x, &Source::plain(call.read(queries)?)?, |it, query| !less(query, it))
    }

    /// The elements of both buffers, sorted. Of equal ones, these go before `other`'s.
    #[track_caller]
    fn merge(&self, other: &BufferSlice<T>) -> Result<Buffer<T>>
    where
        T: Scalar,
    {
        self.merge_by(other, ascending)
    }

    /// [`merge`](Self::merge) of buffers that are sorted by `less`.
    #[track_caller]
    fn merge_by(
        &self,
        other: &BufferSlice<T>,
        less: impl FnOnce(Expr<T>, Expr<T>) -> Expr<bool>,
    ) -> Result<Buffer<T>> {
        let (call, x) = Call::on("merge", self)?;
        merge(&call, (x, other), &trace(|| less(param(), param()))?)
    }

    /// [`merge`](Self::merge) of these keys and `other_keys`, with each value moving along with its key.
    #[doc(alias = "merge_by_key")]
    #[track_caller]
    fn merge_pairs<V: ClType>(
        &self,
        values: &BufferSlice<V>,
        other_keys: &BufferSlice<T>,
        other_values: &BufferSlice<V>,
    ) -> Result<(Buffer<T>, Buffer<V>)>
    where
        T: Scalar,
    {
        let (call, keys) = Call::on("merge_pairs", self)?;
        let less = trace(|| ascending::<T>(param(), param()))?;
        merge_pairs(&call, (keys, other_keys), (values, other_values), &less)
    }

    set_operations! {
        /// The values of either buffer, each as often as in the one that has more of it.
        union, union_by: Union;
        /// The values of both buffers, each as often as in the one that has fewer of it.
        intersection, intersection_by: Intersection;
        /// These elements, less one for each equal element of `other`.
        difference, difference_by: Difference;
        /// The elements of either buffer that have no equal partner in the other.
        symmetric_difference, symmetric_difference_by: SymmetricDifference;
    }
}

impl<T: ClType, S: Operand<Element = T> + ?Sized> Sorted<T> for S {}
