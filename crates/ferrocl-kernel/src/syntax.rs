//! A device function's syntax, as the macros write it down.
//!
//! It has no types. What only rustc can work out, the value of a literal or the function behind a
//! name, is a [`Link`](crate::link::Link), to which the syntax refers by number. Nothing here is
//! trusted: a tree that no Rust function could have is refused, or gives a safe kernel.
#![allow(missing_docs)]

type Child = &'static Node;
type Name = &'static str;
/// The number of a link, of a local variable, and of a loop or labelled block.
type Link = usize;
type Slot = usize;
type Target = usize;

#[derive(PartialEq)]
pub struct Routine {
    pub name: Name,
    pub file: &'static str,
    pub line: u32,
    /// Whether failures name the caller's line, as with `#[track_caller]`.
    pub tracks_caller: bool,
    pub receiver: Receiver,
    pub params: &'static [Pattern],
    pub body: Node,
}

/// How a method takes `self`.
#[derive(Clone, Copy, PartialEq)]
pub enum Receiver {
    Value,
    Shared,
    Mutable,
}

#[derive(PartialEq)]
pub enum Node {
    /// On this line.
    At(u32, Child),
    Local(Slot),
    Constant(Link),
    /// Statements, and the expression that gives the value.
    Block(&'static [Node], Option<Child>),
    Let(Pattern, Option<Child>),
    Assign(Child, Child),
    /// Operators go by the names of their traits' methods. This is `+=` and the like, named `add`.
    Update(Name, Link, Child, Child),
    Binary(Name, Link, Child, Child),
    Unary(Name, Link, Child),
    And(Child, Child),
    Or(Child, Child),
    Cast(Child, Link),
    /// With whether it is `&mut`.
    Borrow(bool, Child),
    Deref(Child),
    Field(Child, Name),
    Index(Link, Child, Child),
    /// A tuple or a struct, and what its other fields come from.
    Record(&'static [(Name, Node)], Option<Child>),
    Array(&'static [Node]),
    Repeat(Child, Link),
    /// With whether it includes its end.
    Range(Option<Child>, Option<Child>, bool),
    If(Child, Child, Option<Child>),
    /// Each arm has a pattern, a guard and a body.
    Match(Child, &'static [(Pattern, Option<Child>, Node)]),
    /// With a condition, if it is a `while`.
    Loop(Target, Option<Child>, Child),
    For(Target, Pattern, Child, Child),
    /// Also the body of a function or closure that has a `return`.
    Labelled(Target, Child),
    Break(Target, Option<Child>),
    Continue(Target),
    /// From the kernel itself.
    Return,
    Call(Name, Link, &'static [Node]),
    CallClosure(Slot, &'static [Node]),
    /// The second link is the result's type, for the few methods whose operands do not tell it.
    Method(Name, Link, Option<Link>, Child, &'static [Node]),
    Closure(&'static [Pattern], Child),
    /// With no condition, it always fails.
    Assert(Option<Child>, Message),
    Print(Message),
}

impl Node {
    /// Whether it names a variable or a part of one, and not a temporary.
    pub(crate) fn is_place(&self) -> bool {
        match self {
            Self::At(_, inner) => inner.is_place(),
            _ => {
                matches!(self, Self::Local(_) | Self::Deref(_) | Self::Field(..) | Self::Index(..))
            }
        }
    }
}

/// Each argument with the words before it, and the last words.
#[derive(PartialEq)]
pub struct Message(pub &'static [(&'static str, Node)], pub &'static str);

#[derive(PartialEq)]
pub enum Pattern {
    Wild,
    Bind {
        slot: Slot,
        is_mutable: bool,
        by_reference: bool,
        inner: Option<&'static Pattern>,
    },
    Reference(&'static Pattern),
    Fields(&'static [(Name, Pattern)]),
    Elements(&'static [Pattern]),
    Equal(Link),
    /// With whether it includes its end.
    Range(Option<Link>, Option<Link>, bool),
    Or(&'static [Pattern]),
}
