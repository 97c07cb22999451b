//! Stable sorting.

mod launch;

use ferrocl_core::{Buffer, BufferSlice, Result};

pub(crate) use self::launch::Order;
use self::launch::Order::{Ascending, Descending};
use self::launch::sort;
use crate::engine::{Call, Source, invalid};
use crate::expr::Expr;
use crate::map::collect;
use crate::operand::{Operand, OperandMut};
use crate::scalar::{Integer, Scalar};

/// Stable radix sorts: equal keys keep their order, when descending too. Floats sort as by
/// `total_cmp`.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let mut keys = Buffer::from_slice(&[2.5f32, -1.0, 0.5])?;
/// keys.sort()?;
/// assert_eq!(keys.to_vec()?, [-1.0, 0.5, 2.5]);
/// # Ok(()) }).unwrap();
/// ```
pub trait Sort<K: Scalar>: Operand<Element = K> {
    /// Sorts the elements, least first.
    #[track_caller]
    fn sort(&mut self) -> Result<()>
    where
        Self: OperandMut,
    {
        let (call, keys) = Call::on_mut("sort", self)?;
        sort::<K, K>(&call, keys, None, Ascending)
    }

    /// Sorts the elements, greatest first.
    #[track_caller]
    fn sort_descending(&mut self) -> Result<()>
    where
        Self: OperandMut,
    {
        let (call, keys) = Call::on_mut("sort", self)?;
        sort::<K, K>(&call, keys, None, Descending)
    }

    /// Sorts these keys, least first, and moves each of `values` along with its key. For values
    /// that are vectors or structs, use [`argsort`](Self::argsort) and [`gather`](crate::Gather::gather).
    #[doc(alias = "sort_by_key")]
    #[track_caller]
    fn sort_pairs<V: Scalar>(&mut self, values: &mut BufferSlice<V>) -> Result<()>
    where
        Self: OperandMut,
    {
        let (call, keys) = Call::on_mut("sort", self)?;
        sort(&call, keys, Some(values), Ascending)
    }

    /// [`sort_pairs`](Self::sort_pairs), greatest first.
    #[track_caller]
    fn sort_pairs_descending<V: Scalar>(&mut self, values: &mut BufferSlice<V>) -> Result<()>
    where
        Self: OperandMut,
    {
        let (call, keys) = Call::on_mut("sort", self)?;
        sort(&call, keys, Some(values), Descending)
    }

    /// The positions of the elements in sorted order, least first. `I` must hold the last position.
    #[track_caller]
    fn argsort<I: Integer>(&self) -> Result<Buffer<I>> {
        let (call, keys) = Call::on("argsort", self)?;
        argsort(&call, keys, Ascending)
    }

    /// [`argsort`](Self::argsort), greatest first.
    #[track_caller]
    fn argsort_descending<I: Integer>(&self) -> Result<Buffer<I>> {
        let (call, keys) = Call::on("argsort", self)?;
        argsort(&call, keys, Descending)
    }
}

impl<K: Scalar, S: Operand<Element = K> + ?Sized> Sort<K> for S {}

#[allow(unsafe_code)]
pub(crate) fn argsort<K: Scalar, I: Integer>(
    call: &Call,
    keys: &BufferSlice<K>,
    order: Order,
) -> Result<Buffer<I>> {
    let len = keys.len();
    if len.saturating_sub(1) as u64 > I::MIN_IDENTITY.constant_bits() {
        let message = format!(
            "`{}` cannot hold the positions of {len} elements; use a wider type",
            I::INFO.rust_name
        );
        return Err(invalid(message));
    }
    let mut positions = collect(call, &Source::generated(len, Expr::cast)?)?;
    // SAFETY: the copy writes every element.
    let mut copy = unsafe { call.queue.uninit(len)? };
    call.queue.copy(keys, &mut copy)?;
    sort(call, &mut copy, Some(&mut positions), order)?;
    Ok(positions)
}
