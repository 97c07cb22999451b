//! Keeping some elements, in order.

mod launch;

use ferrocl_core::{Buffer, Result};

use self::launch::select;
use crate::engine::Call;
use crate::expr::{Expr, Function, param, trace};
use crate::operand::Operand;
use crate::operator::starts_run;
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
    #[track_caller]
    fn filter(&self, predicate: impl FnOnce(Expr<T>) -> Expr<bool>) -> Result<Buffer<T>> {
        Ok(select(Call::on("filter", self)?, &of_value(predicate)?, false)?.0)
    }

    /// The elements that satisfy `predicate`, and those that do not.
    #[track_caller]
    fn partition(
        &self,
        predicate: impl FnOnce(Expr<T>) -> Expr<bool>,
    ) -> Result<(Buffer<T>, Buffer<T>)> {
        select(Call::on("partition", self)?, &of_value(predicate)?, true)
    }

    /// The first of each run of equal elements, as [`Vec::dedup`] keeps. Sort first to drop every
    /// repeat.
    #[doc(alias = "dedup")]
    #[track_caller]
    fn unique(&self) -> Result<Buffer<T>> {
        Ok(select(Call::on("unique", self)?, &starts_run::<T>()?, false)?.0)
    }
}

impl<T: Scalar, S: Operand<Element = T> + ?Sized> Select<T> for S {}

/// A predicate in the form that the kernels call: of an index, its element and the previous one.
fn of_value<T: Scalar>(predicate: impl FnOnce(Expr<T>) -> Expr<bool>) -> Result<Function> {
    trace(|| {
        let (_index, value, _previous) = (param::<u64>(), param(), param::<T>());
        predicate(value)
    })
}
