//! Tensors that are put together from others. These run at once, with a kernel for each part.

use std::borrow::Borrow;

use ferrocl_core::Result;

use crate::array::Array;
use crate::shape::{axis_of, invalid, new_axis_of};
use crate::{Element, Position, Tensor};

impl<T: Element> Tensor<T> {
    /// The tensors one after another along `axis`, beside which their shapes are equal.
    #[doc(alias = "concat")]
    #[track_caller]
    pub fn concatenate(axis: impl Position, parts: &[impl Borrow<Self>]) -> Self {
        Self::joined("concatenate", parts, |parts| Array::concatenate(axis.widened(), parts))
    }

    /// The tensors, which have one shape, along a new axis.
    #[track_caller]
    pub fn stack(axis: impl Position, parts: &[impl Borrow<Self>]) -> Self {
        Self::joined("stack", parts, |parts| {
            let raised = parts.iter().map(|part| match (&parts[0].shape, &part.shape) {
                (a, b) if a == b => part.insert_axis(new_axis_of(a, axis.widened())?),
                (a, b) => Err(invalid(format!("shapes {a:?} and {b:?} differ"))),
            });
            Array::concatenate(axis.widened(), &raised.collect::<Result<Vec<_>>>()?)
        })
    }

    /// The elements moved `shift` places on along an axis. Those that leave come in at the other end.
    #[track_caller]
    pub fn roll(&self, axis: impl Position, shift: isize) -> Self {
        self.derive("roll", |a| {
            let axis = axis_of(&a.shape, axis.widened())?;
            let wrapped = shift.rem_euclid(a.shape[axis].max(1) as isize) as usize;
            let rest = a.shape[axis] - wrapped;
            Array::concatenate(
                axis as i128,
                &[a.narrow(axis, rest, wrapped)?, a.narrow(axis, 0, rest)?],
            )
        })
    }

    #[track_caller]
    fn joined(
        name: &str,
        parts: &[impl Borrow<Self>],
        join: impl FnOnce(&[Array]) -> Result<Array>,
    ) -> Self {
        match parts.iter().map(|part| part.borrow().array.clone()).collect::<Result<Vec<_>, _>>() {
            Ok(parts) => Self::made(name, join(&parts)),
            Err(mistake) => Self::carrying(Err(mistake)),
        }
    }
}
