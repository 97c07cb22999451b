//! Recording what a closure does with its symbolic arguments.
//!
//! The record is per thread, and values only point into it, which lets them be `Copy`.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::{Error, Result};

use super::Expr;
use super::function::{Function, Op};
use crate::scalar::{Repr, Type};

#[derive(Clone, Copy)]
pub(super) enum Term {
    Constant(Type, u64),
    Recorded {
        tape: u64,
        node: usize,
    },
    /// Made outside any closure, or from a value of another one.
    Stray,
}

struct Tape {
    id: u64,
    function: Function,
}

thread_local! {
    static CURRENT: RefCell<Option<Tape>> = const { RefCell::new(None) };
}

impl Tape {
    fn node_of(&mut self, term: Term) -> Option<usize> {
        match term {
            Term::Constant(ty, bits) => Some(self.function.push_constant(ty, bits)),
            Term::Recorded { tape, node } if tape == self.id => Some(node),
            _ => None,
        }
    }
}

/// Adds the node that `make` describes to this thread's tape.
fn push(ty: Type, make: impl FnOnce(&mut Tape) -> Option<Op>) -> Term {
    let recorded = CURRENT.with_borrow_mut(|tape| {
        let tape = tape.as_mut()?;
        let op = make(tape)?;
        Some(Term::Recorded { tape: tape.id, node: tape.function.push(ty, op) })
    });
    recorded.unwrap_or(Term::Stray)
}

pub(super) fn record<const N: usize>(ty: Type, template: &'static str, terms: [Term; N]) -> Term {
    push(ty, |tape| {
        let mut operands = [0; 3];
        for (operand, term) in operands.iter_mut().zip(terms) {
            *operand = tape.node_of(term)?;
        }
        Some(Op::Apply(template, operands))
    })
}

/// The next parameter of the function being traced.
pub(crate) fn param<T: Repr>() -> Expr<T> {
    Expr::new(push(T::TYPE, |_| Some(Op::Param)))
}

/// Puts the enclosing tape back, after a panic too: a closure may itself call a primitive.
struct Enclosing(Option<Tape>);

impl Drop for Enclosing {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

/// The function that `body` computes from the [`param`]s that it takes.
pub(crate) fn trace<R: Repr>(body: impl FnOnce() -> Expr<R>) -> Result<Function> {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    let fresh = Tape { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), function: Function::default() };
    let _enclosing = Enclosing(CURRENT.replace(Some(fresh)));
    let result = body().term;
    let traced = CURRENT.take().and_then(|mut tape| {
        let node = tape.node_of(result)?;
        Some(tape.function.returning(node))
    });
    traced.ok_or_else(|| {
        Error::misuse(
            ErrorCode::InvalidValue,
            "the closure's result depends on an `Expr` that was computed outside it; \
             compute from the closure's own arguments and plain numbers",
        )
    })
}
