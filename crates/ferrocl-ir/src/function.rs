//! A function, and the tables of its values and variables.

use crate::statement::walk;
use crate::{AtomicOp, Block, Check, Op, Place, Sampling, Scalar, Statement, Step, Type};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) usize);
    )*};
}

ids! {
    /// A result that never changes.
    Value
    /// Memory: a private or local variable, a table, a buffer or an image.
    Variable
    /// Names a loop or a scope.
    Label
}

/// Where a value comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Definition {
    /// The caller.
    Param,
    /// The bits of a scalar, or 0 for any type's zero. It is visible everywhere.
    Constant(u64),
    /// A [`Statement::For`].
    Counter,
    /// An operation on other values.
    Apply(Op, Vec<Value>),
    /// Memory.
    Load(Place),
    /// An atomic operation on global or local memory.
    Atomic(AtomicOp, Place, Vec<Value>),
    /// An image, at some coordinates.
    Sample(Variable, Sampling, Value),
}

impl Definition {
    /// The values that it reads.
    pub(crate) fn operands(&self) -> Vec<Value> {
        match self {
            Self::Param | Self::Constant(_) | Self::Counter => Vec::new(),
            Self::Apply(_, operands) => operands.clone(),
            Self::Load(place) => place.indices().collect(),
            Self::Atomic(_, place, operands) => place.indices().chain(operands.clone()).collect(),
            Self::Sample(_, _, coordinates) => vec![*coordinates],
        }
    }

    /// The memory that it reads.
    pub(crate) fn variable(&self) -> Option<Variable> {
        match self {
            Self::Load(place) | Self::Atomic(_, place, _) => Some(place.variable),
            Self::Sample(image, ..) => Some(*image),
            _ => None,
        }
    }
}

/// What a [`Variable`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Storage {
    /// What it holds: for a buffer each element, and for an image a vector of four channels.
    pub ty: Type,
    /// Where it is.
    pub space: Space,
}

/// An address space.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// One work-item's.
    Private,
    /// One group's. It starts with any contents.
    Local,
    /// A table, with the bits of each of its scalars.
    Constant(Vec<u64>),
    /// A buffer parameter. What is written through it is reached through no other.
    Global {
        /// Whether the function may write to it.
        writable: bool,
        /// The index of its first element in the memory that is passed, if that is not 0.
        offset: Option<Value>,
    },
    /// An image parameter with 2 or 3 dimensions, to read.
    Image(u8),
}

/// One parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Param {
    /// Passed by value.
    Value(Value),
    /// A buffer or an image.
    Memory(Variable),
}

/// A kernel or a helper function. Equal functions give equal code, so it can be a cache's key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Function {
    pub(crate) params: Vec<Param>,
    pub(crate) results: Vec<Value>,
    pub(crate) body: Block,
    pub(crate) values: Vec<(Type, Definition)>,
    pub(crate) variables: Vec<Storage>,
    pub(crate) checks: Vec<Check>,
    /// Which integers are known to be exact results that fit an `int`.
    pub(crate) small: Vec<bool>,
}

impl Function {
    /// The parameters, in order.
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    /// The statements.
    pub fn body(&self) -> &Block {
        &self.body
    }

    /// What [`Statement::Check`] counts in.
    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// A value's type.
    pub fn type_of(&self, value: Value) -> Type {
        self.values[value.0].0
    }

    /// The type that the C keeps a value in, and takes it in if it is a parameter.
    pub fn kept_as(&self, value: Value) -> Type {
        if self.is_narrowed(value) { Scalar::I32.into() } else { self.type_of(value) }
    }

    /// Whether a wider or unsigned integer is kept in an `int`. Compilers know that an `int` does
    /// not wrap, and so make better addresses and vectors of it.
    pub(crate) fn is_narrowed(&self, value: Value) -> bool {
        self.small.get(value.0) == Some(&true)
            && matches!(self.whole_number(value), Some(Scalar::U32 | Scalar::U64 | Scalar::I64))
    }

