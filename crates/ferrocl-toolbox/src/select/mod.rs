//! Keeping some elements, in order.

mod selection;
mod single_pass;

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

pub use self::selection::Selection;
pub(crate) use self::selection::{MARK_KERNEL, Side};
use self::single_pass::Keep;
pub(crate) use self::single_pass::{SMALL, SPARSE, cut};
use crate::engine::{Call, Source, same_length};
use crate::expr::{Expr, Function, param, trace};
use crate::operand::Operand;
use crate::operator::starts_run;
use crate::scalar::Integer;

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
pub trait Select<T: ClType>: Operand<Element = T> {
    /// The elements that satisfy `predicate`.
    #[doc(alias = "copy_if")]
    #[track_caller]
    fn filter(&self, predicate: impl FnOnce(Expr<T>) -> Expr<bool>) -> Result<Buffer<T>> {
        let (call, x) = Call::on("filter", self)?;
        filter(&call, x, &of_value(predicate)?)
    }

    /// The elements whose entry in `mask` is not zero.
    #[doc(alias = "compress")]
    #[track_caller]
    fn filter_by_mask<M: Integer>(&self, mask: &BufferSlice<M>) -> Result<Buffer<T>> {
        let (call, x) = Call::on("filter_by_mask", self)?;
        same_length("a buffer and its mask", x.len(), mask.len())?;
        let entries = call.read(mask)?;
        if let Some((kept, _)) = single_pass::select(&call, x, Keep::Masked(&entries), false)? {
            return Ok(kept);
        }
        let source = Source::plain(call.read(x)?)?;
        selection(&call, mask, |entry| entry.ne(M::default()))?.collect(
            &call,
            &source,
            Side::Selected,
        )
    }

    /// The elements that satisfy `predicate`, and those that do not.
    #[track_caller]
    fn partition(
        &self,
        predicate: impl FnOnce(Expr<T>) -> Expr<bool>,
    ) -> Result<(Buffer<T>, Buffer<T>)> {
        let (call, x) = Call::on("partition", self)?;
        let keep = of_value(predicate)?;
        if let Some((kept, Some(rest))) = single_pass::select(&call, x, Keep::If(&keep), true)? {
            return Ok((kept, rest));
        }
        let source = Source::plain(call.read(x)?)?;
        let selection = Selection::new(&call, &source, &keep)?;
        let side = |side| selection.collect(&call, &source, side);
        Ok((side(Side::Selected)?, side(Side::Rest)?))
    }

    /// The first of each run of equal elements, as [`Vec::dedup`] keeps. Sort first to drop every
    /// repeat.
    #[doc(alias = "dedup")]
    #[track_caller]
    fn unique(&self) -> Result<Buffer<T>> {
        let (call, x) = Call::on("unique", self)?;
        filter(&call, x, &starts_run::<T>()?)
    }

    /// The first element, and each that is not the `same(previous, element)` as the one before it.
    #[track_caller]
    fn unique_by(&self, same: impl FnOnce(Expr<T>, Expr<T>) -> Expr<bool>) -> Result<Buffer<T>> {
        let (call, x) = Call::on("unique_by", self)?;
        let keep = trace(|| {
            let (index, value, previous) = (param::<u64>(), param(), param());
            index.eq(0) | !same(previous, value)
        })?;
        filter(&call, x, &keep)
    }

    /// The positions of the elements that satisfy `predicate`. `I` must hold the last position.
    #[doc(alias = "nonzero")]
    #[track_caller]
    fn positions<I: Integer>(
        &self,
        predicate: impl FnOnce(Expr<T>) -> Expr<bool>,
    ) -> Result<Buffer<I>> {
        let (call, x) = Call::on("positions", self)?;
        let selection = selection(&call, x, predicate)?;
        selection.collect(&call, &selection.all_positions()?, Side::Selected)
    }

    /// Which elements satisfy `predicate`, to take those rows from several columns with one wait.
    #[track_caller]
    fn selection(&self, predicate: impl FnOnce(Expr<T>) -> Expr<bool>) -> Result<Selection> {
        let (call, x) = Call::on("selection", self)?;
        let queue = Some(self.parts().0).filter(|_| Self::NAMES_QUEUE);
        Ok(selection(&call, x, predicate)?.on(queue))
    }
}

impl<T: ClType, S: Operand<Element = T> + ?Sized> Select<T> for S {}

fn filter<T: ClType>(call: &Call, x: &BufferSlice<T>, keep: &Function) -> Result<Buffer<T>> {
    if let Some((kept, _)) = single_pass::select(call, x, Keep::If(keep), false)? {
        return Ok(kept);
    }
    let source = Source::plain(call.read(x)?)?;
    Selection::new(call, &source, keep)?.collect(call, &source, Side::Selected)
}

pub(crate) fn selection<T: ClType>(
    call: &Call,
    x: &BufferSlice<T>,
    predicate: impl FnOnce(Expr<T>) -> Expr<bool>,
) -> Result<Selection> {
    Selection::new(call, &Source::<T>::plain(call.read(x)?)?, &of_value(predicate)?)
}

/// A predicate in the form that the kernels call: of an index, its element and the previous one.
fn of_value<T: ClType>(predicate: impl FnOnce(Expr<T>) -> Expr<bool>) -> Result<Function> {
    trace(|| {
        let (_index, value, _previous) = (param::<u64>(), param(), param::<T>());
        predicate(value)
    })
}
