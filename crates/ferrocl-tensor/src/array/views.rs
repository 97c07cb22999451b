//! Views, which move no data.

use ferrocl_core::Result;
use smallvec::{SmallVec, smallvec};

use super::Array;
use crate::graph::Kind;
use crate::layout::Layout;
use crate::shape::{checked_len, invalid, with_side, within};

/// What a slice takes along one axis. Negative positions count from the end.
#[derive(Clone, Copy, Debug)]
pub enum Pick {
    /// One element, and the axis goes.
    One(i128),
    /// With a negative step it starts from the range's last element.
    Range { start: i128, end: Option<i128>, is_inclusive: bool, step: isize },
}

impl Array {
    /// The layout stays inside this array.
    fn view(&self, shape: &[usize], offset: i64, strides: &[i64]) -> Result<Self> {
        let layout = Layout::new(offset, strides, shape);
        if *shape == *self.shape && layout == Layout::row_major(shape) {
            return Ok(self.clone());
        }
        match self.operation().as_deref().map(|operation| &operation.kind) {
            Some(&Kind::Constant(bits)) => {
                Self::generated(self.ty, shape, Kind::Constant(bits), self.home())
            }
            _ => Self::lazy(self.ty, shape, Kind::View(layout), smallvec![self.0.clone()]),
        }
    }

    fn strides(&self) -> SmallVec<[i64; 4]> {
        Layout::row_major(&self.shape).strides
    }

    pub(crate) fn reshape(&self, shape: &[usize]) -> Result<Self> {
        let len = checked_len(shape)?;
        if len != self.len {
            let (old, old_len) = (&self.shape, self.len);
            return Err(invalid(format!(
                "shape {old:?} has {old_len} elements, and cannot become {shape:?}, which has {len}"
            )));
        }
        self.view(shape, 0, &Layout::row_major(shape).strides)
    }

    pub(crate) fn flatten(&self) -> Result<Self> {
        self.reshape(&[self.len])
    }

    pub(crate) fn insert_axis(&self, axis: usize) -> Result<Self> {
        self.reshape(&[&self.shape[..axis], &[1], &self.shape[axis..]].concat())
    }

    /// `order` names each axis once.
    pub(crate) fn permute(&self, order: &[usize]) -> Result<Self> {
        let strides = self.strides();
        let shape = Vec::from_iter(order.iter().map(|&axis| self.shape[axis]));
        self.view(&shape, 0, &Vec::from_iter(order.iter().map(|&axis| strides[axis])))
    }

    pub(crate) fn move_axis(&self, from: usize, to: usize) -> Result<Self> {
        let mut order = Vec::from_iter((0..self.rank()).filter(|&axis| axis != from));
        order.insert(to, from);
        self.permute(&order)
    }

    pub(crate) fn transpose(&self) -> Result<Self> {
        self.permute(&Vec::from_iter((0..self.rank()).rev()))
    }

    pub(crate) fn broadcast_to(&self, shape: &[usize]) -> Result<Self> {
        if *self.shape == *shape {
            return Ok(self.clone());
        }
        let fits = |(&side, &wanted): (&usize, &usize)| side == wanted || side == 1;
        if shape.len() < self.rank() || !self.shape.iter().rev().zip(shape.iter().rev()).all(fits) {
            return Err(invalid(format!("shape {:?} does not broadcast to {shape:?}", self.shape)));
        }
        let mut strides = SmallVec::<[i64; 4]>::from_elem(0, shape.len() - self.rank());
        strides.extend_from_slice(&self.strides());
        self.view(shape, 0, &strides)
    }

    /// `len` elements along an axis, from `start`. They are inside it.
    pub(crate) fn narrow(&self, axis: usize, start: usize, len: usize) -> Result<Self> {
        let strides = self.strides();
        self.view(&with_side(&self.shape, axis, len), start as i64 * strides[axis], &strides)
    }

    /// Applies `pick` to one axis, and keeps the others whole.
    pub(crate) fn slice_axis(&self, axis: usize, pick: Pick) -> Result<Self> {
        self.slice(&[vec![Pick::ALL; axis], vec![pick]].concat())
    }

    pub(crate) fn slice(&self, picks: &[Pick]) -> Result<Self> {
        let (shape, Layout { offset, strides }) = self.sliced(picks)?;
        self.view(&shape, offset, &strides)
    }

    /// The shape and the layout of a slice. Axes after those of `picks` stay whole.
    pub(super) fn sliced(&self, picks: &[Pick]) -> Result<(Vec<usize>, Layout)> {
        let whole = &self.shape;
        if picks.len() > whole.len() {
            return Err(invalid(format!(
                "shape {whole:?} cannot be sliced along {} axes",
                picks.len()
            )));
        }
        let (mut shape, mut offset, mut strides) = (Vec::new(), 0, SmallVec::new());
        for (axis, (&side, stride)) in whole.iter().zip(self.strides()).enumerate() {
            let outside =
                |what| invalid(format!("{what} is outside axis {axis} of shape {whole:?}"));
            match *picks.get(axis).unwrap_or(&Pick::ALL) {
                Pick::One(index) => {
                    let at =
                        within(index, side).ok_or_else(|| outside(format!("index {index}")))?;
                    offset += at as i64 * stride;
                }
                Pick::Range { step: 0, .. } => {
                    return Err(invalid(format!(
                        "the step along axis {axis} of shape {whole:?} is 0"
                    )));
                }
                Pick::Range { start, end, is_inclusive, step } => {
                    let bound = |at: i128, after: bool| {
                        let from_start = if at < 0 { at + side as i128 } else { at };
                        let bound = usize::try_from(from_start + i128::from(after)).ok();
                        bound
                            .filter(|&it| it <= side)
                            .ok_or_else(|| outside(format!("the bound {at}")))
                    };
                    let start = bound(start, false)?;
                    let end = end.map_or(Ok(side), |end| bound(end, is_inclusive))?;
                    let len = end.saturating_sub(start).div_ceil(step.unsigned_abs());
                    offset += stride * if step > 0 { start as i64 } else { end as i64 - 1 };
                    shape.push(len);
                    strides.push(if len > 1 { stride * step as i64 } else { 0 });
                }
            }
        }
        Ok((shape, Layout { offset, strides }))
    }

    /// Each element's coordinate along `axis`, in a shape that broadcasts to this one's.
    pub(crate) fn coordinates(&self, axis: usize) -> Result<Self> {
        self.positions(&with_side(&vec![1; self.rank() - axis], 0, self.shape[axis]))
    }
}

impl Pick {
    pub(crate) const ALL: Self = Self::Range { start: 0, end: None, is_inclusive: false, step: 1 };
    pub(crate) const REVERSED: Self =
        Self::Range { start: 0, end: None, is_inclusive: false, step: -1 };
}
