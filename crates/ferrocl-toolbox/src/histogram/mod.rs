//! Counting elements by bin.
#![allow(unsafe_code)]

use std::ops::Range;

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::{Arg, Buffer, Error, Local, Result};

use crate::engine::{Algorithm, Engine, Job, Source, View, Workload};
use crate::expr::Expr;
use crate::operand::Operand;
use crate::scalar::{Float, Integer, Real, Scalar};

static HISTOGRAM: Algorithm =
    Algorithm { name: "histogram", files: &[include_str!("histogram.cl")] };

/// Histograms. An element that falls in no bin is not counted.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let ages = Buffer::from_slice(&[4u8, 31, 38, 17, 99])?;
/// assert_eq!(ages.histogram(4, |age| age / 10)?.to_vec()?, [1, 1, 0, 2]);
/// # Ok(()) }).unwrap();
/// ```
pub trait Histogram<T: Scalar>: Operand<Element = T> {
    /// How many elements `bin_of` puts in each of the bins `0..bins`.
    fn histogram<I: Integer>(
        &self,
        bins: usize,
        bin_of: impl FnOnce(Expr<T>) -> Expr<I>,
    ) -> Result<Buffer<u64>> {
        let (queue, slice) = self.parts();
        let input = View::of(slice);
        count_bins(
            &Engine::new(queue)?,
            &Source::mapped(&input, |value| bin_of(value).cast())?,
            bins,
        )
    }

    /// How many elements lie in each of `bins` equal parts of `range`, which leaves out its end.
    fn histogram_even(&self, bins: usize, range: Range<T>) -> Result<Buffer<u64>>
    where
        T: Float,
    {
        let Range { start, end } = range;
        let scale = bins as f64 / (end.to_f64() - start.to_f64());
        let [width, scale] = [end.to_f64() - start.to_f64(), scale].map(T::Real::from_f64);
        if !(start < end && width.to_f64().is_finite() && scale.to_f64().is_finite()) {
            let message = format!(
                "the range {range:?} cannot be cut into {bins} bins of a finite, positive width"
            );
            return Err(Error::misuse(ErrorCode::InvalidValue, message));
        }
        self.histogram(bins, |value| {
            let bin = ((value.cast::<T::Real>() - T::Real::from_f64(start.to_f64())) * scale)
                .cast::<u64>();
            let last = bins.saturating_sub(1) as u64;
            (value.ge(start) & value.lt(end)).select(bin.min(last), u64::MAX)
        })
    }
}

impl<T: Scalar, S: Operand<Element = T> + ?Sized> Histogram<T> for S {}

fn count_bins(engine: &Engine, source: &Source<u64>, bins: usize) -> Result<Buffer<u64>> {
    let mut counts = engine.queue.zeros(bins)?;
    let (len, profile) = (source.len(), engine.profile());
    if bins == 0 || len == 0 {
        return Ok(counts);
    }
    let room = profile.local_memory * 3 / 4 / size_of::<u32>();
    let shared = bins > room;
    let slots = if shared { 1 << (room / 2).max(1).ilog2() } else { bins };
    let histogram =
        Job::new(&HISTOGRAM, Workload::Fold, source).define("SHARED", shared).build(engine)?;
    // Long runs spread the cost of adding each group's counts to the result.
    let groups = 8 * profile.compute_units.max(1);
    let run = profile.run(histogram.shape, len.div_ceil(groups).max(slots));
    let partial = Local::<u32>::new(if shared { 2 * slots } else { slots });
    let args: [&dyn Arg; 5] =
        [&(run as u32), &(bins as u64), &(slots as u32), &partial, &&mut counts];
    // SAFETY: the kernel checks each bin against `bins`, and `partial` is as long as it expects.
    unsafe { histogram.launch("histogram", len.div_ceil(run), &args)? };
    Ok(counts)
}
