//! Linear algebra.

use ferrocl_core::Result;
use ferrocl_ir::Op;

use crate::array::Array;
use crate::shape::{axes_of, invalid};
use crate::{Axes, Element, Number, Operand, Tensor};

impl<T: Number> Tensor<T> {
    /// The matrix product over the last two axes. The axes before them are broadcast, and a vector
    /// is a row on the left and a column on the right.
    ///
    /// Operands may be any views, and element-wise work on the result joins its kernel. `f32` and
    /// `f64` keep their full precision, halves are summed in `f32`, and integers wrap.
    ///
    /// ```
    /// # use ferrocl::prelude::*;
    /// # with_default(|| {
    /// let a = Tensor::from_slice(&[1.0f32, 2.0, 3.0, 4.0], [2, 2])?;
    /// assert_eq!(a.matmul(a.t()).to_vec()?, [5.0, 11.0, 11.0, 25.0]);
    /// # Ok(()) }).unwrap();
    /// ```
    #[doc(alias("dot", "gemm"))]
    #[track_caller]
    pub fn matmul(&self, other: impl Operand<T>) -> Self {
        self.combine("matmul", other, Array::matmul)
    }

    /// The dot products along the last axis. The axes before it are broadcast.
    #[track_caller]
    pub fn vecdot(&self, other: impl Operand<T>) -> Self {
        self.combine("vecdot", other, |a, b| {
            if a.rank() == 0 || a.shape.last() != b.shape.last() {
                let (a, b) = (&a.shape, &b.shape);
                return Err(invalid(format!("shapes {a:?} and {b:?} do not end in one length")));
            }
            a.dot_along(b, a.rank().max(b.rank()) - 1)
        })
    }

    /// The sums of products over `axes` of this tensor and `other_axes` of the other. The result has
    /// this one's remaining axes, and then the other's.
    #[track_caller]
    pub fn tensordot(
        &self,
        other: impl Operand<T>,
        axes: impl Axes,
        other_axes: impl Axes,
    ) -> Self {
        self.combine("tensordot", other, |a, b| {
            let own = axes_of(&a.shape, &axes.positions())?;
            a.tensordot(b, [&own, &axes_of(&b.shape, &other_axes.positions())?])
        })
    }
}

impl<T: Element> Tensor<T> {
    /// Zeros above a diagonal of the last two axes. The main one is 0, and those above it positive.
    #[track_caller]
    pub fn tril(&self, diagonal: isize) -> Self {
        self.derive("tril", |a| {
            diagonals(a)?.with(Op::Le, diagonal as f64)?.select(a, &a.like(0.0)?)
        })
    }

    /// Zeros below a diagonal of the last two axes. The main one is 0, and those above it positive.
    #[track_caller]
    pub fn triu(&self, diagonal: isize) -> Self {
        self.derive("triu", |a| {
            diagonals(a)?.with(Op::Lt, diagonal as f64)?.select(&a.like(0.0)?, a)
        })
    }
}

/// The diagonal that each element is on.
fn diagonals(a: &Array) -> Result<Array> {
    let Some(rows) = a.rank().checked_sub(2) else {
        return Err(invalid(format!("shape {:?} has no matrices", a.shape)));
    };
    a.coordinates(rows + 1)?.binary(Op::Sub, &a.coordinates(rows)?)
}
