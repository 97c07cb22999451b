//! The exact edges of even bins.
//!
//! An edge is seldom a float, and arithmetic in floats rounds it to either side. So each is worked
//! out in integers, as the least float that is not below it. Floats are given as ordinals: the bits
//! of the magnitude, with the number's sign. Those compare as the numbers do on every device.

use std::ops::Range;

/// The larger end of the range is scaled to this many bits, which leaves room for 2^32 bins.
const SCALED_BITS: i32 = 94;

/// A binary floating-point format.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub bits: usize,
    /// The bits of the significand.
    pub precision: usize,
}

impl Format {
    /// The ordinal of the least float that is at least `number * 2^exponent`. `number` is 0, or has
    /// more bits than the significand.
    fn ceiling(self, number: i128, exponent: i32) -> i64 {
        let Some(top) = number.unsigned_abs().checked_ilog2() else { return 0 };
        let precision = self.precision as i32;
        let least_step = 3 - (1 << (self.bits - self.precision - 1)) - precision;
        let step = (exponent + top as i32 + 1 - precision).max(least_step);
        let significand = shift_rounding_up(number, exponent - step).unsigned_abs() as i64;
        let magnitude = (i64::from(step - least_step) << (precision - 1)) + significand;
        if number < 0 { -magnitude } else { magnitude }
    }
}

/// The `bins + 1` edges of a range that is finite and not empty, and whose ends are of `format`.
pub(super) fn edges(format: Format, range: Range<f64>, bins: u32) -> Vec<i64> {
    let ends = [range.start, range.end].map(split);
    let tops = ends.iter().filter_map(|&(number, exponent)| {
        number.unsigned_abs().checked_ilog2().map(|top| top as i32 + 1 + exponent)
    });
    let unit = tops.max().unwrap_or(0) - SCALED_BITS;
    let bins = i128::from(bins);
    let edge = |k: i128| {
        // Only a far smaller end loses bits here, and then the edge is far coarser than a unit.
        let weighted = |(number, exponent): (i128, i32), weight: i128| {
            shift_rounding_up(number * weight, exponent - unit)
        };
        let (sum, exponent) = match k {
            0 => (ends[0].0 * bins, ends[0].1),
            k if k == bins => (ends[1].0 * bins, ends[1].1),
            k => (weighted(ends[0], bins - k) + weighted(ends[1], k), unit),
        };
        let spare = sum.unsigned_abs().leading_zeros().saturating_sub(2);
        format.ceiling(-(-sum << spare).div_euclid(bins), exponent - spare as i32)
    };
    (0..=bins).map(edge).collect()
}

/// A finite float as an integer and a power of two.
fn split(value: f64) -> (i128, i32) {
    let (field, fraction) = (value.to_bits() >> 52 & 0x7ff, value.to_bits() & ((1 << 52) - 1));
    let magnitude = i128::from(fraction | u64::from(field != 0) << 52);
    (if value < 0.0 { -magnitude } else { magnitude }, field.max(1) as i32 - 1075)
}

/// `number * 2^places`, rounded up to an integer.
fn shift_rounding_up(number: i128, places: i32) -> i128 {
    if places >= 0 { number << places.min(127) } else { -(-number >> (-places).min(127)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SINGLE: Format = Format { bits: 32, precision: 24 };
    const DOUBLE: Format = Format { bits: 64, precision: 53 };

    fn ordinal(value: f64) -> i64 {
        value.abs().to_bits() as i64 * value.signum() as i64
    }

    #[test]
    fn each_edge_is_the_least_float_that_is_not_below_it() {
        for (start, end, bins) in [(0, 410, 10), (-7, 5, 9), (-1000, -1, 77), (3, 4, 1000)] {
            for (k, edge) in (0..).zip(edges(SINGLE, start.into()..end.into(), bins)) {
                let edge = f32::from_bits(edge.unsigned_abs() as u32).copysign(edge as f32);
                // These products are exact in `f64`.
                let scaled = |value: f32| f64::from(value) * f64::from(bins);
                let exact = f64::from(start * (bins as i32 - k) + end * k);
                assert!(scaled(edge) >= exact && scaled(edge.next_down()) < exact, "{k}: {edge}");
            }
        }
    }

    #[test]
    fn the_widest_and_the_narrowest_ranges_have_exact_edges() {
        let (max, tiny) = (f64::MAX, f64::from_bits(1));
        let widest = [-max, -max / 2.0, 0.0, max / 2.0, max];
        assert_eq!(edges(DOUBLE, -max..max, 4), widest.map(ordinal));
        assert_eq!(edges(DOUBLE, -tiny..tiny, 5), [-1, 0, 0, 1, 1, 1]);
        assert_eq!(edges(DOUBLE, tiny..2.0, 2), [tiny, 1f64.next_up(), 2.0].map(ordinal));
        assert_eq!(edges(DOUBLE, -tiny..2.0, 2), [-tiny, 1.0, 2.0].map(ordinal));
        assert_eq!(edges(DOUBLE, -2.0..tiny, 2), [-2.0, (-1f64).next_up(), tiny].map(ordinal));
    }
}
