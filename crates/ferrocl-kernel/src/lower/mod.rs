//! Turns a kernel's syntax into IR, by running it on symbolic values.
//!
//! Calls are inlined, and references, slices, iterators and closures exist only here: what reaches
//! the IR is numbers and places. Safety is made in this module. Every index is checked, or in range
//! by construction; a place that a work-item shares is never writable but through atomics; and the
//! IR's validator then sees to types and barriers.

mod bits;
mod call;
mod control;
mod convert;
mod entry;
mod expression;
mod function;
mod index;
mod integers;
mod intrinsic;
mod iterator;
mod memory;
mod message;
mod numbers;
mod operator;
mod overwrite;
mod pattern;
mod sequence;
mod surplus;
mod value;

use std::collections::BTreeMap;
use std::rc::Rc;

use ferrocl_ir::{Builder, Check, Op, Position, Scalar, Text, Type, Value};

pub(crate) use self::entry::{Access, Geometry, Input, Lowered, Param, Role, lower};
pub(crate) use self::function::inline;
pub use self::intrinsic::Intrinsic;
use self::value::{Location, Val};
use crate::link::{Definition, Link};

/// Drivers take minutes to compile much more.
const MOST_VALUES: usize = 200_000;

/// Why an expression has no value.
enum Stop {
    /// Control has left it, by `break`, `continue`, `return` or a panic.
    Diverged,
    Refused(String),
}

type Flow<T = Val> = Result<T, Stop>;

struct Lowerer {
    code: Builder,
    item: entry::WorkItem,
    /// One for each call so far, and one for each closure, with what it has captured.
    frames: Vec<Frame>,
    frame: usize,
    calls: usize,
    position: Position,
    targets: Vec<control::Target>,
    later: Vec<memory::Later>,
}

#[derive(Clone)]
struct Frame {
    definition: Rc<Definition>,
    locals: BTreeMap<usize, Location>,
    /// The line that failures name, if it is the caller's.
    caller: Option<Position>,
}

impl Lowerer {
    fn new(code: Builder, item: entry::WorkItem, position: Position) -> Self {
        let (frames, targets, later) = Default::default();
        Self { code, item, frames, frame: 0, calls: 0, position, targets, later }
    }

    fn refuse<T>(&self, problem: impl std::fmt::Display) -> Flow<T> {
        Err(Stop::Refused(format!("{}: {problem}", self.position)))
    }

    /// For what rustc would have refused, had the syntax come from a Rust function, or for a use of
    /// traits that the macros cannot see.
    fn unsupported<T>(&self, what: impl std::fmt::Display) -> Flow<T> {
        self.refuse(format_args!("device code does not support {what}"))
    }

    fn with_link<T>(
        &mut self,
        link: usize,
        body: impl FnOnce(&mut Self, &Link) -> Flow<T>,
    ) -> Flow<T> {
        let definition = self.frames[self.frame].definition.clone();
        match definition.links.get(link) {
            Some(link) => body(self, link),
            None => self.unsupported("a missing link"),
        }
    }

    fn linked_type(&mut self, link: usize) -> Flow<Type> {
        self.with_link(link, |this, link| match link {
            Link::Type(ty) => Ok(*ty),
            _ => this.unsupported("this type"),
        })
    }

    fn ty(&self, value: Value) -> Type {
        self.code.function().type_of(value)
    }

    fn integer(&self, value: Value) -> Option<i128> {
        self.code.function().integer(value)
    }

    fn op<const N: usize>(&mut self, op: Op, operands: [Value; N]) -> Value {
        self.code.apply(op, &operands)
    }

    /// An operation whose second operand is a constant of the first one's type.
    fn op_with(&mut self, op: Op, value: Value, number: i128) -> Value {
        let number = self.like(value, number);
        self.op(op, [value, number])
    }

    /// An integer constant of the same type as `value`.
    fn like(&mut self, value: Value, number: i128) -> Value {
        self.code.constant(self.ty(value).lane().unwrap_or(Scalar::U64), number as u64)
    }

    fn size(&mut self, number: usize) -> Value {
        self.code.constant(Scalar::U64, number as u64)
    }

    fn truth(&mut self, truth: bool) -> Value {
        self.code.constant(Scalar::Bool, truth.into())
    }

    /// Fails the launch unless `condition` holds. `values` fill the `{}` of `message`.
    fn check(&mut self, condition: Value, message: &str, values: &[Value]) {
        self.code.check(Check {
            condition,
            message: Text::new(message, values),
            position: self.position,
        });
    }
}
