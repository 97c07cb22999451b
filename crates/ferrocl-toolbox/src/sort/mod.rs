//! Stable sorting.

mod copy;
mod merge;
mod order;
mod radix;
mod sides;

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

use self::Order::{Ascending, Descending};
pub(crate) use self::copy::{FEW, first_keys, first_positions, sorted_copy, sorted_pairs};
use self::merge::Segments;
pub(crate) use self::merge::{merge, merge_pairs};
pub(crate) use self::order::{Order, ascending};
use self::order::{rank_of_bits, rank_of_computed};
use self::radix::Radix;
use crate::engine::{Call, same_length};
use crate::expr::{Expr, param, trace};
use crate::operand::{Operand, OperandMut};
use crate::scalar::{Integer, Scalar};
use crate::segment::longest_segment;

/// Stable sorts: equal keys keep their order, when descending too. Floats sort as by `total_cmp`.
///
/// Numbers and numeric keys take a radix sort. A comparison `less` takes a merge sort, which is a
/// few times slower. One that is no strict weak order leaves meaningless elements, and does no other
/// harm.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let mut keys = Buffer::from_slice(&[2.5f32, -1.0, 0.5])?;
/// keys.sort()?;
/// assert_eq!(keys.to_vec()?, [-1.0, 0.5, 2.5]);
/// keys.sort_by_key(|v| v.abs())?;
/// assert_eq!(keys.to_vec()?, [0.5, -1.0, 2.5]);
/// # Ok(()) }).unwrap();
/// ```
pub trait Sort<K: ClType>: Operand<Element = K> {
    /// Sorts the elements, least first.
    #[track_caller]
    fn sort(&mut self) -> Result<()>
    where
        Self: OperandMut,
        K: Scalar,
    {
        let (call, keys) = Call::on_mut("sort", self)?;
        sort::<K, u8>(&call, keys, None, Ascending)
    }

    /// Sorts the elements, greatest first.
    #[track_caller]
    fn sort_descending(&mut self) -> Result<()>
    where
        Self: OperandMut,
        K: Scalar,
    {
        let (call, keys) = Call::on_mut("sort_descending", self)?;
        sort::<K, u8>(&call, keys, None, Descending)
    }

    /// Sorts the elements by the number that `key` gives for each, least first. Both zeros are one
    /// key, and so are all NaNs, which go last.
    #[track_caller]
    fn sort_by_key<N: Scalar>(&mut self, key: impl FnOnce(Expr<K>) -> Expr<N>) -> Result<()>
    where
        Self: OperandMut,
    {
        let (call, x) = Call::on_mut("sort_by_key", self)?;
        let rank = trace(|| rank_of_computed(key(param())))?;
        Radix { call: &call, rank, rank_bytes: size_of::<N>() }.sort::<K, u8>(x, None)
    }

    /// Sorts the elements so that none is `less` than the one before it.
    #[track_caller]
    fn sort_by(&mut self, less: impl FnOnce(Expr<K>, Expr<K>) -> Expr<bool>) -> Result<()>
    where
        Self: OperandMut,
    {
        let (call, x) = Call::on_mut("sort_by", self)?;
        merge::sort::<K, u8>(&call, x, None, None, &trace(|| less(param(), param()))?)
    }

    /// Sorts these keys, least first, and moves each of `values` along with its key.
    #[track_caller]
    fn sort_pairs<V: ClType>(&mut self, values: &mut BufferSlice<V>) -> Result<()>
    where
        Self: OperandMut,
        K: Scalar,
    {
        let (call, keys) = Call::on_mut("sort_pairs", self)?;
        sort(&call, keys, Some(values), Ascending)
    }

    /// [`sort_pairs`](Self::sort_pairs), greatest first.
    #[track_caller]
    fn sort_pairs_descending<V: ClType>(&mut self, values: &mut BufferSlice<V>) -> Result<()>
    where
        Self: OperandMut,
        K: Scalar,
    {
        let (call, keys) = Call::on_mut("sort_pairs_descending", self)?;
        sort(&call, keys, Some(values), Descending)
    }

