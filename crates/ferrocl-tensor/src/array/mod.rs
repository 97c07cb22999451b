//! Tensors without their element type and their carried errors: the logic behind `Tensor`'s methods.

mod arithmetic;
mod indexing;
mod product;
mod reductions;
mod views;
mod writes;

use std::ops::Deref;
use std::sync::Arc;

use bytemuck::Pod;
use ferrocl_core::{Buffer, ClType, Queue, Result, SliceRef};
use ferrocl_ir::Scalar;

pub(crate) use self::views::Pick;
use crate::element::pattern_of;
use crate::graph::{Kind, Node, Operands};
use crate::schedule;
use crate::shape::checked_len;

#[derive(Clone)]
pub struct Array(pub(crate) Arc<Node>);

impl Array {
    /// `buffer` has the shape's elements, and no one else can write to it.
    pub(crate) fn stored<S: ClType + Pod>(
        ty: Scalar,
        shape: &[usize],
        buffer: Buffer<S>,
    ) -> Result<Self> {
        let node = Node::new(ty, shape, &buffer.queue());
        let bytes = buffer.into_cast::<u8>()?;
        // Kernels stay inside the shape, and so inside the buffer.
        assert_eq!(bytes.len(), node.bytes());
        node.store(Arc::new(bytes));
        Ok(Self(Arc::new(node)))
    }

    pub(crate) fn generated(
        ty: Scalar,
        shape: &[usize],
        kind: Kind,
        queue: &Queue,
    ) -> Result<Self> {
        checked_len(shape)?;
        Ok(Self(Arc::new(Node::new(ty, shape, queue).with_operation(kind, Operands::new()))))
    }

    /// `operands` has at least one.
    pub(crate) fn lazy(
        ty: Scalar,
        shape: &[usize],
        kind: Kind,
        operands: Operands,
    ) -> Result<Self> {
        let first = &operands[0];
        operands[1..].iter().try_for_each(|other| first.check_context(other))?;
        if checked_len(shape)? == 0 {
            return Self::generated(ty, shape, Kind::Constant(0), first.home());
        }
        let node = Arc::new(Node::new(ty, shape, first.home()).with_operation(kind, operands));
        schedule::limit_growth(&node)?;
        Ok(Self(node))
    }

    /// A constant array in this one's context.
    pub(crate) fn filled(&self, ty: Scalar, shape: &[usize], number: f64) -> Result<Self> {
        Self::generated(ty, shape, Kind::Constant(pattern_of(ty, number)), self.home())
    }

    /// A constant of this one's type and shape.
    pub(crate) fn like(&self, number: f64) -> Result<Self> {
        self.filled(self.ty, &self.shape, number)
    }

    /// An `i64` constant, which need not fit an `f64`.
    pub(crate) fn integer(&self, number: usize) -> Result<Self> {
        Self::generated(Scalar::I64, &[], Kind::Constant(number as u64), self.home())
    }

    /// Each element's position in `shape`, in this one's context.
    pub(crate) fn positions(&self, shape: &[usize]) -> Result<Self> {
        Self::generated(Scalar::I64, shape, Kind::Index, self.home())
    }

    pub(crate) fn rank(&self) -> usize {
        self.shape.len()
    }

    /// The elements in row-major order, which it computes if need be.
    pub(crate) fn elements<S: ClType>(&self) -> Result<SliceRef<'_, S>> {
        schedule::store(&self.0)?.cast()
    }

    /// The elements in a buffer of their own, which is a copy only if the memory is shared.
    pub(crate) fn into_buffer<S: ClType>(self) -> Result<Buffer<S>> {
        let (queue, memory) = (self.queue(), schedule::store(&self.0)?.clone());
        drop(self);
        let bytes = Arc::try_unwrap(memory).or_else(|shared| queue.duplicate(&shared))?;
        Ok(bytes.into_cast()?)
    }
}

#[doc(hidden)]
impl Deref for Array {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}
