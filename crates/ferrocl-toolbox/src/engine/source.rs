//! What a kernel reads: buffers, and the function that makes one value of their elements.

use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::rc::Rc;

use ferrocl_core::types::{ClType, TypeInfo};
use ferrocl_core::{Arg, BufferSlice, Result};

use super::{Call, same_length};
use crate::expr::{Expr, Function, param, trace, trace_once};

/// A range as kernels take it: its allocation and an offset, so that it may start anywhere.
#[derive(Clone)]
pub(crate) struct View<'a> {
    pub(super) allocation: Rc<dyn Arg + 'a>,
    pub(super) offset: u64,
    pub len: usize,
    pub element: &'static TypeInfo,
    /// Whether its elements are scalars, and it starts where a vector of four could.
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
            holds_quads: is_scalar(T::INFO) && slice.alignment() >= 4 * size_of::<T>(),
            allocation: pass(slice),
        }
    }

    /// Some of its elements.
    pub fn range(&self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.len);
        Self {
            offset: self.offset + range.start as u64,
            len: range.len(),
            holds_quads: self.holds_quads && range.start.is_multiple_of(4),
            ..self.clone()
        }
    }
}

fn is_scalar(info: &TypeInfo) -> bool {
    !info.is_struct() && !info.name.ends_with(char::is_numeric)
}

/// `len` values of `A`, which kernels read with `load(index)`. Every input has that length.
pub(crate) struct Source<'a, A> {
    pub inputs: Vec<View<'a>>,
    pub(super) element: Function,
    len: usize,
    of: PhantomData<A>,
}

impl<'a, A: ClType> Source<'a, A> {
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

    pub fn mapped<T: ClType>(
        call: &Call,
        slice: &'a BufferSlice<T>,
        map: impl FnOnce(Expr<T>) -> Expr<A>,
    ) -> Result<Self> {
        Self::new(vec![call.read(slice)?], |_| map(param()))
    }

    pub fn zipped<T: ClType, U: ClType>(
        call: &Call,
        (first, second): (&'a BufferSlice<T>, &'a BufferSlice<U>),
        zip: impl FnOnce(Expr<T>, Expr<U>) -> Expr<A>,
    ) -> Result<Self> {
        Self::new(vec![call.read(first)?, call.read(second)?], |_| zip(param(), param()))
    }

    /// The elements of a view of `A`s.
    pub fn plain(input: View<'a>) -> Result<Self> {
        let element = trace_once(|| (param::<u64>(), param::<A>()).1)?;
        Ok(Self { len: input.len, inputs: vec![input], element, of: PhantomData })
    }

    /// The values of some of the elements. The index that makes them starts at 0 again.
    pub fn range(&self, range: Range<usize>) -> Self {
        let inputs = self.inputs.iter().map(|input| input.range(range.clone())).collect();
        Self { inputs, element: self.element.clone(), len: range.len(), of: PhantomData }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The memory behind each value.
    pub fn bytes_per_element(&self) -> usize {
        self.inputs.iter().map(|input| input.element.size).sum()
    }
}
