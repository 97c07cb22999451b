//! Slices, and how they are written.

use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use crate::array::Pick;
use crate::shape::axis_of;
use crate::{Element, Operand, Position, Tensor};

/// What to take along one axis: a range, a [`step`] through one, or an index, which removes the axis.
///
/// A negative bound or index counts from the end. One outside the axis is a mistake.
#[derive(Clone, Copy, Debug)]
pub struct Slice(Pick);

/// Every `step`th element of a range. A negative step starts from the range's last element, as in
/// `ndarray`, so `step(.., -1)` reverses.
pub fn step(range: impl Into<Slice>, step: isize) -> Slice {
    let mut slice = range.into();
    if let Pick::Range { step: own, .. } = &mut slice.0 {
        *own = own.saturating_mul(step);
    }
    slice
}

impl Slice {
    fn range(start: i128, end: Option<i128>, is_inclusive: bool) -> Self {
        Self(Pick::Range { start, end, is_inclusive, step: 1 })
    }
}

macro_rules! slices_from {
    ($($ty:ty: |$it:ident| $slice:expr;)*) => {$(
        impl<P: Position> From<$ty> for Slice {
            fn from($it: $ty) -> Self {
                $slice
            }
        }
    )*};
}

slices_from! {
    P: |index| Self(Pick::One(index.widened()));
    Range<P>: |it| Self::range(it.start.widened(), Some(it.end.widened()), false);
    RangeInclusive<P>: |it| Self::range(it.start().widened(), Some(it.end().widened()), true);
    RangeFrom<P>: |it| Self::range(it.start.widened(), None, false);
    RangeTo<P>: |it| Self::range(0, Some(it.end.widened()), false);
    RangeToInclusive<P>: |it| Self::range(0, Some(it.end.widened()), true);
}

impl From<RangeFull> for Slice {
    fn from(_: RangeFull) -> Self {
        Self(Pick::ALL)
    }
}

/// A [`Slice`] for each of a tensor's first axes: one, a tuple of up to eight, or a `&[Slice]`.
pub trait Slices {
    #[doc(hidden)]
    fn picks(self) -> Vec<Pick>;
}

impl<S: Into<Slice>> Slices for S {
    fn picks(self) -> Vec<Pick> {
        vec![self.into().0]
    }
}

impl Slices for &[Slice] {
    fn picks(self) -> Vec<Pick> {
        self.iter().map(|slice| slice.0).collect()
    }
}

macro_rules! tuples {
    () => {};
    ($First:ident $($Rest:ident)*) => {
        impl<$First: Into<Slice>, $($Rest: Into<Slice>),*> Slices for ($First, $($Rest),*) {
            #[allow(non_snake_case)]
            fn picks(self) -> Vec<Pick> {
                let ($First, $($Rest),*) = self;
                vec![$First.into().0, $($Rest.into().0),*]
            }
        }
        tuples!($($Rest)*);
    };
}

tuples!(A B C D E F G H);

impl<T: Element> Tensor<T> {
    /// A view of some elements. Axes that `slices` leaves out stay whole.
    ///
    /// ```
    /// # use ferrocl::prelude::*;
    /// use ferrocl::tensor::step;
    ///
    /// # with_default(|| {
    /// let a = Tensor::<i32>::arange(12).reshape([3, 4]);
    /// assert_eq!(a.slice((1.., ..2)).to_vec()?, [4, 5, 8, 9]);
    /// assert_eq!(a.slice((-1, step(.., -2))).to_vec()?, [11, 9]);
    /// # Ok(()) }).unwrap();
    /// ```
    #[track_caller]
    pub fn slice(&self, slices: impl Slices) -> Self {
        self.derive("slice", |a| a.slice(&slices.picks()))
    }

    /// A view of some elements along one axis.
    #[doc(alias("index_axis", "unstack"))]
    #[track_caller]
    pub fn slice_axis(&self, axis: impl Position, slice: impl Into<Slice>) -> Self {
        self.derive("slice_axis", |a| {
            a.slice_axis(axis_of(&a.shape, axis.widened())?, slice.into().0)
        })
    }

    /// This tensor with a slice replaced by `value`, which is broadcast to it. It runs at once.
    ///
    /// The result has this tensor's memory if nothing else holds that, and otherwise a copy.
    ///
    /// ```
    /// # use ferrocl::prelude::*;
    /// # with_default(|| {
    /// let a = Tensor::<i32>::zeros([2, 2]).assign((.., 1), 7);
    /// assert_eq!(a.to_vec()?, [0, 7, 0, 7]);
    /// # Ok(()) }).unwrap();
    /// ```
    #[track_caller]
    pub fn assign(self, slices: impl Slices, value: impl Operand<T>) -> Self {
        match (value.carried(&self.array), self.array) {
            (Ok(value), Ok(a)) => Self::made("assign", a.assign(&slices.picks(), value)),
            (_, Err(mistake)) | (Err(mistake), _) => Self::carrying(Err(mistake)),
        }
    }
}
