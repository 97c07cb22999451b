//! Arithmetic on ranges of integers.

use crate::{Op, Scalar};

/// The integers from `low` to `high`, both included. Truth values are 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    /// Wider than any type's, with room to add.
    pub const ANY: Self = Self::new(-1 << 100, 1 << 100);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn only(number: i128) -> Self {
        Self::new(number, number)
    }

    pub const fn of(ty: Scalar) -> Self {
        Self::new(ty.limits().0, ty.limits().1)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn intersection(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    pub fn minus(self, other: Self) -> Self {
        Self::new(self.low - other.high, self.high - other.low)
    }

    /// For an operation that is monotonic in each operand.
    fn corners(self, other: Self, op: impl Fn(i128, i128) -> i128) -> Self {
        let with = |a| Self::only(op(a, other.low)).hull(Self::only(op(a, other.high)));
        with(self.low).hull(with(self.high))
    }

    fn truth(always: bool, never: bool) -> Self {
        Self::new(always.into(), (!never).into())
    }

    /// The results of `op` before they wrap, on operands of type `ty` in ranges that are not empty.
    pub fn apply(op: Op, ty: Scalar, [a, b, c]: [Self; 3]) -> Self {
        let natural = a.low >= 0 && b.low >= 0;
        let bits = i128::from(ty.bits());
        let shift = if b.is_within(Self::new(0, bits - 1)) { b } else { Self::new(0, bits - 1) };
        let is_same = a.low == a.high && a == b;
        let are_apart = a.intersection(b).is_empty();
        match op {
            Op::Add => a.plus(b),
            Op::Sub => a.minus(b),
            Op::Mul => a.corners(b, i128::saturating_mul),
            Op::Neg => Self::only(0).minus(a),
            Op::Div if b.low > 0 => a.corners(b, |a, b| a / b),
            Op::Rem if natural && a.high < b.low => a,
            Op::Rem if a.low == a.high && b.low == b.high && b.low > 0 => Self::only(a.low % b.low),
            Op::Rem if natural && b.high > 0 => Self::new(0, a.high.min(b.high - 1)),
            Op::Rem if b.low > 0 => Self::new(1 - b.high, b.high - 1),
            Op::Not if ty == Scalar::Bool => Self::only(1).minus(a),
            Op::And if ty == Scalar::Bool => a.corners(b, i128::min),
            Op::Or if ty == Scalar::Bool => a.corners(b, i128::max),
            Op::And if natural => Self::new(0, a.high.min(b.high)),
            Op::And if a.low >= 0 || b.low >= 0 => {
                Self::new(0, if a.low >= 0 { a.high } else { b.high })
            }
            Op::Or | Op::Xor if natural => {
                Self::new(0, (a.high.max(b.high) as u128 + 1).next_power_of_two() as i128 - 1)
            }
            Op::Shl => a.corners(shift, |a, by| a.saturating_mul(1 << by)),
            Op::Shr => a.corners(shift, |a, by| a >> by),
            Op::Eq => Self::truth(is_same, are_apart),
            Op::Ne => Self::truth(are_apart, is_same),
            Op::Lt => Self::truth(a.high < b.low, a.low >= b.high),
            Op::Le => Self::truth(a.high <= b.low, a.low > b.high),
            Op::Cast(_) | Op::Bitcast(_) => a,
            Op::Min => a.corners(b, i128::min),
            Op::Max => a.corners(b, i128::max),
            Op::Clamp if b.high <= c.low => a.corners(b, i128::max).corners(c, i128::min),
            Op::Abs => Self::new(0, a.high.max(-a.low)),
            Op::SaturatingAdd => a.plus(b).saturated(ty),
            Op::SaturatingSub => a.minus(b).saturated(ty),
            Op::CountOnes | Op::LeadingZeros | Op::TrailingZeros => Self::new(0, bits),
            _ => Self::ANY,
        }
    }

    fn saturated(self, ty: Scalar) -> Self {
        let (least, greatest) = ty.limits();
        Self::new(self.low.clamp(least, greatest), self.high.clamp(least, greatest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_result_lies_in_its_range() {
        type Exact = fn(i128, i128, Scalar) -> Option<i128>;
        let operations: [(Op, Exact); 20] = [
            (Op::Add, |a, b, _| Some(a + b)),
            (Op::Sub, |a, b, _| Some(a - b)),
            (Op::Mul, |a, b, _| Some(a * b)),
            (Op::Neg, |a, _, _| Some(-a)),
            (Op::Div, |a, b, _| a.checked_div(b)),
            (Op::Rem, |a, b, _| a.checked_rem(b)),
            (Op::And, |a, b, _| Some(a & b)),
            (Op::Or, |a, b, _| Some(a | b)),
            (Op::Xor, |a, b, _| Some(a ^ b)),
            (Op::Shl, |a, b, _| Some(a << (b & 7))),
            (Op::Shr, |a, b, _| Some(a >> (b & 7))),
            (Op::Eq, |a, b, _| Some((a == b).into())),
            (Op::Ne, |a, b, _| Some((a != b).into())),
            (Op::Lt, |a, b, _| Some((a < b).into())),
            (Op::Le, |a, b, _| Some((a <= b).into())),
            (Op::Min, |a, b, _| Some(a.min(b))),
            (Op::Max, |a, b, _| Some(a.max(b))),
            (Op::Abs, |a, _, _| Some(a.abs())),
            (Op::SaturatingAdd, |a, b, ty| Some((a + b).clamp(ty.limits().0, ty.limits().1))),
            (Op::SaturatingSub, |a, b, ty| Some((a - b).clamp(ty.limits().0, ty.limits().1))),
        ];
        for ty in [Scalar::I8, Scalar::U8] {
            let ends = [-128, -9, -1, 0, 1, 2, 7, 8, 127, 255];
            let pairs = ends.iter().flat_map(|&low| ends.map(|high| Range::new(low, high)));
            let ranges: Vec<_> =
                pairs.filter(|it| !it.is_empty() && it.is_within(Range::of(ty))).collect();
            let samples = |range: Range| {
                ends.into_iter().chain([3, 100]).filter(move |&n| Range::only(n).is_within(range))
            };
            for (op, exact) in operations {
                for (&a, &b) in ranges.iter().flat_map(|a| ranges.iter().map(move |b| (a, b))) {
                    let range = Range::apply(op, ty, [a, b, b]);
                    let results =
                        samples(a).flat_map(|x| samples(b).filter_map(move |y| exact(x, y, ty)));
                    for result in results {
                        assert!(Range::only(result).is_within(range), "{op:?} of {a:?} and {b:?}");
                    }
                }
            }
        }
    }
}