    /// Where a value comes from.
    pub fn definition(&self, value: Value) -> &Definition {
        &self.values[value.0].1
    }

    /// What a variable is.
    pub fn storage(&self, variable: Variable) -> &Storage {
        &self.variables[variable.0]
    }

    /// The number that an integer or truth value is, if it is a constant.
    pub fn integer(&self, value: Value) -> Option<i128> {
        match self.values[value.0] {
            (Type::Scalar(ty), Definition::Constant(bits)) if !ty.is_float() => {
                Some(ty.integer(bits))
            }
            _ => None,
        }
    }

    /// What a place holds, or None if its path leads nowhere.
    pub fn type_at(&self, place: &Place) -> Option<Type> {
        let Storage { ty, space } = self.storage(place.variable);
        let path = match (space, &place.path[..]) {
            (Space::Global { .. }, [Step::Index(_), path @ ..]) => path,
            (Space::Global { .. } | Space::Image(_), _) => return None,
            (_, path) => path,
        };
        path.iter().try_fold(*ty, |ty, step| match (ty, step) {
            (_, Step::Part(index)) => Some(ty.part(*index)?.0),
            (Type::Struct(_), Step::Index(_)) => None,
            (_, Step::Index(_)) => Some(ty.part(0)?.0),
        })
    }

    /// Whether the work-items of a group wait for one another.
    pub fn has_barriers(&self) -> bool {
        self.body.iter().any(|statement| statement.barrier().is_some())
    }

    /// The bytes of local memory that a group needs.
    pub fn local_bytes(&self) -> usize {
        let locals = self.variables.iter().filter(|storage| storage.space == Space::Local);
        locals.fold(0, |sum, it| sum.saturating_add(it.ty.size()).saturating_add(it.ty.align()))
    }

    /// The most bytes that a work-item's arrays and structs can take, if every copy is made.
    pub fn private_bytes(&self) -> usize {
        let mut sum = 0usize;
        walk(&self.body, &mut |statement| {
            if let Statement::Define(value) | Statement::Declare(_, value) = statement
                && self.type_of(*value).lane().is_none()
            {
                sum = sum.saturating_add(self.type_of(*value).size());
            }
        });
        sum
    }

    /// The values that a statement itself reads.
    pub(crate) fn operands(&self, statement: &Statement) -> Vec<Value> {
        match statement {
            Statement::Define(value) => self.definition(*value).operands(),
            Statement::Declare(_, value)
            | Statement::Assume(value)
            | Statement::If { condition: value, .. } => vec![*value],
            Statement::Store(place, value) => place.indices().chain([*value]).collect(),
            Statement::Check(check) => {
                let Check { condition, message, .. } = &self.checks[*check];
                message.values().take(Check::REPORTED).chain([*condition]).collect()
            }
            Statement::For { start, end, .. } => vec![*start, *end],
            Statement::Print(text) => text.values().collect(),
            _ => Vec::new(),
        }
    }

    /// The value's type, if it is an integer or a truth value.
    pub(crate) fn whole_number(&self, value: Value) -> Option<Scalar> {
        self.type_of(value).scalar().filter(|scalar| !scalar.is_float())
    }

    pub(crate) fn add_value(&mut self, ty: Type, definition: Definition) -> Value {
        self.values.push((ty, definition));
        Value(self.values.len() - 1)
    }

    /// An operation on the wrong types gets its first operand's, for `validate` to refuse.
    pub(crate) fn add_operation(&mut self, op: Op, operands: &[Value]) -> Value {
        let types: Vec<_> = operands.iter().map(|&operand| self.type_of(operand)).collect();
        let ty = op.result_type(&types).or(types.first().copied()).unwrap_or(Type::BOOL);
        self.add_value(ty, Definition::Apply(op, operands.to_vec()))
    }
}
