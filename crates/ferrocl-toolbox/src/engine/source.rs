//! What a kernel reads: buffers, and the function that makes one value of their elements.

use std::marker::PhantomData;
use std::ops::Deref;

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::types::{ClType, TypeInfo};
use ferrocl_core::{Arg, BufferSlice, Error, FromStart, Result};

use crate::expr::{Expr, Function, param, trace};
use crate::scalar::Repr;

/// A range as kernels take it: its allocation and an offset, so that it may start anywhere.
pub(crate) struct View<'a> {
    pub allocation: Box<dyn Arg + 'a>,
    pub offset: u64,
    pub len: usize,
    pub element: &'static TypeInfo,
    /// Whether it starts where a vector of four elements could.
    pub holds_quads: bool,
}

impl<'a> View<'a> {
    pub fn of<T: ClType>(slice: &'a BufferSlice<T>) -> Self {
        Self::new(slice, |slice| Box::new(FromStart(slice)))
    }

    /// A view that kernels may write through, and read through in the same launch.
    pub fn of_mut<T: ClType>(slice: &'a mut BufferSlice<T>) -> Self {
        Self::new(slice, |slice| Box::new(FromStart(slice)))
    }

    fn new<T: ClType, S: Deref<Target = BufferSlice<T>>>(
        slice: S,
        pass: impl FnOnce(S) -> Box<dyn Arg + 'a>,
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
    pub inputs: Vec<&'a View<'a>>,
    pub(super) element: Function,
    len: usize,
    of: PhantomData<A>,
}

impl<'a, A: Repr> Source<'a, A> {
    /// `element` gets the index, and takes each input's element with [`param`], in order.
    pub fn new(
        inputs: &[&'a View<'a>],
        element: impl FnOnce(Expr<u64>) -> Expr<A>,
    ) -> Result<Self> {
        let len = inputs[0].len;
        for input in inputs {
            same_length("buffers that are combined element by element", len, input.len)?;
        }
        Ok(Self { inputs: inputs.to_vec(), ..Self::generated(len, element)? })
    }

    pub fn generated(len: usize, element: impl FnOnce(Expr<u64>) -> Expr<A>) -> Result<Self> {
        Ok(Self { inputs: Vec::new(), element: trace(|| element(param()))?, len, of: PhantomData })
    }

    pub fn mapped<T: Repr>(
        input: &'a View<'a>,
        map: impl FnOnce(Expr<T>) -> Expr<A>,
    ) -> Result<Self> {
        Self::new(&[input], |_| map(param()))
    }

    pub fn plain(input: &'a View<'a>) -> Result<Self> {
        Self::mapped(input, |value| value)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The memory behind each value.
    pub fn bytes_per_element(&self) -> usize {
        self.inputs.iter().map(|input| input.element.size).sum()
    }
}

pub(crate) fn same_length(what: &str, first: usize, second: usize) -> Result<()> {
    if first == second {
        return Ok(());
    }
    let message = format!("{what} must be of one length, but have {first} and {second} elements");
    Err(Error::misuse(ErrorCode::InvalidValue, message))
}
