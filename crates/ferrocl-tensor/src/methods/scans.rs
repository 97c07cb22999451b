//! Running sums and products, which are the toolbox's scans, and differences.

use ferrocl_core::Result;
use ferrocl_ir::{Op, Scalar};
use ferrocl_toolbox::prelude::*;

use crate::array::Array;
use crate::graph::Reducer;
use crate::shape::axis_of;
use crate::{Element, Number, Position, Tensor};

impl<T: Element> Tensor<T> {
    /// The running sums along an axis. It runs at once.
    #[doc(alias = "cumulative_sum")]
    #[track_caller]
    pub fn cumsum(&self, axis: impl Position) -> Tensor<T::Summed> {
        self.derive("cumsum", |a| scan::<T::Summed>(a, axis.widened(), Reducer::Sum))
    }

    /// The running products along an axis. It runs at once.
    #[doc(alias = "cumulative_prod")]
    #[track_caller]
    pub fn cumprod(&self, axis: impl Position) -> Tensor<T::Summed> {
        self.derive("cumprod", |a| scan::<T::Summed>(a, axis.widened(), Reducer::Product))
    }
}

impl<T: Number> Tensor<T> {
    /// Each element less the one before it along an axis, which gets shorter by one.
    #[track_caller]
    pub fn diff(&self, axis: impl Position) -> Self {
        self.derive("diff", |a| {
            let [later, earlier] = a.neighbours(axis_of(&a.shape, axis.widened())?)?;
            later.binary(Op::Sub, &earlier)
        })
    }
}

fn scan<S: Number>(a: &Array, axis: i128, reducer: Reducer) -> Result<Array> {
    if S::ELEMENT == Scalar::F16 {
        return scan::<f32>(a, axis, reducer)?.cast(Scalar::F16);
    }
    let (axis, last) = (axis_of(&a.shape, axis)?, a.rank().saturating_sub(1));
    let lines = a.move_axis(axis, last)?.cast(S::ELEMENT)?;
    let identity = S::from_low_bits(crate::element::pattern_of(S::ELEMENT, reducer.identity()));
    let combine = |a: Expr<S>, b: Expr<S>| if reducer == Reducer::Sum { a + b } else { a * b };
    let elements = lines.elements::<S>()?;
    let scanned = if lines.len == lines.shape[last] {
        elements.inclusive_scan_by(identity, combine)?
    } else {
        let heads = lines.coordinates(last)?.with(Op::Eq, 0.0)?.broadcast_to(&lines.shape)?;
        elements.segmented_inclusive_scan_by(&*heads.elements::<u8>()?, identity, combine)?
    };
    Array::stored(S::ELEMENT, &lines.shape, scanned)?.move_axis(last, axis)
}
