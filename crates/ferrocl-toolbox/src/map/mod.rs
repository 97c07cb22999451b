//! Element-wise expressions.

mod launch;

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Queue, Result};

pub(crate) use self::launch::collect;
use self::launch::store;
use crate::engine::{Call, Source};
use crate::expr::{Expr, param};
use crate::operand::{Operand, OperandMut};
use crate::scalar::{Arithmetic, Scalar};

macro_rules! zips {
    ($($(#[$doc:meta])* $new:ident, $in_place:ident($($other:ident: $ty:ident),*);)*) => {$(
        $(#[$doc])*
        #[track_caller]
        fn $new<$($ty: ClType,)* R: ClType>(
            &self,
            $($other: &BufferSlice<$ty>,)*
            f: impl FnOnce(Expr<T> $(, Expr<$ty>)*) -> Expr<R>,
        ) -> Result<Buffer<R>> {
            let (call, first) = Call::on(stringify!($new), self)?;
            let inputs = vec![call.read(first)? $(, call.read($other)?)*];
            let element = |_| f(param() $(, param::<$ty>())*);
            collect(&call, &Source::new(inputs, element)?)
        }

        #[doc = concat!("[`", stringify!($new), "`](Self::", stringify!($new), ") that overwrites these elements.")]
        #[track_caller]
        fn $in_place<$($ty: ClType),*>(
            &mut self,
            $($other: &BufferSlice<$ty>,)*
            f: impl FnOnce(Expr<T> $(, Expr<$ty>)*) -> Expr<T>,
        ) -> Result<()>
        where
            Self: OperandMut,
        {
            let (call, first) = Call::on_mut(stringify!($in_place), self)?;
            let first = call.modify(first)?;
            let inputs = vec![first.clone() $(, call.read($other)?)*];
            let element = |_| f(param() $(, param::<$ty>())*);
            store(&call, &Source::new(inputs, element)?, &first)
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
pub trait Map<T: ClType>: Operand<Element = T> {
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
    #[track_caller]
    fn convert<U: Scalar>(&self) -> Result<Buffer<U>>
    where
        T: Scalar,
    {
        let (call, x) = Call::on("convert", self)?;
        collect(&call, &Source::mapped(&call, x, Expr::cast)?)
    }

    /// Sets each element to `f` of its index.
    #[track_caller]
    fn fill_with(&mut self, f: impl FnOnce(Expr<u64>) -> Expr<T>) -> Result<()>
    where
        Self: OperandMut,
    {
        let (call, out) = Call::on_mut("fill_with", self)?;
        store(&call, &Source::generated(out.len(), f)?, &call.overwrite(out)?)
    }

    /// Sets each element to its index, by the rules of [`Expr::cast`].
    #[track_caller]
    fn fill_iota(&mut self) -> Result<()>
    where
        Self: OperandMut,
        T: Scalar,
    {
        self.fill_with(Expr::cast)
    }

    /// A new buffer of the first element, and then each element less the one before it. It undoes
    /// an inclusive scan.
    #[doc(alias = "diff")]
    #[track_caller]
    fn adjacent_difference(&self) -> Result<Buffer<T>>
    where
        T: Arithmetic,
    {
        self.adjacent_difference_by(|element, previous| element - previous)
    }

    /// A new buffer of the first element, and then `f(element, previous)` of each later one.
    #[track_caller]
    fn adjacent_difference_by(
        &self,
        f: impl FnOnce(Expr<T>, Expr<T>) -> Expr<T>,
    ) -> Result<Buffer<T>> {
        let (call, x) = Call::on("adjacent_difference", self)?;
        launch::adjacent(&call, x, f)
    }

    /// Reverses the order of the elements.
    #[track_caller]
    fn reverse(&mut self) -> Result<()>
    where
        Self: OperandMut,
    {
        let (call, x) = Call::on_mut("reverse", self)?;
        let x = call.modify(x)?;
        launch::reverse(&call, &x, &x)
    }

    /// A new buffer of the elements in reverse order.
    #[track_caller]
    fn reversed(&self) -> Result<Buffer<T>> {
        let (call, x) = Call::on("reversed", self)?;
        launch::reversed(&call, x)
    }
}

impl<T: ClType, S: Operand<Element = T> + ?Sized> Map<T> for S {}

/// Constructors of buffers on the current scope's queue. [`GenerateOn`] has them for another queue,
/// and [`Map::fill_with`] and [`Map::fill_iota`] do the same to an existing buffer.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// assert_eq!(Buffer::<u32>::iota(4)?.to_vec()?, [0, 1, 2, 3]);
/// # Ok(()) }).unwrap();
/// ```
pub trait Generate<T: ClType>: Sized {
    /// A buffer of `f` of each index.
    #[track_caller]
    fn from_fn(len: usize, f: impl FnOnce(Expr<u64>) -> Expr<T>) -> Result<Self>;

    /// A buffer of 0, 1, 2 and so on, by the rules of [`Expr::cast`].
    #[track_caller]
    fn iota(len: usize) -> Result<Self>
    where
        T: Scalar,
    {
        Self::from_fn(len, Expr::cast)
    }
}

impl<T: ClType> Generate<T> for Buffer<T> {
    fn from_fn(len: usize, f: impl FnOnce(Expr<u64>) -> Expr<T>) -> Result<Self> {
        Queue::current()?.from_fn(len, f)
    }
}

/// The constructors of [`Generate`], on an explicit queue.
///
/// ```
/// # use ferrocl_core::{Queue, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # let queue = with_default(Queue::current)?;
/// assert_eq!(queue.from_fn(3, |i| i * i)?.to_vec()?, [0, 1, 4]);
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
pub trait GenerateOn {
    /// A buffer of `f` of each index.
    #[allow(clippy::wrong_self_convention, reason = "it is named after its scoped form")]
    #[track_caller]
    fn from_fn<T: ClType>(
        &self,
        len: usize,
        f: impl FnOnce(Expr<u64>) -> Expr<T>,
    ) -> Result<Buffer<T>>;

    /// A buffer of 0, 1, 2 and so on, by the rules of [`Expr::cast`].
    #[track_caller]
    fn iota<T: Scalar>(&self, len: usize) -> Result<Buffer<T>> {
        self.from_fn(len, Expr::cast)
    }
}

impl GenerateOn for Queue {
    fn from_fn<T: ClType>(
        &self,
        len: usize,
        f: impl FnOnce(Expr<u64>) -> Expr<T>,
    ) -> Result<Buffer<T>> {
        collect(&Call::new("from_fn", self)?, &Source::generated(len, f)?)
    }
}
