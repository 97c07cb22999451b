//! Device code written in Rust: kernels that launch with no `unsafe`, and symbolic expressions.
//!
//! ```
//! use ferrocl::prelude::*;
//!
//! #[kernel]
//! fn saxpy(a: f32, x: &f32, y: &mut f32) {
//!     *y += a * *x;
//! }
//!
//! with_default(|| {
//!     let x = Buffer::from_slice(&[1.0, 2.0])?;
//!     let mut y = Buffer::from_slice(&[10.0, 20.0])?;
//!     saxpy(2.0, &x, &mut y)?;
//!     assert_eq!(y.to_vec()?, [12.0, 24.0]);
//!     Ok(())
//! })?;
//! # Ok::<(), ferrocl::Error>(())
//! ```
//!
//! [`#[kernel]`](kernel) lists the kinds of parameter, and [`#[device]`](device) marks what kernels
//! can call. An [`Expr`] is what the closures of ferrocl's toolbox compute with.
#![deny(unsafe_code)]

#[doc(hidden)]
pub mod expr;
#[doc(hidden)]
pub mod fit;
mod launch;
mod layout;
mod library;
mod link;
mod lower;
#[doc(hidden)]
pub mod scalar;
mod sum;
mod syntax;
#[doc(hidden)]
pub mod target;

pub use expr::Expr;
pub use ferrocl_derive::{device, kernel};
pub use launch::Launch;
pub use library::*;
pub use scalar::{Arithmetic, Float, Integer, Scalar, Value};
pub use sum::Summable;

/// What kernels and their callers use.
pub mod prelude {
    pub use crate::{
        Atomic, Launch, RandomStream, Real, Texture2, Texture3, View2, View3, device, group,
        in_launch, index, kernel, launch_shape, launch_size, position,
    };
}

/// For the code that the macros write. Nothing here is stable, and nothing is unsafe to misuse.
#[doc(hidden)]
pub mod __macros {
    pub use ferrocl_core::{BufferSlice, FromStart, Image, Pixel, Result};

    pub use crate::launch::{Argument, Call, Launch, group_shape};
    pub use crate::library::Real;
    pub use crate::library::numeric::CastTo;
    pub use crate::link::{
        AnyConstant, BuiltinData, Callee, Constant, Definition, DeviceFunction, Link, Method,
        Missing, NoMethods, Rival, Site, rivalled, same, searched,
    };
    pub use crate::syntax::{Message, Node, Pattern, Receiver, Routine};
}
