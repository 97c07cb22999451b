//! The values that can go from the host into device code, as constants or arguments.

use ferrocl_core::types::ClType;
use ferrocl_ir::{Scalar, Type};

use super::{Link, Native};
use crate::layout;

/// `Marker` is inferred: it only keeps the implementations from overlapping.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a value that device code can have",
    note = "use numbers of up to 64 bits, `bool`, vectors, structs with #[derive(ClType)], and arrays or tuples of these",
    note = "for the upper half of a 64-bit product write `carrying_mul`; for an enum, integer constants; for a function, a closure that calls it"
)]
pub trait Data<Marker>: Copy + 'static {
    fn ty() -> Type;

    /// Its bits, if it is one scalar.
    fn number(&self) -> Option<u64> {
        None
    }

    /// Visits each scalar, with its offset on a device and its bits. `ty` is `Self::ty()`.
    fn scalars(&self, ty: Type, visit: &mut dyn FnMut(Scalar, usize, u64));
}

pub struct Shared;

#[diagnostic::do_not_recommend]
impl<T: ClType> Data<Shared> for T {
    fn ty() -> Type {
        layout::in_kernel(T::INFO)
    }

    fn number(&self) -> Option<u64> {
        layout::read_number(self)
    }

    fn scalars(&self, ty: Type, visit: &mut dyn FnMut(Scalar, usize, u64)) {
        layout::read_scalars(self, ty, visit);
    }
}

/// Data that is no `ClType`, so that its arrays are none either.
pub trait Unshared {}

macro_rules! scalars {
    ($($ty:ty: $scalar:ident),*) => {$(
        impl Unshared for $ty {}

        impl Data<Native> for $ty {
            fn ty() -> Type {
                Scalar::$scalar.into()
            }

            fn number(&self) -> Option<u64> {
                Some(*self as u64)
            }

            fn scalars(&self, _: Type, visit: &mut dyn FnMut(Scalar, usize, u64)) {
                visit(Scalar::$scalar, 0, *self as u64);
            }
        }
    )*};
}

scalars!(bool: Bool, usize: U64, isize: I64);

fn visit_part<T: Data<M>, M>(
    part: &T,
    whole: Type,
    index: usize,
    visit: &mut dyn FnMut(Scalar, usize, u64),
) {
    if let Some((ty, start)) = whole.part(index) {
        part.scalars(ty, &mut |scalar, offset, bits| visit(scalar, start + offset, bits));
    }
}

impl<T: Unshared, const N: usize> Unshared for [T; N] {}

#[diagnostic::do_not_recommend]
impl<T: Data<M> + Unshared, M, const N: usize> Data<[M; 1]> for [T; N] {
    fn ty() -> Type {
        Type::array(T::ty(), N)
    }

    fn scalars(&self, ty: Type, visit: &mut dyn FnMut(Scalar, usize, u64)) {
        self.iter().enumerate().for_each(|(index, element)| visit_part(element, ty, index, visit));
    }
}

macro_rules! tuples {
    ($(($($T:ident $M:ident $index:tt),*))*) => {$(
        impl<$($T),*> Unshared for ($($T,)*) {}

        impl<$($T: Data<$M>, $M),*> Data<($($M,)*)> for ($($T,)*) {
            fn ty() -> Type {
                Type::record([$((stringify!($index), $T::ty())),*])
            }

            fn scalars(&self, ty: Type, visit: &mut dyn FnMut(Scalar, usize, u64)) {
                $(visit_part(&self.$index, ty, $index, visit);)*
            }
        }
    )*};
}

tuples!((A K 0, B L 1) (A K 0, B L 1, C M 2) (A K 0, B L 1, C M 2, D N 3));

/// A constant of the user's. Inherent methods take arrays of any data, and a trait takes the rest.
pub struct Constant<T>(pub T);

fn bits<T: Data<M>, M>(values: &[T]) -> Vec<u64> {
    let (ty, mut all) = (T::ty(), Vec::new());
    values.iter().for_each(|value| value.scalars(ty, &mut |_, _, bits| all.push(bits)));
    all
}

fn table<T: Data<M>, M>(values: &[T], is_reference: bool) -> Link {
    Link::Constant { ty: Type::array(T::ty(), values.len()), bits: bits(values), is_reference }
}

impl<T, const N: usize> Constant<[T; N]> {
    pub fn link<M>(self) -> Link
    where
        T: Data<M>,
    {
        table(&self.0, false)
    }
}

impl<T, const N: usize> Constant<&[T; N]> {
    pub fn link<M>(self) -> Link
    where
        T: Data<M>,
    {
        table(self.0, true)
    }
}

impl<T> Constant<&[T]> {
    pub fn link<M>(self) -> Link
    where
        T: Data<M>,
    {
        table(self.0, true)
    }
}

pub trait AnyConstant<T> {
    fn link<M>(self) -> Link
    where
        T: Data<M>;
}

impl<T> AnyConstant<T> for Constant<T> {
    fn link<M>(self) -> Link
    where
        T: Data<M>,
    {
        Link::Constant { ty: T::ty(), bits: bits(&[self.0]), is_reference: false }
    }
}
