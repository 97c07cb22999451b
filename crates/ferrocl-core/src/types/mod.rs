//! The types that host and kernels share: scalars, vectors and structs.
//!
//! ```
//! use ferrocl_core::types::{ClType, Float3};
//!
//! assert_eq!(u32::INFO.name, "uint");
//! assert_eq!((size_of::<Float3>(), align_of::<Float3>()), (16, 16));
//! ```

pub mod aliases;
mod cl_type;
#[cfg(feature = "num-complex")]
mod complex;
mod declaration;
mod half;
mod name;
mod operators;
#[cfg(feature = "serde")]
mod serialize;
mod vector;

pub use self::aliases::*;
pub(crate) use self::aliases::{BUILTINS, builtin};
pub use self::cl_type::{ClField, ClType, FieldInfo, FieldType, TypeInfo};
pub(crate) use self::declaration::Declarations;
pub use self::half::Half;
#[doc(hidden)]
pub use self::name::Name;
pub use self::vector::{Lanes, Vector};

// For the code that `#[derive(ClType)]` writes, so that its users need no dependency on bytemuck.
#[doc(hidden)]
pub use bytemuck;
