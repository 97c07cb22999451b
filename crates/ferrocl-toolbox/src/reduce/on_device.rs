//! Reductions whose result stays on the device.

use std::sync::Arc;

use bytemuck::Zeroable;
use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Queue, Result};

use super::launch::{Axes, totals};
use super::products;
use crate::Summable;
use crate::engine::{Call, Source};
use crate::expr::{Expr, capture};
use crate::operator::{Extreme, Operator};
use crate::scalar::Scalar;

/// One value on the device, which later closures can use while the host goes on without it.
///
/// In a closure, `&value` serves wherever a number does, and [`expr`](Self::expr) starts an
/// expression with it. It never changes, and clones share it.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let mut x = Buffer::from_slice(&[3.0f32, 4.0])?;
/// let square = x.on_device().dot(&x)?; // no wait
/// x.map_in_place(|v| v * square.expr().sqrt() - &square)?;
/// assert_eq!((x.to_vec()?, square.get()?), (vec![-10.0, -5.0], 25.0));
/// # Ok(()) }).unwrap();
/// ```
#[derive(Clone, Debug)]
pub struct DeviceValue<T: ClType>(Arc<Buffer<T>>);

impl<T: ClType> DeviceValue<T> {
    /// The value, inside a closure of a primitive.
    pub fn expr(&self) -> Expr<T> {
        capture(&self.0)
    }

    /// Waits for the value, and reads it.
    pub fn get(&self) -> Result<T> {
        self.0.get(0)
    }

    /// The value as a buffer of one element, to pass to a kernel or to read on a certain queue.
    pub fn as_slice(&self) -> &BufferSlice<T> {
        &self.0
    }
}

impl<T: ClType> From<&DeviceValue<T>> for Expr<T> {
    fn from(value: &DeviceValue<T>) -> Self {
        value.expr()
    }
}

/// The reductions of [`Reduce`](super::Reduce) in a form that does not wait, from
/// [`on_device`](super::Reduce::on_device). See [`DeviceValue`].
#[derive(Debug)]
#[must_use]
pub struct OnDevice<'a, T: ClType> {
    pub(super) queue: Queue,
    pub(super) elements: &'a BufferSlice<T>,
}

impl<T: ClType> OnDevice<'_, T> {
    /// The sum, which for integers has 64 bits.
    #[track_caller]
    pub fn sum(&self) -> Result<DeviceValue<T::Sum>>
    where
        T: Summable,
    {
        let call = Call::new("sum", &self.queue)?;
        let source = Source::mapped(&call, self.elements, T::widen)?;
        total(&call, &source, Zeroable::zeroed(), &Operator::sum()?)
    }

    /// The dot product, which for integers has 64 bits.
    #[track_caller]
    pub fn dot(&self, other: &BufferSlice<T>) -> Result<DeviceValue<T::Sum>>
    where
        T: Scalar,
    {
        let call = Call::new("dot", &self.queue)?;
        total(&call, &products(&call, self.elements, other)?, Zeroable::zeroed(), &Operator::sum()?)
    }

    /// The least element. With none it is the greatest integer, or NaN.
    #[track_caller]
    pub fn min(&self) -> Result<DeviceValue<T>>
    where
        T: Scalar,
    {
        extreme(&Call::new("min", &self.queue)?, self.elements, Extreme::Least)
    }

    /// The greatest element. With none it is the least integer, or NaN.
    #[track_caller]
    pub fn max(&self) -> Result<DeviceValue<T>>
    where
        T: Scalar,
    {
        extreme(&Call::new("max", &self.queue)?, self.elements, Extreme::Greatest)
    }

    /// The elements combined in order by an associative operator.
    #[track_caller]
    pub fn reduce(
        &self,
        identity: T,
        combine: impl FnOnce(Expr<T>, Expr<T>) -> Expr<T>,
    ) -> Result<DeviceValue<T>> {
        self.map_reduce(|value| value, identity, combine)
    }

    /// [`reduce`](Self::reduce) of `map` of each element, in one pass.
    #[track_caller]
    pub fn map_reduce<A: ClType>(
        &self,
        map: impl FnOnce(Expr<T>) -> Expr<A>,
        identity: A,
        combine: impl FnOnce(Expr<A>, Expr<A>) -> Expr<A>,
    ) -> Result<DeviceValue<A>> {
        let call = Call::new("reduce", &self.queue)?;
        let source = Source::mapped(&call, self.elements, map)?;
        total(&call, &source, identity, &Operator::custom(identity, combine)?)
    }

    /// [`reduce`](Self::reduce) of `zip` of each element and the matching one of `other`.
    #[track_caller]
    pub fn zip_reduce<B: ClType, A: ClType>(
        &self,
        other: &BufferSlice<B>,
        zip: impl FnOnce(Expr<T>, Expr<B>) -> Expr<A>,
        identity: A,
        combine: impl FnOnce(Expr<A>, Expr<A>) -> Expr<A>,
    ) -> Result<DeviceValue<A>> {
        let call = Call::new("zip_reduce", &self.queue)?;
        let source = Source::zipped(&call, (self.elements, other), zip)?;
        total(&call, &source, identity, &Operator::custom(identity, combine)?)
    }
}

fn extreme<T: Scalar>(call: &Call, x: &BufferSlice<T>, extreme: Extreme) -> Result<DeviceValue<T>> {
    let source = Source::plain(call.read(x)?)?;
    total(call, &source, extreme.identity(), &Operator::extreme(call, extreme)?)
}

fn total<A: ClType>(
    call: &Call,
    source: &Source<A>,
    identity: A,
    operator: &Operator<A>,
) -> Result<DeviceValue<A>> {
    let total = match source.len() {
        0 => call.queue.filled(1, identity)?,
        len => totals(call, source, operator, Axes { outer: 1, len, inner: 1 }, 1)?,
    };
    Ok(DeviceValue(Arc::new(total)))
}
