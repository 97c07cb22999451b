//! What a kernel reads: buffers, and the function that makes one value of their elements.

use std::marker::PhantomData;
use std::ops::Deref;
use std::rc::Rc;

use ferrocl_core::types::{ClType, TypeInfo};
use ferrocl_core::{Arg, BufferSlice, Result};

use super::{Call, same_length};
use crate::expr::{Expr, Function, param, trace};
use crate::scalar::Repr;

/// A range as kernels take it: its allocation and an offset, so that it may start anywhere.
#[derive(Clone)]
pub(crate) struct View<'a> {
    pub(super) allocation: Rc<dyn Arg + 'a>,
    pub(super) offset: u64,
    pub len: usize,
    pub element: &'static TypeInfo,
    /// Whether it starts where a vector of four elements could.
    pub holds_quads: bool,
}

impl<'a> View<'a> {
    pub(super) fn new<T: ClType, S: Deref<Target = BufferSlice<T>>>(
        slice: S,
        pass: impl FnOnce(S) -> Rc<dyn Arg + 'a>,
    ) -> Self {
        Self {
            offset: slice.offset() as u64,
            len: slice.len(),
            element: T::INFO,
            holds_quads: slice.alignment() >= 4 * size_of::<T>(),
            allocation: pass(slice),
        }
    }
}

/// `len` values of `A`, which kernels read with `load(index)`. Every input has that length.
pub(crate) struct Source<'a, A> {
    pub inputs: Vec<View<'a>>,
    pub(super) element: Function,
    len: usize,
    of: PhantomData<A>,
}

impl<'a, A: Repr> Source<'a, A> {
    /// `element` gets the index, and takes each input's element with [`param`], in order.
    pub fn new(inputs: Vec<View<'a>>, element: impl FnOnce(Expr<u64>) -> Expr<A>) -> Result<Self> {
        let len = inputs[0].len;
        for input in &inputs {
            same_length("buffers that are combined element by element", len, input.len)?;
        }
        Ok(Self { inputs, ..Self::generated(len, element)? })
    }

    pub fn generated(len: usize, element: impl FnOnce(Expr<u64>) -> Expr<A>) -> Result<Self> {
        Ok(Self { inputs: Vec::new(), element: trace(|| element(param()))?, len, of: PhantomData })
    }

    pub fn mapped<T: Repr + ClType>(
        call: &Call,
        slice: &'a BufferSlice<T>,
        map: impl FnOnce(Expr<T>) -> Expr<A>,
    ) -> Result<Self> {
        Self::new(vec![call.read(slice)?], |_| map(param()))
    }

    pub fn zipped<T: Repr + ClType, U: Repr + ClType>(
        call: &Call,
        (first, second): (&'a BufferSlice<T>, &'a BufferSlice<U>),
        zip: impl FnOnce(Expr<T>, Expr<U>) -> Expr<A>,
    ) -> Result<Self> {
        Self::new(vec![call.read(first)?, call.read(second)?], |_| zip(param(), param()))
    }

    /// The elements of a view of `A`s.
    pub fn plain(input: View<'a>) -> Result<Self>
    where
        A: ClType,
    {
        Self::new(vec![input], |_| param())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The memory behind each value.
    pub fn bytes_per_element(&self) -> usize {
        self.inputs.iter().map(|input| input.element.size).sum()
    }
}
