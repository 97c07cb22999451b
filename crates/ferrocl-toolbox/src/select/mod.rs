//! Keeping some elements, in order.

mod launch;

use ferrocl_core::{Buffer, Result};

use self::launch::select;
use crate::expr::Expr;
use crate::operand::Operand;
use crate::scalar::Scalar;

/// Selection. Every result keeps the elements' order, and each call waits to learn its length.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let (even, odd) = Buffer::from_slice(&[5u32, 2, 7, 4])?.partition(|v| (v % 2).eq(0))?;
/// assert_eq!((even.to_vec()?, odd.to_vec()?), (vec![2, 4], vec![5, 7]));
/// # Ok(()) }).unwrap();
/// ```
pub trait Select<T: Scalar>: Operand<Element = T> {
    /// The elements that satisfy `predicate`.
    fn filter(&self, predicate: impl FnOnce(Expr<T>) -> Expr<bool>) -> Result<Buffer<T>> {
        Ok(select(self.parts(), |element| predicate(element.value), false)?.0)
    }

    /// The elements that satisfy `predicate`, and those that do not.
    fn partition(
        &self,
        predicate: impl FnOnce(Expr<T>) -> Expr<bool>,
    ) -> Result<(Buffer<T>, Buffer<T>)> {
        select(self.parts(), |element| predicate(element.value), true)
    }

    /// The first of each run of equal elements, as [`Vec::dedup`] keeps. Sort first to drop every
    /// repeat.
    #[doc(alias = "dedup")]
    fn unique(&self) -> Result<Buffer<T>> {
        Ok(select(self.parts(), |it| it.index.eq(0) | it.value.ne(it.previous), false)?.0)
    }
}

impl<T: Scalar, S: Operand<Element = T> + ?Sized> Select<T> for S {}
