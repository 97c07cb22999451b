//! Parallel primitives for OpenCL devices, with no `unsafe` and no kernel text.
//!
//! ```
//! use ferrocl_core::{Buffer, with_default};
//! use ferrocl_toolbox::prelude::*;
//!
//! with_default(|| {
//!     let x = Buffer::from_slice(&[0.75f32, 0.25, 1.0])?;
//!     assert_eq!(x.sum()?, 2.0);
//!     assert_eq!(x.map(|v| v * 2.0 + 1.0)?.to_vec()?, [2.5, 1.5, 3.0]);
//!     assert_eq!(x.filter(|v| v.gt(0.5))?.to_vec()?, [0.75, 1.0]);
//!     Ok(())
//! })?;
//! # Ok::<(), ferrocl_core::Error>(())
//! ```
//!
//! Each family is a trait on buffers and their ranges: [`Map`], [`Reduce`], [`Scan`], [`ByKey`],
//! [`Select`], [`Gather`], [`Histogram`], [`Sort`], [`Sorted`], [`Rank`] and [`Random`]. Work goes to the buffer's queue,
//! or to another through [`OnQueue`]. Closures run once, on the host, over symbolic [`Expr`] values.
//!
//! Results are the same on every run on one device. A call waits for the device only where it
//! returns something that the device found: a value, a length, or whether indices or offsets were
//! in range.
#![deny(unsafe_code)]

mod by_key;
mod custom;
mod engine;
mod expr;
mod histogram;
mod index;
mod map;
mod operand;
mod operator;
mod order;
mod random;
mod reduce;
mod scan;
mod segment;
mod select;
mod sort;

pub use by_key::ByKey;
pub use custom::{GROUP_HEADER, GROUP_HEADER_NAME, KernelReduction};
pub use engine::{DeviceProfile, Path, Tuning};
use ferrocl_kernel::scalar;
pub use ferrocl_kernel::{Arithmetic, Expr, Float, Integer, Real, Scalar, Summable, Value};
pub use histogram::Histogram;
pub use index::Gather;
pub use map::{Generate, GenerateOn, Map};
pub use operand::{On, OnQueue, Operand, OperandMut};
pub use order::{Rank, Sorted};
pub use random::{Philox, Random};
pub use reduce::{DeviceValue, Lines, OnDevice, Reduce};
pub use scan::Scan;
pub use select::{Select, Selection};
pub use sort::Sort;

/// The traits that put the primitives on buffers, and the types that their arguments need.
pub mod prelude {
    pub use crate::{
        ByKey, Gather, Generate, GenerateOn, Histogram, Map, OnQueue, Random, Rank, Reduce, Scan,
        Select, Sort, Sorted,
    };
    pub use crate::{Expr, Philox, Real};
}
