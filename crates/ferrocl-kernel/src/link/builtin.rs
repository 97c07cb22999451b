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

/// The stand-in on which only a rival is found.
#[derive(Clone, Copy)]
pub struct NoMethods;

/// A type for which the macros declare rivals of its methods, to see that no trait of the user's takes
/// their place.
pub trait Rival<Rivalled> {}

/// The sets of types that get a method's rival.
pub mod rivalled {
    pub struct All;
    pub struct WithoutReal;
    /// Only floats: the launch refuses `min`, `max` and `clamp` of the others.
    pub struct WithoutOrd;
    /// Only vectors, which would iterate as their arrays.
    pub struct WithoutIntoIterator;
}

/// A type whose operators are those of numbers, or a reference to one.
#[diagnostic::on_unimplemented(
    message = "device code converts only numbers, vectors and arrays with `from` and `into`, not `{Self}`",
    note = "write a #[device] method; a `Half` has `to_f32`"
)]
pub trait Operand {}

/// The stand-in of what `contains` is called on.
#[diagnostic::on_unimplemented(
    message = "in device code, `contains` looks only among numbers, and vectors, arrays or tuples of them",
    note = "write `.iter().any(|x| ..)`"
)]
pub trait Searchable {}

impl Searchable for NoMethods {}
#[diagnostic::do_not_recommend]
impl<T: Operand> Searchable for [T] {}
#[diagnostic::do_not_recommend]
impl<T: Operand, const N: usize> Searchable for [T; N] {}
#[diagnostic::do_not_recommend]
impl<T: Lanes<N> + Operand, const N: usize> Searchable for Vector<T, N> {}

pub fn searched(_: &(impl Searchable + ?Sized)) {}

pub struct Native;
pub struct Referenced<Marker>(Marker);

/// One impl for all, so that a literal has a stand-in before its type is settled.
#[diagnostic::do_not_recommend]
impl<T: Rival<rivalled::All> + ?Sized, const NAME: u64> Method<NAME, true, (), Native> for T {
    type StandIn = Self;

    fn link() -> Link {
        Link::Builtin
    }
}

/// Operators say that their names are not known, which keeps them from the impl above.
#[diagnostic::do_not_recommend]
impl<T: Builtin + Operand, Right: Operand, const NAME: u64> Method<NAME, false, Right, Native>
    for T
{
    type StandIn = NoMethods;

    fn link() -> Link {
        Link::Builtin
    }
}

macro_rules! references {
    ($(($($mutability:tt)?)),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a, T: Method<NAME, IS_KNOWN, Right, M, StandIn: 'a> + ?Sized, const NAME: u64, const IS_KNOWN: bool, Right, M>
            Method<NAME, IS_KNOWN, Right, Referenced<M>> for &'a $($mutability)? T
        {
            type StandIn = &'a $($mutability)? T::StandIn;

            fn link() -> Link {
                T::link()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Searchable + ?Sized> Searchable for &$($mutability)? T {}
        impl<T: Operand> Operand for &$($mutability)? T {}
    )*};
}

references!((), (mut));

/// Each type comes after its generic parameters, in brackets.
macro_rules! builtin {
    (data $([$($params:tt)*] $ty:ty),*) => {$(
        builtin!(floats [$($params)*] $ty);
        impl<$($params)*> Rival<rivalled::WithoutReal> for $ty {}
    )*};
    (floats $([$($params:tt)*] $ty:ty),*) => {$(
        impl<$($params)*> Builtin for $ty {}
        impl<$($params)*> Rival<rivalled::All> for $ty {}
    )*};
    (others $([$($params:tt)*] $ty:ty),*) => {$(
        impl<$($params)*> Builtin for $ty {}
        #[diagnostic::do_not_recommend]
        impl<$($params)*, const NAME: u64> Method<NAME, true, (), Native> for $ty {
            type StandIn = NoMethods;

            fn link() -> Link {
                Link::Builtin
            }
        }
    )*};
}

macro_rules! numbers {
    ($kind:ident $($ty:ty),*) => {$(
        builtin!($kind [] $ty);
        impl Operand for $ty {}
    )*};
}

numbers!(data bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
numbers!(floats f32, f64);
builtin!(data [] Half, [T] Atomic<T>, [T] [T], [T, const N: usize] [T; N], [T: Lanes<N>, const N: usize] Vector<T, N>);
builtin!(others [A, B] (A, B), [A, B, C] (A, B, C));
builtin!(others [T] ops::Range<T>, [T] ops::RangeInclusive<T>, [T] ops::RangeFrom<T>);
builtin!(others [T] slice::Iter<'_, T>, [T] slice::IterMut<'_, T>, [T, const N: usize] array::IntoIter<T, N>);
builtin!(others [T] slice::ChunksExact<'_, T>, [T] slice::ChunksExactMut<'_, T>);
builtin!(others [I] iter::Rev<I>, [I] iter::StepBy<I>, [I] iter::Enumerate<I>, [I] iter::Take<I>, [I] iter::Skip<I>);
builtin!(others [I] iter::Copied<I>, [I] iter::Cloned<I>, [A, B] iter::Zip<A, B>, [I, F] iter::Map<I, F>);

impl Rival<rivalled::WithoutOrd> for Half {}
impl Rival<rivalled::WithoutOrd> for f32 {}
impl Rival<rivalled::WithoutOrd> for f64 {}
impl<T: Lanes<N>, const N: usize> Rival<rivalled::WithoutIntoIterator> for Vector<T, N> {}

impl<Rivalled> Rival<Rivalled> for NoMethods {}

impl<T: Lanes<N> + Operand, const N: usize> Operand for Vector<T, N> {}
impl<T: Operand, const N: usize> Operand for [T; N] {}
impl<A: Operand, B: Operand> Operand for (A, B) {}
impl<A: Operand, B: Operand, C: Operand> Operand for (A, B, C) {}
