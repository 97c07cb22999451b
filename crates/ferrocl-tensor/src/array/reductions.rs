//! Reductions along any axes, and the statistics that are made of them.

use ferrocl_core::Result;
use ferrocl_ir::{Math, Op, Scalar};
use smallvec::smallvec;

use super::Array;
use crate::element::computed_as;
use crate::graph::{Kind, Reducer};
use crate::shape::invalid;

impl Array {
    pub(crate) fn all_axes(&self) -> Vec<usize> {
        (0..self.rank()).collect()
    }

    /// In this array's own type. `axes` are distinct.
    pub(crate) fn reduce(&self, reducer: Reducer, axes: &[usize]) -> Result<Self> {
        let kept = Vec::from_iter((0..self.rank()).filter(|axis| !axes.contains(axis)));
        let shape = Vec::from_iter(kept.iter().map(|&axis| self.shape[axis]));
        match self.count(axes) {
            0 => self.filled(self.ty, &shape, reducer.identity()),
            1 => self.reshape(&shape),
            _ => {
                let source = self.permute(&[&kept, axes].concat())?;
                Self::lazy(self.ty, &shape, Kind::Reduce(reducer), smallvec![source.0])
            }
        }
    }

    /// How many elements each result of a reduction combines.
    fn count(&self, axes: &[usize]) -> usize {
        axes.iter().map(|&axis| self.shape[axis]).product()
    }

    /// A result of reducing `axes`, with those put back as sides of 1.
    fn restore(&self, axes: &[usize], reduced: &Self) -> Result<Self> {
        let side = |axis| if axes.contains(&axis) { 1 } else { self.shape[axis] };
        reduced.reshape(&Vec::from_iter((0..self.rank()).map(side)))
    }

    /// A minimum or a maximum, which no elements have.
    pub(crate) fn reduce_some(&self, reducer: Reducer, axes: &[usize]) -> Result<Self> {
        if self.count(axes) == 0 {
            let shape = &self.shape;
            return Err(invalid(format!(
                "shape {shape:?} has no elements along the axes {axes:?}"
            )));
        }
        self.reduce(reducer, axes)
    }

    /// Where the first extreme is, along one axis, or in the row-major order of all.
    pub(crate) fn position_of(&self, reducer: Reducer, axes: &[usize]) -> Result<Self> {
        let extreme = self.restore(axes, &self.reduce_some(reducer, axes)?)?;
        let is_extreme = self.binary(Op::Eq, &extreme)?.binary(Op::Or, &self.is_nan()?)?;
        let places = match axes {
            &[axis] => self.coordinates(axis)?,
            _ => self.positions(&self.shape)?,
        };
        let ty = if self.count(axes) < 1 << 31 { Scalar::I32 } else { Scalar::I64 };
        let candidates =
            is_extreme.select(&places.cast(ty)?, &self.filled(ty, &[], f64::INFINITY)?)?;
        candidates.reduce(Reducer::Min, axes)?.cast(Scalar::I64)
    }

    pub(crate) fn mean(&self, axes: &[usize]) -> Result<Self> {
        self.sum_over(axes, self.count(axes) as f64)?.cast(self.ty)
    }

    /// In `f32` for halves, which could hold neither the sum nor the count.
    fn sum_over(&self, axes: &[usize], divisor: f64) -> Result<Self> {
        self.cast(computed_as(self.ty))?.reduce(Reducer::Sum, axes)?.with(Op::TotalDiv, divisor)
    }

    /// The variance or its root, from the deviations from the mean.
    pub(crate) fn spread(&self, axes: &[usize], ddof: f64, is_root: bool) -> Result<Self> {
        let (count, wide) = (self.count(axes) as f64, self.cast(computed_as(self.ty))?);
        let deviations =
            wide.binary(Op::Sub, &self.restore(axes, &wide.sum_over(axes, count)?)?)?;
        let divisor = if count > ddof { count - ddof } else { f64::NAN };
        let variance = deviations.power(2)?.sum_over(axes, divisor)?;
        if is_root { variance.unary(Op::Math(Math::Sqrt))? } else { variance }.cast(self.ty)
    }
}
