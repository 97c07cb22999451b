//! The same elements in another arrangement. Each is index arithmetic in the kernel that uses it.

use ferrocl_core::Result;

use crate::array::{Array, Pick};
use crate::shape::{axes_of, axis_of, invalid, new_axis_of};
use crate::{Axes, Element, Position, Tensor};

impl<T: Element> Tensor<T> {
    /// The elements, in row-major order, in another shape.
    #[doc(alias = "to_shape")]
    #[track_caller]
    pub fn reshape(&self, shape: impl AsRef<[usize]>) -> Self {
        self.derive("reshape", |a| a.reshape(shape.as_ref()))
    }

    /// The elements, in row-major order, along one axis.
    #[track_caller]
    pub fn flatten(&self) -> Self {
        self.derive("flatten", Array::flatten)
    }

    /// The axes in reverse order, which for a matrix is its transpose.
    #[track_caller]
    pub fn t(&self) -> Self {
        self.derive("t", Array::transpose)
    }

    /// The axes in another order: the result's axis `k` is this one's `axes[k]`.
    #[doc(alias = "permute_dims")]
    #[track_caller]
    pub fn permuted_axes(&self, axes: impl Axes) -> Self {
        self.derive("permuted_axes", |a| match axes_of(&a.shape, &axes.positions())? {
            order if order.len() == a.rank() => a.permute(&order),
            order => {
                Err(invalid(format!("{order:?} does not name each axis of shape {:?}", a.shape)))
            }
        })
    }

    /// Two axes in each other's place.
    #[doc(alias = "matrix_transpose")]
    #[track_caller]
    pub fn swap_axes(&self, first: impl Position, second: impl Position) -> Self {
        self.derive("swap_axes", |a| {
            let mut order = a.all_axes();
            order.swap(axis_of(&a.shape, first.widened())?, axis_of(&a.shape, second.widened())?);
            a.permute(&order)
        })
    }

    /// One axis in another place, and the others in their order.
    #[doc(alias = "moveaxis")]
    #[track_caller]
    pub fn move_axis(&self, from: impl Position, to: impl Position) -> Self {
        self.derive("move_axis", |a| {
            a.move_axis(axis_of(&a.shape, from.widened())?, axis_of(&a.shape, to.widened())?)
        })
    }

    /// With a new axis of one element, which is the result's `axis`.
    #[doc(alias = "expand_dims")]
    #[track_caller]
    pub fn insert_axis(&self, axis: impl Position) -> Self {
        self.derive("insert_axis", |a| a.insert_axis(new_axis_of(&a.shape, axis.widened())?))
    }

    /// Without an axis that has one element.
    #[doc(alias = "squeeze")]
    #[track_caller]
    pub fn remove_axis(&self, axis: impl Position) -> Self {
        self.derive("remove_axis", |a| match axis_of(&a.shape, axis.widened())? {
            axis if a.shape[axis] == 1 => a.slice_axis(axis, Pick::One(0)),
            axis => {
                Err(invalid(format!("axis {axis} of shape {:?} is not of one element", a.shape)))
            }
        })
    }

    /// Repeated along its sides of 1, and along new first axes, to fill `shape`.
    #[doc(alias = "broadcast_to")]
    #[track_caller]
    pub fn broadcast(&self, shape: impl AsRef<[usize]>) -> Self {
        self.derive("broadcast", |a| a.broadcast_to(shape.as_ref()))
    }

    /// Reversed along some axes.
    #[doc(alias = "invert_axis")]
    #[track_caller]
    pub fn flip(&self, axes: impl Axes) -> Self {
        self.derive("flip", |a| {
            let mut picks = vec![Pick::ALL; a.rank()];
            axes_of(&a.shape, &axes.positions())?
                .into_iter()
                .for_each(|axis| picks[axis] = Pick::REVERSED);
            a.slice(&picks)
        })
    }

    /// Each element `count` times in a row, along an axis.
    #[track_caller]
    pub fn repeat(&self, axis: impl Position, count: usize) -> Self {
        self.derive("repeat", |a| {
            let axis = axis_of(&a.shape, axis.widened())?;
            repeated(a, axis, axis + 1, count)
        })
    }

    /// The whole, so many times along each axis. As in broadcasting, last axes match.
    #[track_caller]
    pub fn tile(&self, counts: impl AsRef<[usize]>) -> Self {
        self.derive("tile", |a| {
            let counts = counts.as_ref();
            let new_axes = vec![1; counts.len().saturating_sub(a.rank())];
            let a = a.reshape(&[&new_axes, &a.shape[..]].concat())?;
            let mut pairs = (0..a.rank()).rev().zip(counts.iter().rev());
            pairs.try_fold(a, |a, (axis, &count)| repeated(&a, axis, axis, count))
        })
    }
}

/// Broadcasts along a new axis at `place`, and merges that with `axis`, which it is beside.
fn repeated(a: &Array, axis: usize, place: usize, count: usize) -> Result<Array> {
    let mut shape = a.shape.clone();
    shape.insert(place, count);
    let copies = a.insert_axis(place)?.broadcast_to(&shape)?;
    shape.remove(place);
    shape[axis] *= count;
    copies.reshape(&shape)
}
