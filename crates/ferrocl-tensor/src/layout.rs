//! Strided layouts: all that slices, transposes, broadcasts and reshapes are.

use smallvec::{SmallVec, smallvec};

/// Takes the coordinates of some shape to a position in another array's row-major order.
///
/// An axis of one element has stride 0, so that equal mappings are equal layouts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub offset: i64,
    pub strides: SmallVec<[i64; 4]>,
}

impl Layout {
    pub fn row_major(shape: &[usize]) -> Self {
        let (mut strides, mut len) = (SmallVec::from_elem(0, shape.len()), 1);
        for (stride, &side) in strides.iter_mut().zip(shape).rev().filter(|axis| *axis.1 > 1) {
            *stride = len;
            len *= side as i64;
        }
        Self { offset: 0, strides }
    }

    pub fn new(offset: i64, strides: &[i64], shape: &[usize]) -> Self {
        let mut strides = SmallVec::from_slice(strides);
        strides.iter_mut().zip(shape).filter(|axis| *axis.1 <= 1).for_each(|axis| *axis.0 = 0);
        Self { offset, strides }
    }

    /// How many different positions it gives for `shape`.
    pub fn reach(&self, shape: &[usize]) -> usize {
        shape.iter().zip(&self.strides).filter(|axis| *axis.1 != 0).map(|axis| axis.0).product()
    }

    /// The axis along which positions are closest.
    pub fn fastest_axis(&self) -> Option<usize> {
        let moving = (0..self.strides.len()).filter(|&axis| self.strides[axis] != 0);
        moving.min_by_key(|&axis| self.strides[axis].abs())
    }

    /// The layout that goes through `self`, a layout of `shape`, into a view, and on through `view`,
    /// a layout of `view_shape`. There is none where a reshape cuts across the view's axes.
    pub fn through(&self, shape: &[usize], view: &Self, view_shape: &[usize]) -> Option<Self> {
        let axes = merged_axes(view_shape, 0..view_shape.len(), std::slice::from_ref(view));
        let mut result = Self { offset: view.offset, strides: smallvec![0; shape.len()] };
        let mut unit = 1;
        for &(axis, side) in axes.iter().rev() {
            // The coordinate along this axis is linear in ours, if it stays inside the axis.
            let coordinate = |position: i64| position / unit % side as i64;
            let first = coordinate(self.offset);
            let (mut least, mut greatest) = (i128::from(first), i128::from(first));
            for (k, &stride) in self.strides.iter().enumerate() {
                let step = coordinate(self.offset + stride) - first;
                let travel = i128::from(step) * (shape[k] as i128 - 1);
                *if step < 0 { &mut least } else { &mut greatest } += travel;
                result.strides[k] += step * view.strides[axis];
            }
            if least < 0 || greatest >= side as i128 {
                return None;
            }
            result.offset += first * view.strides[axis];
            unit *= side as i64;
        }
        Some(result)
    }
}

/// Joins those neighbours among `axes` that every layout steps through as one. Each run gives its
/// last axis, which has its stride, and its length. Axes of one element are left out.
pub(crate) fn merged_axes(
    shape: &[usize],
    axes: impl IntoIterator<Item = usize>,
    layouts: &[Layout],
) -> SmallVec<[(usize, usize); 4]> {
    let mut runs = SmallVec::<[(usize, usize); 4]>::new();
    for axis in axes.into_iter().filter(|&axis| shape[axis] > 1) {
        let continues = |outer: usize| {
            layouts.iter().all(|it| it.strides[outer] == it.strides[axis] * shape[axis] as i64)
        };
        match runs.last_mut() {
            Some(run) if continues(run.0) => *run = (axis, run.1 * shape[axis]),
            _ => runs.push((axis, shape[axis])),
        }
    }
    runs
}
