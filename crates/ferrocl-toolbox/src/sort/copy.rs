//! Sorting into new buffers, with less scratch memory than a copy and its sort would take.
//!
//! The result is cut into windows. One pass of a radix sort moves each element to its window, going by
//! the keys that will end the windows. Those are then sorted one after the other, in the same memory.
#![allow(unsafe_code)]

use std::ops::Range;

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

use super::order::rank_of_bits;
use super::radix::{Outputs, Radix};
use super::{Order, sort};
use crate::engine::{Call, Source, check_index_type};
use crate::expr::{Expr, capture, param, trace};
use crate::index::gather_or;
use crate::map::collect;
use crate::order::find_ranks;
use crate::scalar::{Integer, Scalar};

/// No time is spent on saving scratch memory of up to this many bytes.
const FREE_SCRATCH: usize = 4 << 20;

/// Sorting one of this many windows takes under 15% of the room of them all.
const MOST_WINDOWS: usize = 8;

/// Sorting this few elements takes one launch, which is less than it takes to pick some of them.
pub(crate) const FEW: usize = 4096;

/// The first `count` keys in this order. They are the caller's result, so their sort may take as much
/// memory again.
pub(crate) fn first_keys<K: Scalar>(
    call: &Call,
    keys: &Source<K>,
    count: usize,
    order: Order,
) -> Result<Buffer<K>> {
    let kept = if keys.len() <= FEW { keys.len() } else { count };
    let (mut first, _) = sorted::<K, K>(call, keys, None, &Windows::new(kept, 1), order)?;
    first.truncate(count);
    Ok(first)
}

/// All the keys, least first, and their values. This is itself the one copy that a primitive may take.
pub(crate) fn sorted_copy<K: Scalar, V: ClType>(
    call: &Call,
    keys: &Source<K>,
    values: Option<&BufferSlice<V>>,
) -> Result<(Buffer<K>, Option<Buffer<V>>)> {
    let bytes = keys.len() * (size_of::<K>() + values.map_or(0, |_| size_of::<V>()));
    let windows = if bytes <= FREE_SCRATCH / 2 { 1 } else { MOST_WINDOWS };
    sorted(call, keys, values, &Windows::new(keys.len(), windows), Order::Ascending)
}

/// [`sorted_copy`] of keys that have values.
pub(crate) fn sorted_pairs<K: Scalar, V: ClType>(
    call: &Call,
    keys: &Source<K>,
    values: &BufferSlice<V>,
) -> Result<(Buffer<K>, Buffer<V>)> {
    let (keys, values) = sorted_copy(call, keys, Some(values))?;
    Ok((keys, values.expect("values were given")))
}

/// The positions of the first `count` keys in this order.
pub(crate) fn first_positions<K: Scalar, I: Integer>(
    call: &Call,
    keys: &BufferSlice<K>,
    count: usize,
    order: Order,
) -> Result<Buffer<I>> {
    let len = keys.len();
    check_index_type::<I>(len.saturating_sub(1), len)?;
    let kept = if len <= FEW { len } else { count };
    // A window takes its keys, and its sort a copy of those and of the positions.
    let scratch = kept * (2 * size_of::<K>() + size_of::<I>());
    let windows = Windows::new(kept, scratch.div_ceil((len * size_of::<K>()).max(FREE_SCRATCH)));
    if windows.are_one_of(len) {
        let mut positions = collect(call, &Source::generated(len, Expr::cast)?)?;
        sort(call, &mut *call.queue.duplicate(keys)?, Some(&mut positions), order)?;
        positions.truncate(count);
        return Ok(positions);
    }
    // SAFETY: `fill` writes every position.
    let mut positions = unsafe { call.queue.uninit(kept)? };
    // As bits, keys need no device that computes with their type.
    let bits = keys.cast::<K::Bits>()?;
    let (source, rank) =
        (Source::plain(call.read(&bits)?)?, |bits| rank_of_bits(bits, order.flips::<K>()));
    let unsorted =
        windows.fill(call, &source, rank, Outputs::Positions(&call.overwrite(&mut positions)?))?;
    for window in unsorted {
        let (call, mut positions) = (&call.step(), positions.slice_mut(window)?);
        let mut bits = gather_or(call, &bits, &positions, Default::default())?;
        sort(call, &mut *bits.cast_mut::<K>()?, Some(&mut positions), order)?;
    }
    Ok(positions)
}