    /// [`sort_pairs`](Self::sort_pairs) by a comparison of the keys.
    #[track_caller]
    fn sort_pairs_by<V: ClType>(
        &mut self,
        values: &mut BufferSlice<V>,
        less: impl FnOnce(Expr<K>, Expr<K>) -> Expr<bool>,
    ) -> Result<()>
    where
        Self: OperandMut,
    {
        let (call, keys) = Call::on_mut("sort_pairs_by", self)?;
        merge::sort(&call, keys, Some(values), None, &trace(|| less(param(), param()))?)
    }

    /// Sorts each segment, least first. Segment `k` runs from `offsets[k]` to `offsets[k + 1]`, and
    /// elements in none stay where they are. It waits for the device to check the offsets.
    #[track_caller]
    fn sort_segments<I: Integer>(&mut self, offsets: &BufferSlice<I>) -> Result<()>
    where
        Self: OperandMut,
        K: Scalar,
    {
        self.sort_segments_by(offsets, ascending)
    }

    /// [`sort_segments`](Self::sort_segments) by a comparison.
    #[track_caller]
    fn sort_segments_by<I: Integer>(
        &mut self,
        offsets: &BufferSlice<I>,
        less: impl FnOnce(Expr<K>, Expr<K>) -> Expr<bool>,
    ) -> Result<()>
    where
        Self: OperandMut,
    {
        let (call, keys) = Call::on_mut("sort_segments", self)?;
        sort_segments::<K, u8, I>(&call, keys, None, offsets, less)
    }

    /// [`sort_segments`](Self::sort_segments) of these keys, with each of `values` moving along.
    #[track_caller]
    fn sort_segment_pairs<V: ClType, I: Integer>(
        &mut self,
        values: &mut BufferSlice<V>,
        offsets: &BufferSlice<I>,
    ) -> Result<()>
    where
        Self: OperandMut,
        K: Scalar,
    {
        let (call, keys) = Call::on_mut("sort_segment_pairs", self)?;
        sort_segments(&call, keys, Some(values), offsets, ascending)
    }

    /// The positions of the elements in sorted order, least first. `I` must hold the last position.
    #[track_caller]
    fn argsort<I: Integer>(&self) -> Result<Buffer<I>>
    where
        K: Scalar,
    {
        let (call, keys) = Call::on("argsort", self)?;
        first_positions(&call, keys, keys.len(), Ascending)
    }

    /// [`argsort`](Self::argsort), greatest first.
    #[track_caller]
    fn argsort_descending<I: Integer>(&self) -> Result<Buffer<I>>
    where
        K: Scalar,
    {
        let (call, keys) = Call::on("argsort_descending", self)?;
        first_positions(&call, keys, keys.len(), Descending)
    }
}

impl<K: ClType, S: Operand<Element = K> + ?Sized> Sort<K> for S {}

/// Sorts `keys`, and moves `payload` along with them.
pub(crate) fn sort<K: Scalar, V: ClType>(
    call: &Call,
    keys: &mut BufferSlice<K>,
    payload: Option<&mut BufferSlice<V>>,
    order: Order,
) -> Result<()> {
    let rank = trace(|| rank_of_bits(param(), order.flips::<K>()))?;
    Radix { call, rank, rank_bytes: size_of::<K>() }
        .sort(&mut *keys.cast_mut::<K::Bits>()?, payload)
}

fn sort_segments<K: ClType, V: ClType, I: Integer>(
    call: &Call,
    keys: &mut BufferSlice<K>,
    payload: Option<&mut BufferSlice<V>>,
    offsets: &BufferSlice<I>,
    less: impl FnOnce(Expr<K>, Expr<K>) -> Expr<bool>,
) -> Result<()> {
    let longest = longest_segment(call, offsets, keys.len())?;
    let segments = Segments { offsets: call.read(offsets)?, longest };
    merge::sort(call, keys, payload, Some(&segments), &trace(|| less(param(), param()))?)
}

/// Whether there is anything to sort, once the payload is seen to match the keys.
fn needs_sorting<V: ClType>(len: usize, payload: Option<&BufferSlice<V>>) -> Result<bool> {
    payload
        .map_or(Ok(()), |payload| same_length("a sort's keys and values", len, payload.len()))?;
    Ok(len > 1)
}
