//! What rustc works out about a device function, and how the macros ask it.
//!
//! A macro sees no types. So beside the [syntax](crate::syntax) it writes a copy of the function
//! that never runs, in which each literal is a variable, and each operand passes through a [`Site`].
//! Inference gives these the types that they have in the user's code, and traits turn the types
//! into links.
#![allow(missing_docs)]

mod builtin;
mod data;

use std::marker::PhantomData;

use ferrocl_ir::Type;

pub(crate) use self::builtin::{Builtin, Native, Operand};
pub use self::builtin::{NoMethods, Rival, rivalled, searched};
pub(crate) use self::data::Data;
pub use self::data::{AnyConstant, Constant};
use crate::lower::Intrinsic;
use crate::syntax::Routine;

pub enum Link {
    /// With the bits of its scalars.
    Constant {
        ty: Type,
        bits: Vec<u64>,
        is_reference: bool,
    },
    Type(Type),
    Function(fn() -> Definition),
    /// An operator, or a function of the standard library or of a vector, known by its name.
    Builtin,
    Intrinsic(Intrinsic),
}

impl Link {
    pub fn of_type<T: Data<M>, M>() -> Self {
        Self::Type(T::ty())
    }
}

/// A type whose associated functions are known by name.
#[diagnostic::on_unimplemented(
    message = "this function of `{Self}` cannot run on a device",
    note = "if it is your own, put #[device] on its `impl` block"
)]
pub trait BuiltinData<Marker> {
    fn link() -> Link;
}

#[diagnostic::do_not_recommend]
impl<T: Builtin + Data<M>, M> BuiltinData<M> for T {
    fn link() -> Link {
        Link::of_type::<T, M>()
    }
}

/// A device function with its generic parameters filled in.
pub struct Definition {
    pub routine: &'static Routine,
    pub links: Vec<Link>,
}

/// A method or operator, by a hash of its name. `Right` is an operator's right operand, and
/// `IS_KNOWN` says whether built-in types have one of that name. `Marker` is inferred: it only keeps
/// the implementations from overlapping.
#[diagnostic::on_unimplemented(
    message = "this method or operator of `{Self}` cannot run on a device",
    label = "not available in device code",
    note = "if it is your own, put #[device] on its `impl` block; the guide to kernels in Rust lists the standard methods that work, and a `for` loop does for the others",
    note = "for a type parameter, add the bound `Real` or `Numeric`"
)]
pub trait Method<const NAME: u64, const IS_KNOWN: bool, Right, Marker> {
    /// What its rivals are tried on: itself, or `NoMethods` if there is no need, behind the same references.
    type StandIn: ?Sized;

    fn link() -> Link;
}

/// The bound of the stand-in for a function that has no `#[device]`.
#[diagnostic::on_unimplemented(
    message = "this function cannot run on a device",
    label = "not a device function",
    note = "put #[device] on it, or on its `impl` block; to use its result as a constant, write `const {{ .. }}` around the call"
)]
pub trait DeviceFunction {}

/// Learns the types of an operation's operands.
pub struct Site<Left: ?Sized, Right = ()>(PhantomData<(*mut Left, *mut Right)>);

impl<Left: ?Sized, Right> Site<Left, Right> {
    pub const NEW: Self = Self(PhantomData);

    pub fn place<'a>(&self, _: *const Left) -> &'a mut Left {
        unreachable!()
    }

    pub fn left(&self, left: Left) -> Left
    where
        Left: Sized,
    {
        left
    }

    pub fn right(&self, right: Right) -> Right {
        right
    }

    pub fn method<const NAME: u64, const IS_KNOWN: bool, Marker>(&self) -> Link
    where
        Left: Method<NAME, IS_KNOWN, Right, Marker>,
    {
        Left::link()
    }

    pub fn stand_in<'a, const NAME: u64, const IS_KNOWN: bool, Marker>(
        &self,
    ) -> &'a mut Left::StandIn
    where
        Left: Method<NAME, IS_KNOWN, Right, Marker>,
    {
        unreachable!()
    }

    /// For `from` and `into`, which users can implement between their types and built-in ones.
    pub fn converted(&self) -> Link
    where
        Left: Operand,
    {
        Link::Builtin
    }

    pub fn constructed(&self) -> Link {
        const { assert!(!std::mem::needs_drop::<Left>(), "device code does not run `Drop`") };
        Link::Builtin
    }

    pub fn builtin_type<M>(&self) -> Link
    where
        Left: Builtin + Data<M> + Sized,
    {
        Link::of_type::<Left, M>()
    }
}

/// A function, whose generic parameters are inferred from a call with its signature. It is
/// invariant, or inference would not connect a closure's parameters with the bounds on its type.
pub struct Callee<Signature>(fn() -> Link, PhantomData<*mut Signature>);

impl<Signature> Callee<Signature> {
    pub fn new(link: fn() -> Link) -> Self {
        Self(link, PhantomData)
    }

    pub fn same(&self, function: Signature) -> Signature {
        function
    }

    pub fn link(&self) -> Link {
        self.0()
    }
}

/// Two functions have one type only if they are the same.
pub fn same<F>(function: F, _: F) -> F {
    function
}

/// What a call finds where `#[device]` has put nothing beside the function.
pub struct Missing {}

impl Missing {
    pub fn __device<Signature: DeviceFunction>() -> Callee<Signature> {
        unreachable!()
    }
}
