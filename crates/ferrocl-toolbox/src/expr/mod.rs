//! Symbolic values, whose operations are recorded and become OpenCL C.

mod convert;
mod function;
mod math;
mod ops;
mod tape;

use std::fmt;
use std::marker::PhantomData;

pub(crate) use self::function::{Code, Function};
use self::tape::Term;
pub(crate) use self::tape::{param, trace};
use crate::scalar::{Repr, Value};

/// A value on the device, as the closure given to a primitive sees it.
///
/// The closure runs once, on the host, and what it does with its arguments becomes one kernel.
/// Operators work as on numbers. Comparisons are methods that give an `Expr<bool>`, which combines
/// with `&`, `|` and `!`, and branches with [`select`](Expr::select). A plain number serves wherever
/// an `Expr` is wanted; it travels as a kernel argument, so another value compiles nothing.
///
/// Integer arithmetic wraps, shifts count modulo the width, `x / 0` is 0 and `x % 0` is `x`. A
/// multiplication and an addition are fused only by [`mul_add`](Expr::mul_add).
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// fn collatz(n: Expr<u32>) -> Expr<u32> {
///     (n % 2).eq(0).select(n / 2, 3 * n + 1)
/// }
///
/// # with_default(|| {
/// let n = Buffer::from_slice(&[6u32, 7])?;
/// assert_eq!(n.map(|n| collatz(collatz(n)))?.to_vec()?, [10, 11]);
/// # Ok(()) }).unwrap();
/// ```
///
/// A value is of use only in the closure that made it. Anywhere else, the primitive that meets it
/// returns an error.
#[derive(Clone, Copy)]
#[must_use]
pub struct Expr<T> {
    term: Term,
    of: PhantomData<T>,
}

impl<T: Repr> Expr<T> {
    fn new(term: Term) -> Self {
        Self { term, of: PhantomData }
    }

    /// Records an operation; see [`function::Op::Apply`] for the template.
    fn apply<const N: usize>(template: &'static str, operands: [Term; N]) -> Self {
        Self::new(tape::record(T::TYPE, template, operands))
    }

    fn unary<R: Repr>(self, template: &'static str) -> Expr<R> {
        Expr::apply(template, [self.term])
    }

    fn binary<R: Repr>(self, template: &'static str, other: impl Into<Self>) -> Expr<R> {
        Expr::apply(template, [self.term, other.into().term])
    }
}

impl Expr<bool> {
    /// `if_true` where this holds, else `if_false`.
    pub fn select<T: Value>(
        self,
        if_true: impl Into<Expr<T>>,
        if_false: impl Into<Expr<T>>,
    ) -> Expr<T> {
        self.choose(if_true.into(), if_false.into())
    }

    pub(crate) fn choose<T: Repr>(self, if_true: Expr<T>, if_false: Expr<T>) -> Expr<T> {
        Expr::apply("$0 ? $1 : $2", [self.term, if_true.term, if_false.term])
    }
}

impl<T: Value> From<T> for Expr<T> {
    fn from(value: T) -> Self {
        Self::new(Term::Constant(T::TYPE, value.constant_bits()))
    }
}

impl<T> fmt::Debug for Expr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Expr<{}>", std::any::type_name::<T>())
    }
}
