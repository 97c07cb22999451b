//! The greatest, the least and the middle elements.

use ferrocl_core::{Buffer, Result};

use super::nth;
use crate::engine::{Call, Source, invalid};
use crate::operand::Operand;
use crate::scalar::{Integer, Kind, Scalar};
use crate::sort::{Order, first_keys, first_positions};

/// What a sort would put in certain places, found in a few passes that leave the elements as they
/// are. Floats are in the order of `total_cmp`, so a NaN is the greatest or the least, by its sign. A
/// call that returns numbers to the host waits for the device.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let scores = Buffer::from_slice(&[40u32, 10, 30, 20])?;
/// assert_eq!(scores.top_k(2)?.to_vec()?, [40, 30]);
/// assert_eq!(scores.top_k_positions::<u32>(2)?.to_vec()?, [0, 2]);
/// assert_eq!(scores.nth_smallest(1)?, 20);
/// assert_eq!(scores.quantiles(&[0.5, 1.0])?, [25.0, 40.0]);
/// # Ok(()) }).unwrap();
/// ```
pub trait Rank<T: Scalar>: Operand<Element = T> {
    /// The `k` greatest elements, greatest first, or all if there are fewer.
    #[doc(alias = "partial_sort")]
    #[track_caller]
    fn top_k(&self, k: usize) -> Result<Buffer<T>> {
        let (call, x) = Call::on("top_k", self)?;
        first_keys(&call, &Source::plain(call.read(x)?)?, k.min(x.len()), Order::Descending)
    }

    /// The `k` least elements, least first, or all if there are fewer.
    #[track_caller]
    fn bottom_k(&self, k: usize) -> Result<Buffer<T>> {
        let (call, x) = Call::on("bottom_k", self)?;
        first_keys(&call, &Source::plain(call.read(x)?)?, k.min(x.len()), Order::Ascending)
    }

    /// The positions of [`top_k`](Self::top_k)'s elements. Of equal ones, the earlier go first.
    #[track_caller]
    fn top_k_positions<I: Integer>(&self, k: usize) -> Result<Buffer<I>> {
        let (call, x) = Call::on("top_k_positions", self)?;
        first_positions(&call, x, k.min(x.len()), Order::Descending)
    }

    /// The positions of [`bottom_k`](Self::bottom_k)'s elements. Of equal ones, the earlier go first.
    #[track_caller]
    fn bottom_k_positions<I: Integer>(&self, k: usize) -> Result<Buffer<I>> {
        let (call, x) = Call::on("bottom_k_positions", self)?;
        first_positions(&call, x, k.min(x.len()), Order::Ascending)
    }

    /// The element that a sort would put at position `k`, which counts from 0.
    #[doc(alias = "nth_element")]
    #[track_caller]
    fn nth_smallest(&self, k: usize) -> Result<T> {
        let (call, x) = Call::on("nth_smallest", self)?;
        if k >= x.len() {
            return Err(invalid(format!("rank {k} is out of range for {} elements", x.len())));
        }
        Ok(nth::at_positions(&call, x, &[k])?[0])
    }

    /// The quantile for each of `shares`, which are from 0 to 1: 0.5 gives the median. Between two
    /// elements it is interpolated linearly, as by NumPy's default. More than 32 may sort a copy.
    #[doc(alias("median", "percentile"))]
    #[track_caller]
    fn quantiles(&self, shares: &[f64]) -> Result<Vec<f64>> {
        let (call, x) = Call::on("quantiles", self)?;
        if let Some(share) = shares.iter().find(|share| !(0.0..=1.0).contains(*share)) {
            return Err(invalid(format!("a quantile's share is from 0 to 1, but got {share}")));
        }
        let Some(last) = x.len().checked_sub(1) else {
            return Err(invalid("an empty buffer has no quantiles".into()));
        };
        let places = || shares.iter().map(|share| share * last as f64);
        let around = |place: f64| [place.floor(), place.ceil()].map(|rank| last.min(rank as usize));
        let mut ranks = Vec::from_iter(places().flat_map(around));
        ranks.sort_unstable();
        ranks.dedup();
        let found = nth::at_positions(&call, x, &ranks)?;
        let interpolated = |place: f64| {
            let [low, high] =
                around(place).map(|rank| to_f64(found[ranks.partition_point(|&it| it < rank)]));
            if low == high { low } else { low * (1.0 - place.fract()) + high * place.fract() }
        };
        Ok(places().map(interpolated).collect())
    }
}

impl<T: Scalar, S: Operand<Element = T> + ?Sized> Rank<T> for S {}

fn to_f64<T: Scalar>(value: T) -> f64 {
    let (bits, unused) = (value.constant_bits(), 64 - 8 * size_of::<T>());
    match (T::TYPE.kind, size_of::<T>()) {
        (Kind::Float, 2) => f32::from(ferrocl_core::types::Half::from_bits(bits as u16)).into(),
        (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
        (Kind::Float, _) => f64::from_bits(bits),
        (Kind::Signed, _) => ((bits << unused) as i64 >> unused) as f64,
        _ => bits as f64,
    }
}
