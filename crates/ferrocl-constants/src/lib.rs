#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

#[macro_use]
mod macros;

mod all;
mod device;
mod error;
mod execution;
mod gl;
mod image;
mod memory;
pub mod numeric;
mod program;
mod query;
mod table;
mod version;

pub use all::TABLES;
pub use device::*;
pub use error::*;
pub use execution::*;
pub use gl::*;
pub use image::*;
pub use memory::*;
pub use program::*;
pub use query::*;
pub use table::{Entry, ParseError, Table};
pub use version::Version;

/// The C name of a status code, or `"UNKNOWN OpenCL ERROR!"`.
///
/// ```
/// assert_eq!(ferrocl_constants::decode_error(-11), "CL_BUILD_PROGRAM_FAILURE");
/// assert_eq!(ferrocl_constants::decode_error(12345), "UNKNOWN OpenCL ERROR!");
/// ```
pub fn decode_error(code: i32) -> &'static str {
    ErrorCode::from_code(code).map_or("UNKNOWN OpenCL ERROR!", ErrorCode::c_name)
}
