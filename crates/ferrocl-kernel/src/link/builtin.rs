//! The types whose operators and methods the library translates itself.

use std::{array, iter, ops, slice};

use ferrocl_core::types::{Half, Lanes, Vector};

use super::{Link, Method};
use crate::Atomic;

/// A type whose methods are known by name.
#[diagnostic::on_unimplemented(
    message = "this function of `{Self}` cannot run on a device",
    note = "if it is your own, put #[device] on its `impl` block"
)]
pub trait Builtin {}

/// A type whose operators are those of numbers, or a reference to one.
#[diagnostic::on_unimplemented(
    message = "device code converts only numbers, vectors and arrays with `from` and `into`, not `{Self}`",
    note = "write a #[device] method; a `Half` has `to_f32`"
)]
pub trait Operand {}

pub struct Native;
pub struct Referenced<Marker>(Marker);

#[diagnostic::do_not_recommend]
impl<T: Builtin + ?Sized, const NAME: u64> Method<NAME, true, (), Native> for T {
    fn link() -> Link {
        Link::Builtin
    }
}

/// Operators say that their names are not known, which keeps them from the impl above.
#[diagnostic::do_not_recommend]
impl<T: Builtin + Operand, Right: Operand, const NAME: u64> Method<NAME, false, Right, Native>
    for T
{
    fn link() -> Link {
        Link::Builtin
    }
}

macro_rules! references {
    ($($Reference:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Method<NAME, IS_KNOWN, Right, M> + ?Sized, const NAME: u64, const IS_KNOWN: bool, Right, M>
            Method<NAME, IS_KNOWN, Right, Referenced<M>> for $Reference
        {
            fn link() -> Link {
                T::link()
            }
        }

        impl<T: Operand> Operand for $Reference {}
    )*};
}

references!(&T, &mut T);

macro_rules! operands {
    ($($ty:ty),*) => {$(
        impl Builtin for $ty {}
        impl Operand for $ty {}
    )*};
}

operands!(bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64);

impl<T: Lanes<N>, const N: usize> Builtin for Vector<T, N> {}
impl<T: Lanes<N> + Operand, const N: usize> Operand for Vector<T, N> {}
impl<T, const N: usize> Builtin for [T; N] {}
impl<T: Operand, const N: usize> Operand for [T; N] {}
impl<A, B> Builtin for (A, B) {}
impl<A: Operand, B: Operand> Operand for (A, B) {}
impl<A, B, C> Builtin for (A, B, C) {}
impl<A: Operand, B: Operand, C: Operand> Operand for (A, B, C) {}
impl Builtin for Half {}
impl<T, const N: usize> Builtin for array::IntoIter<T, N> {}
impl<A, B> Builtin for iter::Zip<A, B> {}
impl<I, F> Builtin for iter::Map<I, F> {}

macro_rules! generic {
    ($($ty:ty),*) => {$(impl<T> Builtin for $ty {})*};
}

generic!([T], Atomic<T>, ops::Range<T>, ops::RangeInclusive<T>, ops::RangeFrom<T>);
generic!(
    slice::Iter<'_, T>,
    slice::IterMut<'_, T>,
    slice::ChunksExact<'_, T>,
    slice::ChunksExactMut<'_, T>
);
generic!(iter::Rev<T>, iter::StepBy<T>, iter::Enumerate<T>, iter::Take<T>, iter::Skip<T>);
generic!(iter::Copied<T>, iter::Cloned<T>);
