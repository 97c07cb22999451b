//! Recording what a closure does with its symbolic arguments.
//!
//! The record is per thread, and values only point into it, which lets them be `Copy`. It is made
//! at every call of a primitive, so it is a flat list, which becomes a function only to be compiled.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::types::{ClType, TypeInfo};
use ferrocl_core::{Error, Result};
use ferrocl_ir::{Op, Scalar};

use super::{Expr, Function};

/// Drivers take minutes to compile much more.
const MOST_NODES: usize = 10_000;
/// So many constants have an argument each, so that a usual closure is one program whether or not
/// two of its numbers happen to be equal. Later ones share arguments.
const UNSHARED_CONSTANTS: usize = 32;

#[derive(Clone, Copy)]
pub(super) enum Term {
    Constant(Scalar, u64),
    Recorded {
        tape: u64,
        node: u32,
    },
    /// Made outside any closure, or from a value of another one.
    Stray,
}

/// One value. The `u32`s are earlier nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Node {
    Param(&'static TypeInfo),
    /// One of the function's constants.
    Constant(Scalar, usize),
    Literal(Scalar, u64),
    Zero(&'static TypeInfo),
    /// With so many operands.
    Apply(Op, u8, [u32; 3]),
    Equal(u32, u32),
    Part {
        whole: u32,
        offset: usize,
        ty: &'static TypeInfo,
    },
    WithPart {
        whole: u32,
        offset: usize,
        part: u32,
    },
}

struct Tape {
    id: u64,
    function: Function,
    /// The place of each shared constant.
    shared: Option<HashMap<u64, usize>>,
}

thread_local! {
    static CURRENT: RefCell<Option<Tape>> = const { RefCell::new(None) };
}

impl Tape {
    fn push(&mut self, node: Node) -> Option<u32> {
        let nodes = &mut self.function.code.nodes;
        (nodes.len() < MOST_NODES).then(|| {
            nodes.push(node);
            nodes.len() as u32 - 1
        })
    }

    fn node_of(&mut self, term: Term) -> Option<u32> {
        match term {
            Term::Constant(ty, bits) => {
                let constants = &mut self.function.constants;
                let mut place = constants.len();
                if place >= UNSHARED_CONSTANTS {
                    place = *self.shared.get_or_insert_default().entry(bits).or_insert(place);
                }
                if place == constants.len() {
                    constants.push(bits);
                }
                self.push(Node::Constant(ty, place))
            }
            Term::Recorded { tape, node } if tape == self.id => Some(node),
            _ => None,
        }
    }
}

/// Adds a node to this thread's tape. `make` gets the nodes of `terms`.
pub(super) fn record<const N: usize>(
    terms: [Term; N],
    make: impl FnOnce([u32; N]) -> Node,
) -> Term {
    let recorded = CURRENT.with_borrow_mut(|tape| {
        let tape = tape.as_mut()?;
        let mut nodes = [0; N];
        for (node, term) in nodes.iter_mut().zip(terms) {
            *node = tape.node_of(term)?;
        }
        Some(Term::Recorded { tape: tape.id, node: tape.push(make(nodes))? })
    });
    recorded.unwrap_or(Term::Stray)
}

/// The next parameter of the function being traced.
pub fn param<T: ClType>() -> Expr<T> {
    Expr::of(record([], |[]| Node::Param(T::INFO)))
}

/// Puts the enclosing tape back, after a panic too: a closure may itself call a primitive.
struct Enclosing(Option<Tape>);

impl Drop for Enclosing {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

/// The function that `body` computes from the [`param`]s that it takes.
pub fn trace<R>(body: impl FnOnce() -> Expr<R>) -> Result<Function> {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
    let _enclosing =
        Enclosing(CURRENT.replace(Some(Tape { id, function: Function::default(), shared: None })));
    let result = body().term;
    let mut tape = CURRENT.take().expect("an inner trace puts this tape back");
    let problem = match tape.node_of(result) {
        _ if tape.function.code.nodes.len() >= MOST_NODES => format!(
            "the closure has over {MOST_NODES} operations, which would take too long to compile: a \
             loop in a closure is unrolled; write it as a loop in a #[kernel] function"
        ),
        None => "the closure's result depends on an `Expr` that was computed outside it; \
                 compute from the closure's own arguments and plain numbers"
            .into(),
        Some(node) => {
            tape.function.code.result = node;
            tape.function.code.constants = tape.function.constants.len();
            return Ok(tape.function);
        }
    };
    Err(Error::misuse(ErrorCode::InvalidValue, problem))
}
