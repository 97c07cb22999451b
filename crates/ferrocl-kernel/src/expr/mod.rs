//! Symbolic values, whose operations are recorded and become OpenCL C.

mod convert;
mod device_function;
mod function;
mod math;
mod ops;
mod parts;
mod pieces;
mod tape;
mod unit;

use std::fmt;
use std::marker::PhantomData;

use ferrocl_ir::Op;

pub use self::device_function::DeviceFunction;
pub use self::function::{Code, Function};
use self::tape::{Node, Term};
pub use self::tape::{param, trace};
pub use self::unit::Unit;
pub use crate::launch::report::assertions_of;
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
/// # use ferrocl::prelude::*;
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
/// Vectors compute lane by lane. A struct is read with [`field`](Expr::field), and made with
/// [`zeroed`](Expr::zeroed) or [`constant`](Expr::constant), and [`with`](Expr::with).
///
/// A value is of use only in the closure that made it. Anywhere else, the primitive that meets it
/// returns an error.
#[derive(Clone, Copy)]
#[must_use]
pub struct Expr<T> {
    term: Term,
    of: PhantomData<T>,
}

impl<T> Expr<T> {
    fn of(term: Term) -> Self {
        Self { term, of: PhantomData }
    }

    fn apply<const N: usize>(op: Op, operands: [Term; N]) -> Self {
        let padded = |nodes: [u32; N]| std::array::from_fn(|k| nodes.get(k).copied().unwrap_or(0));
        Self::of(tape::record(operands, |nodes| Node::Apply(op, N as u8, padded(nodes))))
    }

    fn unary<R>(self, op: Op) -> Expr<R> {
        Expr::apply(op, [self.term])
    }

    fn binary<R>(self, op: Op, other: impl Into<Self>) -> Expr<R> {
        Expr::apply(op, [self.term, other.into().term])
    }

    pub(crate) fn of_bits(bits: u64) -> Self
    where
        T: Repr,
    {
        Self::of(Term::Constant(T::TYPE.lane, bits))
    }
}

impl Expr<bool> {
    /// `if_true` where this holds, else `if_false`.
    pub fn select<T>(self, if_true: impl Into<Expr<T>>, if_false: impl Into<Expr<T>>) -> Expr<T> {
        Expr::apply(Op::Select, [self.term, if_true.into().term, if_false.into().term])
    }
}

impl<T: Value> From<T> for Expr<T> {
    fn from(value: T) -> Self {
        value.to_expr()
    }
}

impl<T> fmt::Debug for Expr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Expr<{}>", std::any::type_name::<T>())
    }
}
