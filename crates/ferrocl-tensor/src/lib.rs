//! Lazy n-dimensional arrays on any OpenCL device.
//!
//! ```
//! use ferrocl::prelude::*;
//!
//! with_default(|| {
//!     let a = Tensor::from_slice(&[1.0f32, 1.0, 0.0, 0.0], [2, 2])?;
//!     let e = (&a - a.max_axis(1).insert_axis(1)).exp(); // nothing has run yet
//!     let softmax = &e / e.sum_axis(1).insert_axis(1);
//!     assert_eq!(softmax.to_vec()?, [0.5; 4]);
//!     assert_eq!((a.t().matmul(&a) * 0.5).sum().item()?, 2.0);
//!     Ok(())
//! })?;
//! # Ok::<(), ferrocl::Error>(())
//! ```
//!
//! Everything but [`apply!`] is a method of [`Tensor`]. Names follow `ndarray`, and meanings the Python array API
//! standard.
#![deny(unsafe_code)]

// Each module uses only those above it.
mod element;

mod layout;
mod shape;

mod graph;

mod codegen;

mod kernels;

mod schedule;

mod array;

mod tensor;

mod methods;

pub use element::{Bits, Element, Float, Integer, Number};
#[doc(hidden)]
pub use ferrocl_kernel::__macros::Missing as __Missing;
pub use kernels::{KernelKind, PlannedKernel};
pub use methods::{Slice, Slices, Unique, step};
pub use schedule::set_fusion;
pub use shape::{Axes, Position};
pub use tensor::{Operand, Tensor};
