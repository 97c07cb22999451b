//! Typed kernel code, and the one emitter of OpenCL C that all of ferrocl's generated code uses.
//!
//! A [`Builder`] makes a [`Function`]: values that are assigned once, variables, and structured
//! control flow. [`Function::validate`] checks its types and scopes, and that all work-items of a
//! group reach each barrier. A [`Prover`] finds the checks that cannot fail in a launch of known
//! sizes, [`Function::specialize`] drops them, and a [`Module`] writes the OpenCL C 1.2.
//!
//! ```
//! use ferrocl_ir::{Builder, Module, Op, Scalar, Target};
//!
//! let mut code = Builder::new();
//! let x = code.param(Scalar::F32.into());
//! let square = code.apply(Op::Mul, &[x, x]);
//! let function = code.finish(&[square]);
//! function.validate()?;
//!
//! let mut module = Module::new(Target::default());
//! module.function("square", &function);
//! assert!(module.finish().contains("const float v1 = v0 * v0;"));
//! # Ok::<(), ferrocl_ir::Invalid>(())
//! ```
//!
//! This crate knows no driver, and does not make code safe: an access is in bounds only if a check
//! or its author says so.
#![forbid(unsafe_code)]

mod analysis;
mod builder;
mod emit;
mod function;
mod op;
mod passes;
mod statement;
mod types;
mod validate;

pub use analysis::{Facts, Launch, Prover};
pub use builder::Builder;
pub use emit::{
    LOOPS_CUT_OFF, Module, NO_IMPLICIT_BARRIERS, Needs, REPORT_PARAMS, Target, VALUE_CHUNK,
};
pub use function::{Definition, Function, Label, Param, Space, Storage, Value, Variable};
pub use op::{AtomicOp, Math, Op, Sampling};
pub use statement::{Barrier, Block, Check, Place, Position, Statement, Step, Text};
pub use types::{Array, Field, Scalar, Struct, Type};
pub use validate::Invalid;
