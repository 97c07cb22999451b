//! What expressions evaluate to, and where variables are.

use ferrocl_ir::{self as ir, Value, Variable};

use super::iterator::Iter;
use crate::syntax::{Node, Pattern};

pub(super) type Fields<T> = Vec<(&'static str, T)>;

/// The value of a Rust expression.
#[derive(Clone, PartialEq)]
pub(super) enum Val {
    /// What the IR has a type for.
    Data(Value),
    /// A tuple or struct, field by field.
    Record(Fields<Val>),
    Reference(Box<Location>),
    Range(Range),
    Iter(Box<Iter>),
    Closure(Closure),
    Image(Variable),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Range {
    pub start: Option<Value>,
    pub end: Option<Value>,
    pub is_inclusive: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Closure {
    pub params: &'static [Pattern],
    pub body: &'static Node,
    pub frame: usize,
}

/// What a Rust place expression stands for.
#[derive(Clone, PartialEq)]
pub(super) enum Location {
    Place(Place),
    Slice(Slice),
    Record(Fields<Location>),
    /// An immutable variable, or a temporary.
    Fixed(Val),
    /// A reference that can be reassigned. Its indices and length are kept in the variables.
    Reference(Val, Vec<Variable>),
    /// A variable whose type its first assignment will show.
    Later(usize),
}

/// Memory, and what a work-item may do with it.
#[derive(Clone, PartialEq)]
pub(super) struct Place {
    pub memory: ir::Place,
    pub permission: Permission,
    /// What it holds, if that never changes.
    pub known: Option<Value>,
    /// Where this does not hold, it ignores writes and must not be read.
    pub guard: Option<Value>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Permission {
    Read,
    Write,
    Atomic,
}

/// `len` elements of a buffer, array or vector, from `start`. All of them exist.
#[derive(Clone, PartialEq)]
pub(super) struct Slice {
    pub whole: Place,
    pub start: Value,
    pub len: Value,
}

impl Place {
    pub fn new(memory: impl Into<ir::Place>, permission: Permission) -> Self {
        Self { memory: memory.into(), permission, known: None, guard: None }
    }

    pub fn read_only(self) -> Self {
        match self.permission {
            Permission::Write => Self { permission: Permission::Read, ..self },
            _ => self,
        }
    }

    fn for_each_value(&mut self, visit: &mut dyn FnMut(&mut Value)) {
        let indices = self.memory.path.iter_mut().filter_map(|step| match step {
            ir::Step::Index(index) => Some(index),
            ir::Step::Part(_) => None,
        });
        indices.chain(&mut self.known).chain(&mut self.guard).for_each(visit);
    }
}

impl Val {
    pub const UNIT: Self = Self::Record(Vec::new());

    pub fn pair(first: impl Into<Self>, second: impl Into<Self>) -> Self {
        Self::Record(vec![("0", first.into()), ("1", second.into())])
    }

    /// Visits the IR values in data, records and references.
    pub fn for_each_value(&mut self, visit: &mut dyn FnMut(&mut Value)) {
        match self {
            Self::Data(value) => visit(value),
            Self::Record(fields) => {
                fields.iter_mut().for_each(|field| field.1.for_each_value(visit))
            }
            Self::Reference(location) => location.for_each_value(visit),
            Self::Range(range) => range.start.iter_mut().chain(&mut range.end).for_each(visit),
            Self::Iter(_) | Self::Closure(_) | Self::Image(_) => {}
        }
    }

    /// The variables that its references lead into.
    pub fn referents(&self) -> Vec<Variable> {
        match self {
            Self::Record(fields) => fields.iter().flat_map(|field| field.1.referents()).collect(),
            Self::Reference(location) => location.variables(),
            _ => Vec::new(),
        }
    }
}

impl From<Value> for Val {
    fn from(value: Value) -> Self {
        Self::Data(value)
    }
}

impl Location {
    pub fn borrowed(self) -> Val {
        Val::Reference(Box::new(self))
    }

    /// The same, but a write is refused. None for a variable that holds references.
    pub fn read_only(self) -> Option<Self> {
        Some(match self {
            Self::Place(place) => Self::Place(place.read_only()),
            Self::Slice(slice) => Self::Slice(Slice { whole: slice.whole.read_only(), ..slice }),
            Self::Record(fields) => {
                let fields = fields.into_iter().map(|(name, it)| Some((name, it.read_only()?)));
                Self::Record(fields.collect::<Option<_>>()?)
            }
            Self::Fixed(_) => self,
            Self::Reference(..) | Self::Later(_) => return None,
        })
    }

    fn variables(&self) -> Vec<Variable> {
        match self {
            Self::Place(place) | Self::Slice(Slice { whole: place, .. }) => {
                vec![place.memory.variable]
            }
            Self::Record(fields) => fields.iter().flat_map(|field| field.1.variables()).collect(),
            Self::Fixed(val) => val.referents(),
            Self::Reference(val, own) => [&val.referents()[..], own].concat(),
            Self::Later(_) => Vec::new(),
        }
    }

    fn for_each_value(&mut self, visit: &mut dyn FnMut(&mut Value)) {
        match self {
            Self::Place(place) => place.for_each_value(visit),
            Self::Slice(Slice { whole, start, len }) => {
                whole.for_each_value(visit);
                [start, len].into_iter().for_each(visit);
            }
            Self::Record(fields) => {
                fields.iter_mut().for_each(|field| field.1.for_each_value(visit))
            }
            Self::Fixed(val) => val.for_each_value(visit),
            Self::Reference(..) | Self::Later(_) => {}
        }
    }
}
