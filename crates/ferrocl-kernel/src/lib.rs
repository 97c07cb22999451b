//! Device code written in Rust.
#![deny(unsafe_code)]

#[doc(hidden)]
pub mod expr;
mod layout;
mod real;
#[doc(hidden)]
pub mod scalar;
mod sum;
mod target;

pub use expr::Expr;
pub use real::Real;
pub use scalar::{Arithmetic, Float, Integer, Scalar, Value};
pub use sum::Summable;
