//! Statements, and the places that they read and write.

use std::fmt;

use crate::{Label, Value, Variable};

/// Statements in order. The values and variables that it defines are visible until its end.
pub type Block = Vec<Statement>;

/// One step of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Statement {
    /// Computes a value, as its [`Definition`](crate::Definition) says.
    Define(Value),
    /// Starts the life of a private variable, with its first value.
    Declare(Variable, Value),
    Store(Place, Value),
    /// Stops the work-item and fails the launch, unless this one of the function's checks holds.
    Check(usize),
    /// Tells the analyses of a condition that always holds here. No code is emitted.
    Assume(Value),
    If {
        condition: Value,
        then: Block,
        otherwise: Block,
    },
    /// Repeats until it is left.
    Loop {
        label: Label,
        body: Block,
    },
    /// Counts from `start` up to, but not including, `end`.
    For {
        label: Label,
        counter: Value,
        start: Value,
        end: Value,
        body: Block,
    },
    /// A block that [`Break`](Self::Break) can leave.
    Scope {
        label: Label,
        body: Block,
    },
    Break(Label),
    Continue(Label),
    /// Ends a kernel's work-item.
    Return,
    Barrier(Barrier, Position),
    Print(Text),
}

impl Statement {
    /// The blocks directly inside it.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let blocks = match self {
            Self::If { then, otherwise, .. } => [Some(then), Some(otherwise)],
            Self::Loop { body, .. } | Self::For { body, .. } | Self::Scope { body, .. } => {
                [Some(body), None]
            }
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }

    pub(crate) fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let blocks = match self {
            Self::If { then, otherwise, .. } => [Some(then), Some(otherwise)],
            Self::Loop { body, .. } | Self::For { body, .. } | Self::Scope { body, .. } => {
                [Some(body), None]
            }
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }

    /// Whether `test` holds for it or for any statement inside it.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.blocks().flatten().any(|inner| inner.any(test))
    }

    pub(crate) fn is_loop(&self) -> bool {
        matches!(self, Self::Loop { .. } | Self::For { .. })
    }

    pub(crate) fn is_check(&self) -> bool {
        matches!(self, Self::Check(_))
    }

    pub(crate) fn is_exit(&self) -> bool {
        matches!(self, Self::Break(_) | Self::Continue(_) | Self::Return)
    }

    /// Where the first barrier in it is.
    pub(crate) fn barrier(&self) -> Option<Position> {
        match self {
            Self::Barrier(_, position) => Some(*position),
            _ => self.blocks().flatten().find_map(Self::barrier),
        }
    }
}

/// Visits every statement of `block`, inner ones too, in order.
pub(crate) fn walk<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        statement.blocks().for_each(|inner| walk(inner, visit));
    }
}

/// Why all the work-items of a group wait for one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Barrier {
    /// To finish reading a local variable that is about to be written again.
    BeforeWrite,
    /// To finish writing a local variable that is about to be read.
    AfterWrite,
    /// To order all accesses, local and global.
    Full,
}

/// A variable, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// The whole.
    pub variable: Variable,
    /// The way to the part. In a buffer, the first step is the element's index.
    pub path: Vec<Step>,
}

/// From a whole to one of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// A field, or a known lane or element.
    Part(usize),
    /// A lane or element. Nothing checks the index.
    Index(Value),
}

impl Place {
    /// A part of this place.
    #[must_use]
    pub fn then(mut self, step: Step) -> Self {
        self.path.push(step);
        self
    }

    pub(crate) fn indices(&self) -> impl Iterator<Item = Value> {
        self.path.iter().filter_map(|step| match step {
            Step::Index(index) => Some(*index),
            Step::Part(_) => None,
        })
    }
}

impl From<Variable> for Place {
    fn from(variable: Variable) -> Self {
        Self { variable, path: Vec::new() }
    }
}

/// A line of Rust source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Position {
    pub file: &'static str,
    pub line: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Words with scalars between them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text {
    /// Each value, after the words that come before it.
    pub pieces: Vec<(String, Value)>,
    /// The words after the last value.
    pub end: String,
}

impl Text {
    /// `template` with the values in place of its `{}` marks.
    pub fn new(template: &str, values: &[Value]) -> Self {
        let mut words = template.splitn(values.len() + 1, "{}").map(str::to_owned);
        let pieces =
            values.iter().map(|&value| (words.next().unwrap_or_default(), value)).collect();
        Self { pieces, end: words.next().unwrap_or_default() }
    }

    /// Adds a value at the end.
    pub fn push(&mut self, value: Value) {
        self.pieces.push((std::mem::take(&mut self.end), value));
    }

    /// The values, in order.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.pieces.iter().map(|piece| piece.1)
    }
}

/// A condition whose failure is an error.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Check {
    /// What must hold.
    pub condition: Value,
    /// What to say if it does not.
    pub message: Text,
    /// The code that needs it.
    pub position: Position,
}

impl Check {
    /// How many of the message's values a failure reports.
    pub const REPORTED: usize = 3;
}