fn sorted<K: Scalar, V: ClType>(
    call: &Call,
    keys: &Source<K>,
    values: Option<&BufferSlice<V>>,
    windows: &Windows,
    order: Order,
) -> Result<(Buffer<K>, Option<Buffer<V>>)> {
    if windows.are_one_of(keys.len()) {
        let mut values = values.map(|values| call.queue.duplicate(values)).transpose()?;
        let mut keys = collect(call, keys)?;
        sort(call, &mut keys, values.as_deref_mut(), order)?;
        return Ok((keys, values));
    }
    // SAFETY: `fill` writes every key and value.
    let (mut new_keys, mut new_values) = unsafe {
        let len = windows.len;
        (call.queue.uninit(len)?, values.map(|_| call.queue.uninit::<V>(len)).transpose()?)
    };
    let unsorted = {
        let from = values.map(|values| call.read(values)).transpose()?;
        let to = new_values.as_mut().map(|values| call.overwrite(values)).transpose()?;
        let out = Outputs::Keys(&call.overwrite(&mut new_keys)?, from.as_ref().zip(to.as_ref()));
        windows.fill(call, keys, |key| order.rank(key), out)?
    };
    for window in unsorted {
        let mut values = new_values.as_mut().map(|it| it.slice_mut(window.clone())).transpose()?;
        sort(&call.step(), &mut *new_keys.slice_mut(window)?, values.as_deref_mut(), order)?;
    }
    Ok((new_keys, new_values))
}

/// The first `len` places of a sorted order, in `count` equal ranges.
struct Windows {
    len: usize,
    count: usize,
}

impl Windows {
    fn new(len: usize, count: usize) -> Self {
        Self { len, count: count.clamp(1, MOST_WINDOWS) }
    }

    fn are_one_of(&self, len: usize) -> bool {
        self.count == 1 && self.len == len
    }

    /// Gives each window the elements that belong there, equal ones in their order, and returns the
    /// windows that still need sorting. `out` has their length, which is at most that of `keys`.
    fn fill<K: Scalar, R: Integer>(
        &self,
        call: &Call,
        keys: &Source<K>,
        rank: impl Fn(Expr<K>) -> Expr<R>,
        out: Outputs,
    ) -> Result<Vec<Range<usize>>> {
        if self.len == 0 {
            return Ok(Vec::new());
        }
        if size_of::<K>() == 1 {
            let radix = Radix { call, rank: trace(|| rank(param()))?, rank_bytes: 1 };
            return radix.distribute(keys, out, None, false).map(|()| Vec::new());
        }
        // None is larger than the first, whose memory they all can use.
        let edge = |k: usize| self.len.min(k * self.len.div_ceil(self.count));
        let windows = Vec::from_iter((0..self.count).map(|k| edge(k)..edge(k + 1)));
        let lasts = Vec::from_iter(windows.iter().map(|window| window.end - 1));
        let ends = find_ranks(&call.step(), keys, &lasts, &rank)?;
        // The keys that equal a window's last have a class of their own, as they may reach into the next.
        let class = trace(|| {
            let (rank, ends) = (rank(param()), capture(&ends).to_array());
            let steps = ends[..self.count].iter().map(|end| end.cast::<R>());
            steps.fold(Expr::literal(0u32), |sum, end| {
                sum + rank.ge(end).cast::<u32>() + rank.gt(end).cast::<u32>()
            })
        })?;
        let radix = Radix { call, rank: class, rank_bytes: 1 };
        radix.distribute(keys, out, Some(2 * self.count), self.count > 1)?;
        Ok(windows)
    }
}
