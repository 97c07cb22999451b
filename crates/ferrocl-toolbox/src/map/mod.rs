//! Element-wise expressions.

mod launch;

use ferrocl_core::{Buffer, BufferSlice, Queue, Result};

pub(crate) use self::launch::collect;
use self::launch::store;
use crate::engine::{Source, View};
use crate::expr::{Expr, param};
use crate::operand::{Operand, OperandMut};
use crate::scalar::Scalar;

macro_rules! zips {
    ($($(#[$doc:meta])* $new:ident, $in_place:ident($($other:ident: $ty:ident),*);)*) => {$(
        $(#[$doc])*
        fn $new<$($ty: Scalar,)* R: Scalar>(
            &self,
            $($other: &BufferSlice<$ty>,)*
            f: impl FnOnce(Expr<T> $(, Expr<$ty>)*) -> Expr<R>,
        ) -> Result<Buffer<R>> {
            let (queue, first) = self.parts();
            let (first $(, $other)*,) = (View::of(first) $(, View::of($other))*,);
            let element = |_| f(param() $(, param::<$ty>())*);
            collect(queue, &Source::new(&[&first $(, &$other)*], element)?)
        }

        #[doc = concat!("[`", stringify!($new), "`](Self::", stringify!($new), ") that overwrites these elements.")]
        fn $in_place<$($ty: Scalar),*>(
            &mut self,
            $($other: &BufferSlice<$ty>,)*
            f: impl FnOnce(Expr<T> $(, Expr<$ty>)*) -> Expr<T>,
        ) -> Result<()>
        where
            Self: OperandMut,
        {
            let (queue, first) = self.parts_mut();
            let (first $(, $other)*,) = (View::of_mut(first) $(, View::of($other))*,);
            let element = |_| f(param() $(, param::<$ty>())*);
            store(queue, &Source::new(&[&first $(, &$other)*], element)?, &first)
        }
    )*};
}

/// Element-wise expressions. Each call is one fused kernel; see [`Expr`] for what a closure can do.
///
/// Buffers that are zipped must be of one length.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let x = Buffer::from_slice(&[1.0f32, 2.0])?;
/// let mut y = Buffer::from_slice(&[10.0f32, 20.0])?;
/// y.zip_in_place(&x, |y, x| 2.0 * x + y)?;
/// assert_eq!(y.to_vec()?, [12.0, 24.0]);
/// # Ok(()) }).unwrap();
/// ```
pub trait Map<T: Scalar>: Operand<Element = T> {
    zips! {
        /// A new buffer of `f` of each element.
        map, map_in_place();
        /// A new buffer of `f` of each element and the matching one of `second`.
        zip, zip_in_place(second: B);
        /// A new buffer of `f` of the matching elements of three buffers.
        zip3, zip3_in_place(second: B, third: C);
        /// A new buffer of `f` of the matching elements of four buffers.
        zip4, zip4_in_place(second: B, third: C, fourth: D);
    }

    /// A new buffer of the elements as another type, by the rules of [`Expr::cast`].
    fn convert<U: Scalar>(&self) -> Result<Buffer<U>> {
        self.map(Expr::cast)
    }

    /// Sets each element to `f` of its index.
    fn fill_with(&mut self, f: impl FnOnce(Expr<u64>) -> Expr<T>) -> Result<()>
    where
        Self: OperandMut,
    {
        let (queue, out) = self.parts_mut();
        store(queue, &Source::generated(out.len(), f)?, &View::of_mut(out))
    }

    /// Sets each element to its index, by the rules of [`Expr::cast`].
    fn fill_iota(&mut self) -> Result<()>
    where
        Self: OperandMut,
    {
        self.fill_with(Expr::cast)
    }
}

impl<T: Scalar, S: Operand<Element = T> + ?Sized> Map<T> for S {}

/// Constructors of buffers on the current scope's queue. [`Map::fill_with`] and [`Map::fill_iota`]
/// do the same to an existing buffer, on any queue.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// assert_eq!(Buffer::<u32>::iota(4)?.to_vec()?, [0, 1, 2, 3]);
/// # Ok(()) }).unwrap();
/// ```
pub trait Generate<T: Scalar>: Sized {
    /// A buffer of `f` of each index.
    fn from_fn(len: usize, f: impl FnOnce(Expr<u64>) -> Expr<T>) -> Result<Self>;

    /// A buffer of 0, 1, 2 and so on, by the rules of [`Expr::cast`].
    fn iota(len: usize) -> Result<Self> {
        Self::from_fn(len, Expr::cast)
    }
}

impl<T: Scalar> Generate<T> for Buffer<T> {
    fn from_fn(len: usize, f: impl FnOnce(Expr<u64>) -> Expr<T>) -> Result<Self> {
        collect(Queue::current()?, &Source::generated(len, f)?)
    }
}
