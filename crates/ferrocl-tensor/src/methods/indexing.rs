//! Elements that other tensors choose.

use ferrocl_ir::{Op, Scalar};

use crate::shape::{axis_of, invalid};
use crate::{Element, Integer, Position, Tensor};

impl<T: Element> Tensor<T> {
    /// The slices at `indices` along an axis, whose place the indices' axes take. A negative index
    /// counts from the end.
    ///
    /// It waits for the device to check the indices. Taking the elements is then lazy.
    ///
    /// ```
    /// # use ferrocl::prelude::*;
    /// # with_default(|| {
    /// let table = Tensor::<f32>::arange(6).reshape([3, 2]);
    /// let rows = Tensor::from_slice(&[2, 0], [2])?;
    /// assert_eq!(table.take(0, &rows).to_vec()?, [4.0, 5.0, 0.0, 1.0]);
    /// # Ok(()) }).unwrap();
    /// ```
    #[track_caller]
    pub fn take<I: Integer>(&self, axis: impl Position, indices: &Tensor<I>) -> Self {
        self.combine("take", indices, |a, indices| {
            let axis = axis_of(&a.shape, axis.widened())?;
            a.take(axis, &a.checked_indices(axis, indices)?)
        })
    }

    /// From each line along an axis, the elements at that line's `indices`, such as
    /// [`argsort`](Self::argsort) gives. It waits as [`take`](Self::take) does.
    #[track_caller]
    pub fn take_along_axis<I: Integer>(&self, axis: impl Position, indices: &Tensor<I>) -> Self {
        self.combine("take_along_axis", indices, |a, indices| {
            let axis = axis_of(&a.shape, axis.widened())?;
            a.take_along(axis, &a.checked_indices(axis, indices)?)
        })
    }

    /// The elements where `mask` holds, as NumPy's `a[mask]`: the mask has this tensor's first axes,
    /// which become one. It waits for the device to count them.
    #[doc(alias = "compress")]
    #[track_caller]
    pub fn filter(&self, mask: &Tensor<bool>) -> Self {
        self.combine("filter", mask, |a, mask| {
            let Some(rest) = a.shape.strip_prefix(&mask.shape[..]) else {
                let (a, mask) = (&a.shape, &mask.shape);
                return Err(invalid(format!(
                    "shape {a:?} does not start with the mask's, {mask:?}"
                )));
            };
            a.reshape(&[&[mask.len], rest].concat())?.take(0, &mask.nonzero_positions()?)
        })
    }

    /// The coordinates of the elements that are neither false nor 0, with a row for each axis. It
    /// waits for the device to count them.
    #[track_caller]
    pub fn nonzero(&self) -> Tensor<i64> {
        self.derive("nonzero", |a| {
            let found = a.nonzero_positions()?;
            let mut coordinates = a.filled(Scalar::I64, &[a.rank(), found.len], 0.0)?;
            let axes = coordinates.coordinates(0)?;
            for axis in 0..a.rank() {
                let stride = a.integer(a.shape[axis + 1..].iter().product())?;
                let along = found
                    .binary(Op::TotalDiv, &stride)?
                    .binary(Op::TotalRem, &a.integer(a.shape[axis])?)?;
                coordinates = axes.with(Op::Eq, axis as f64)?.select(&along, &coordinates)?;
            }
            Ok(coordinates)
        })
    }
}
