//! Counting elements by bin.
#![allow(unsafe_code)]

mod edges;

use std::ops::Range;

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Local, MemOptions, Null, Result};

use self::edges::{Format, edges};
use crate::engine::{Algorithm, Builder, Call, Pass, Source, Workload, invalid};
use crate::expr::{Expr, param, trace};
use crate::operand::Operand;
use crate::scalar::{Float, Integer};

pub(crate) const WIDE_COUNT: &str = include_str!("wide_count.cl");

static HISTOGRAM: Algorithm =
    Algorithm { name: "histogram", files: &[WIDE_COUNT, include_str!("histogram.cl")] };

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
pub trait Histogram<T: ClType>: Operand<Element = T> {
    /// How many elements `bin_of` puts in each of the bins `0..bins`.
    #[track_caller]
    fn histogram<I: Integer>(
        &self,
        bins: usize,
        bin_of: impl FnOnce(Expr<T>) -> Expr<I>,
    ) -> Result<Buffer<u64>> {
        let (call, x) = Call::on("histogram", self)?;
        count_by(&call, x, bins, bin_of)
    }

    /// How many elements lie in each of `bins` equal parts of `range`, which leaves out its end.
    ///
    /// The parts are exact: no rounding moves an element across an edge. The range may be any that
    /// is finite and not empty, and there may be up to `u32::MAX` bins.
    #[track_caller]
    fn histogram_even(&self, bins: usize, range: Range<T>) -> Result<Buffer<u64>>
    where
        T: Float,
    {
        let (call, x) = Call::on("histogram_even", self)?;
        let (start, end) = (range.start.to_f64(), range.end.to_f64());
        let is_finite = start < end && start.is_finite() && end.is_finite();
        let (Ok(count), true) = (u32::try_from(bins), is_finite) else {
            return Err(invalid(format!(
                "the range {range:?} cannot be cut into {bins} bins: it must be finite and not \
                 empty, and the most bins are {}",
                u32::MAX
            )));
        };
        if bins == 0 || x.is_empty() {
            return call.queue.zeros(bins);
        }
        let format = Format { bits: 8 * size_of::<T>(), precision: T::PRECISION };
        // A plain upload would wait for the queue.
        let table =
            call.queue.upload_with(&edges(format, start..end, count), &MemOptions::default())?;

        let ordinal = trace(|| {
            let value = param::<T>();
            let sign = 1u64 << (format.bits - 1);
            let magnitude = (value.to_word::<u64>() & (sign - 1)).cast::<i64>();
            value.is_sign_negative().select(-magnitude, magnitude)
        })?;
        // Halves keep the width of any range finite.
        let [half, origin, scale] =
            [0.5, start / 2.0, bins as f64 / (end / 2.0 - start / 2.0)].map(T::Real::from_f64);
        let guess =
            trace(|| ((param::<T>().cast::<T::Real>() * half - origin) * scale).cast::<u32>())?;
        let source = Source::<T>::plain(call.read(x)?)?;
        let program = call.program(&HISTOGRAM, Workload::Fold, &source);
        let program = program.function("ordinal", &ordinal).function("guess_bin", &guess);
        count_bins(&call, program, bins, Some(&table))
    }
}

impl<T: ClType, S: Operand<Element = T> + ?Sized> Histogram<T> for S {}

pub(crate) fn count_by<T: ClType, I: Integer>(
    call: &Call,
    x: &BufferSlice<T>,
    bins: usize,
    bin_of: impl FnOnce(Expr<T>) -> Expr<I>,
) -> Result<Buffer<u64>> {
    let source = Source::mapped(call, x, |value| bin_of(value).cast::<u64>())?;
    if bins == 0 || x.is_empty() {
        return call.queue.zeros(bins);
    }
    count_bins(call, call.program(&HISTOGRAM, Workload::Fold, &source), bins, None)
}

/// The program's source is bin numbers, or with `edges` floats. Neither it nor `bins` is empty.
fn count_bins(
    call: &Call,
    program: Builder,
    bins: usize,
    edges: Option<&Buffer<i64>>,
) -> Result<Buffer<u64>> {
    let (mut counts, profile) = (call.queue.zeros(bins)?, call.profile());
    let room = profile.local_memory * 3 / 4 / size_of::<u32>();
    let shared = bins > room;
    let slots = if shared { 1 << (room / 2).max(1).ilog2() } else { bins };
    let histogram =
        program.quad_loads().define("SHARED", shared).define("EVEN", edges.is_some()).build()?;
    // Long runs spread the cost of adding each group's counts to the result.
    let (len, groups) = (histogram.len(), profile.busy_groups());
    let run = profile.run(histogram.shape, len.div_ceil(groups).max(slots));
    let partial = Local::<u32>::new(if shared { 2 * slots } else { slots });
    let edges: &dyn Pass = edges.as_ref().map_or(&Null, |edges| edges);
    let args: [&dyn Pass; 6] =
        [&(run as u32), &(bins as u64), edges, &(slots as u32), &partial, &&mut counts];
    // SAFETY: the kernel checks each bin against `bins`, and reads `bins + 1` edges. `partial` is as
    // long as it expects.
    unsafe { histogram.launch("histogram", len.div_ceil(run), &args)? };
    Ok(counts)
}
