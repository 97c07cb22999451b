//! What the work-items of a group do together.
//!
//! All of a group must reach each operation, so one under a condition that can differ within the
//! group is refused at the first launch, with its line. The library places the barriers.
//!
//! The last groups are filled up with *surplus* work-items, for which [`in_launch`] is false. They
//! run too, so that they can [`share`]. Each works on a copy of the nearest real work-item's own
//! elements, changes and prints nothing, and is left out of reductions and scans. Its atomic
//! operations only load, and it may not read a `&mut` row.
//!
//! ```
//! use ferrocl::prelude::*;
//!
//! #[kernel]
//! fn total(x: &u32, sum: &[Atomic<u32>]) {
//!     let part = group::sum(*x);
//!     if group::local_index() == 0 {
//!         sum[0].fetch_add(part);
//!     }
//! }
//!
//! # with_default(|| {
//! let mut sum = Buffer::zeros(1)?;
//! total(&Buffer::from_slice(&[1, 2, 3])?, &mut sum)?;
//! assert_eq!(sum.to_vec()?, [6]);
//! # Ok(()) }).unwrap();
//! ```

use super::{Atomic, AtomicNumber, Numeric, in_launch};
use crate::{device, layout};

/// How many values one work-item of a reduction combines.
const RUN: usize = 16;

intrinsics! {
    /// How many work-items a group has, surplus ones included.
    pub fn size[]() -> usize = GroupSize;

    /// How many work-items a group has along each axis.
    pub fn shape[const D: usize]() -> [usize; D] = GroupShape(D);

    /// This work-item's number in its group, counted row by row.
    pub fn local_index[]() -> usize = LocalIndex;

    /// This work-item's place in its group.
    pub fn local_position[const D: usize]() -> [usize; D] = LocalPosition(D);

    /// This group's number, counted row by row.
    pub fn index[]() -> usize = GroupIndex;

    /// This group's place among the groups.
    pub fn position[const D: usize]() -> [usize; D] = GroupPosition(D);

    /// How many groups the launch has.
    pub fn count[]() -> usize = GroupCount;

    /// Puts `part` in local memory, and gives every work-item's, by [`local_index`].
    pub fn share[T: Copy + 'static](part: T) -> &'static [T] = Share;

    /// `N` zeroed atomics in local memory, which the group shares. Put a [`barrier`] between
    /// changing them and reading the results.
    pub fn atomics[T: AtomicNumber, const N: usize]() -> &'static [Atomic<T>] = Atomics(layout::in_kernel(T::INFO), N);

    /// Waits until the whole group has come here, with all its atomic operations done.
    pub fn barrier[]() -> () = Barrier;
}

/// The `value` of the work-item whose [`local_index`] is `from`.
#[device(crate = crate)]
#[track_caller]
pub fn broadcast<T: Copy + 'static>(value: T, from: usize) -> T {
    share(value)[from]
}

/// Combines the group's values in order, with an associative operation whose identity is `identity`.
#[device(crate = crate)]
#[track_caller]
pub fn reduce<T: Copy + 'static>(value: T, identity: T, combine: impl Fn(T, T) -> T) -> T {
    let values = share(if in_launch() { value } else { identity });
    let first = local_index() * RUN;
    let totals = share(
        (first..size().min(first + RUN)).fold(identity, |total, k| combine(total, values[k])),
    );
    (0..size().div_ceil(RUN)).fold(identity, |total, k| combine(total, totals[k]))
}

/// As [`reduce`], of this work-item's value and those before it.
#[device(crate = crate)]
#[track_caller]
pub fn inclusive_scan<T: Copy + 'static>(value: T, identity: T, combine: impl Fn(T, T) -> T) -> T {
    let mut total = if in_launch() { value } else { identity };
    for step in 0..size().next_power_of_two().trailing_zeros() {
        let (totals, distance) = (share(total), 1 << step);
        if local_index() >= distance {
            total = combine(totals[local_index().saturating_sub(distance)], total);
        }
    }
    total
}

/// As [`reduce`], of the values before this work-item's.
#[device(crate = crate)]
#[track_caller]
pub fn exclusive_scan<T: Copy + 'static>(value: T, identity: T, combine: impl Fn(T, T) -> T) -> T {
    let totals = share(inclusive_scan(value, identity, combine));
    if local_index() > 0 { totals[local_index() - 1] } else { identity }
}

macro_rules! operations {
    ($($name:ident[$($T:ident)?]($ty:ty): $through:ident, $identity:expr, |$a:ident, $b:ident| $combine:expr, $doc:literal;)*) => {$(
        #[doc = $doc]
        #[device(crate = crate)]
        #[track_caller]
        pub fn $name$(<$T: Numeric>)?(value: $ty) -> $ty {
            $through(value, $identity, |$a, $b| $combine)
        }
    )*};
}

operations! {
    sum[T](T): reduce, T::ZERO, |a, b| a + b, "The sum of the group's values.";
    min[T](T): reduce, T::GREATEST, |a, b| a.min(b), "The least of the group's values. It passes over NaN.";
    max[T](T): reduce, T::LEAST, |a, b| a.max(b), "The greatest of the group's values. It passes over NaN.";
    any[](bool): reduce, false, |a, b| a | b, "Whether `value` holds in any work-item of the group.";
    all[](bool): reduce, true, |a, b| a & b, "Whether `value` holds in the whole group.";
    inclusive_sum[T](T): inclusive_scan, T::ZERO, |a, b| a + b, "The sum of this work-item's value and those before it.";
    exclusive_sum[T](T): exclusive_scan, T::ZERO, |a, b| a + b, "The sum of the values before this work-item's.";
}
