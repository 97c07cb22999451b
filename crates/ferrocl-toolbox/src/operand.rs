//! What primitives apply to: elements, and the queue that the work goes to.

use std::ops::{Deref, DerefMut};

use ferrocl_core::types::ClType;
use ferrocl_core::{BufferSlice, Queue};

mod sealed {
    pub trait Sealed {
        /// Whether the caller chose the queue, and not the scope.
        const NAMES_QUEUE: bool;
    }
}

/// A buffer or range that primitives read: a [`BufferSlice`], or one [`On`] a queue.
pub trait Operand: sealed::Sealed {
    /// The type of its elements.
    type Element: ClType;

    /// The queue that work goes to, and the elements.
    fn parts(&self) -> (Queue, &BufferSlice<Self::Element>);
}

/// An [`Operand`] that primitives may also write.
pub trait OperandMut: Operand {
    /// The queue that work goes to, and the elements.
    fn parts_mut(&mut self) -> (Queue, &mut BufferSlice<Self::Element>);
}

impl<T: ClType> sealed::Sealed for BufferSlice<T> {
    const NAMES_QUEUE: bool = false;
}

impl<T: ClType> Operand for BufferSlice<T> {
    type Element = T;

    fn parts(&self) -> (Queue, &Self) {
        (self.queue(), self)
    }
}

impl<T: ClType> OperandMut for BufferSlice<T> {
    fn parts_mut(&mut self) -> (Queue, &mut Self) {
        (self.queue(), self)
    }
}

/// Elements together with the queue that primitives on them use. See [`OnQueue`].
#[derive(Debug)]
pub struct On<'q, S> {
    slice: S,
    queue: &'q Queue,
}

impl<S> sealed::Sealed for On<'_, S> {
    const NAMES_QUEUE: bool = true;
}

impl<T: ClType, S: Deref<Target = BufferSlice<T>>> Operand for On<'_, S> {
    type Element = T;

    fn parts(&self) -> (Queue, &BufferSlice<T>) {
        (self.queue.clone(), &self.slice)
    }
}

impl<T: ClType, S: DerefMut<Target = BufferSlice<T>>> OperandMut for On<'_, S> {
    fn parts_mut(&mut self) -> (Queue, &mut BufferSlice<T>) {
        (self.queue.clone(), &mut self.slice)
    }
}

/// The explicit form of every primitive, which names its queue and needs no scope.
///
/// ```
/// # use ferrocl_core::{Queue, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # let queue = with_default(Queue::current)?;
/// let mut x = queue.upload(&[3.0f32, 1.0, 2.0])?;
/// x.on_mut(&queue).map_in_place(|v| v * 2.0 + 1.0)?;
/// assert_eq!(x.on(&queue).sum()?, 15.0);
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
pub trait OnQueue {
    /// These elements, for primitives that read them on `queue`.
    fn on<'q>(&self, queue: &'q Queue) -> On<'q, &Self> {
        On { slice: self, queue }
    }

    /// These elements, for primitives that also write them on `queue`.
    fn on_mut<'q>(&mut self, queue: &'q Queue) -> On<'q, &mut Self> {
        On { slice: self, queue }
    }
}

impl<T: ClType> OnQueue for BufferSlice<T> {}
