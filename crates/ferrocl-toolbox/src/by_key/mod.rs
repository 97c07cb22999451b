//! Combining values that share a key.

mod bins;
mod unsorted;

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

use crate::Summable;
use crate::engine::{Call, Source, check_index_type};
use crate::expr::{Expr, param, trace};
use crate::operand::Operand;
use crate::operator::{Operator, starts_run};
use crate::scalar::{Integer, Scalar};
use crate::segment::{self, Heads};

/// Methods of keys, which combine the values that go with them.
///
/// A *run* is neighbouring keys that are equal. `combine` must be associative, and need not commute.
/// Every result is the same, bit for bit, on every run of the program on one device.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let shops = Buffer::from_slice(&[7u32, 7, 2, 7])?;
/// let sales = Buffer::from_slice(&[1.0f32, 2.0, 4.0, 8.0])?;
///
/// let (runs, largest) = shops.reduce_by_key(&sales, |a, b| a.max(b))?;
/// assert_eq!((runs.to_vec()?, largest.to_vec()?), (vec![7, 2, 7], vec![2.0, 4.0, 8.0]));
///
/// let (groups, sums) = shops.sum_by_key(&sales)?;
/// assert_eq!((groups.to_vec()?, sums.to_vec()?), (vec![2, 7], vec![4.0, 11.0]));
/// # Ok(()) }).unwrap();
/// ```
pub trait ByKey<K: ClType>: Operand<Element = K> {
    /// The key of each run, and its values combined in order. It waits to learn their number.
    #[track_caller]
    fn reduce_by_key<V: ClType>(
        &self,
        values: &BufferSlice<V>,
        combine: impl FnOnce(Expr<V>, Expr<V>) -> Expr<V>,
    ) -> Result<(Buffer<K>, Buffer<V>)> {
        let (call, keys) = Call::on("reduce_by_key", self)?;
        let (source, join) =
            (Source::plain(call.read(values)?)?, trace(|| combine(param(), param()))?);
        let bytes = keys.len() * (size_of::<K>() + size_of::<V>());
        segment::reduce_runs(&call, &heads_of(keys)?, &source, &join, bytes)
    }

    /// The key of each run, and its length. It waits to learn their number. `I` must hold the number
    /// of keys.
    #[doc(alias = "run_length_encode")]
    #[track_caller]
    fn run_lengths<I: Integer>(&self) -> Result<(Buffer<K>, Buffer<I>)> {
        let (call, keys) = Call::on("run_lengths", self)?;
        check_index_type::<I>(keys.len(), keys.len())?;
        let ones = Source::generated(keys.len(), |_| I::from_low_bits(1).into())?;
        let (sum, bytes) = (Operator::<I>::sum()?, keys.len() * size_of::<K>());
        segment::reduce_runs(&call, &heads_of(keys)?, &ones, &sum.combine, bytes)
    }

    /// Each value combined with those before it in its run.
    #[track_caller]
    fn inclusive_scan_by_key<V: ClType>(
        &self,
        values: &BufferSlice<V>,
        combine: impl FnOnce(Expr<V>, Expr<V>) -> Expr<V>,
    ) -> Result<Buffer<V>> {
        let (call, keys) = Call::on("inclusive_scan_by_key", self)?;
        let (source, operator) =
            (Source::plain(call.read(values)?)?, Operator::custom(V::zeroed(), combine)?);
        segment::scan(&call, &heads_of(keys)?, &source, &operator, false)
    }

    /// The values before each in its run, combined. The first of a run gets `identity`.
    #[track_caller]
    fn exclusive_scan_by_key<V: ClType>(
        &self,
        values: &BufferSlice<V>,
        identity: V,
        combine: impl FnOnce(Expr<V>, Expr<V>) -> Expr<V>,
    ) -> Result<Buffer<V>> {
        let (call, keys) = Call::on("exclusive_scan_by_key", self)?;
        let (source, operator) =
            (Source::plain(call.read(values)?)?, Operator::custom(identity, combine)?);
        segment::scan(&call, &heads_of(keys)?, &source, &operator, true)
    }

    /// The distinct keys, least first, and the sum of the values of each, wherever they stand. It
    /// waits to learn their number.
    #[doc(alias = "group_by")]
    #[track_caller]
    fn sum_by_key<V: Summable>(
        &self,
        values: &BufferSlice<V>,
    ) -> Result<(Buffer<K>, Buffer<V::Sum>)>
    where
        K: Scalar,
    {
        let (call, keys) = Call::on("sum_by_key", self)?;
        unsorted::sum_by_key(&call, keys, values)
    }

    /// For each of the bins `0..bins`, the sum of the values whose key `bin_of` puts there. A value
    /// that falls in no bin is left out.
    #[doc(alias = "bincount")]
    #[track_caller]
    fn sum_by_bin<V: Summable, I: Integer>(
        &self,
        values: &BufferSlice<V>,
        bins: usize,
        bin_of: impl FnOnce(Expr<K>) -> Expr<I>,
    ) -> Result<Buffer<V::Sum>> {
        let (call, keys) = Call::on("sum_by_bin", self)?;
        unsorted::sum_by_bin(&call, keys, values, bins, bin_of)
    }
}

impl<K: ClType, S: Operand<Element = K> + ?Sized> ByKey<K> for S {}

fn heads_of<K: ClType>(keys: &BufferSlice<K>) -> Result<Heads<'_, K>> {
    Ok(Heads { keys, starts: starts_run::<K>()? })
}
