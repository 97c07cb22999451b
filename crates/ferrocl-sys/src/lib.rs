#![doc = include_str!("../README.md")]
#![deny(unsafe_code)]
#![allow(non_camel_case_types, non_snake_case)]

// Defined here so that its file holds rows only, which the tests read too.
macro_rules! aliases {
    ($($type:ty, $doc:literal: $($name:ident),+;)*) => {
        $($(#[doc = $doc] pub type $name = $type;)+)*
    };
}

mod aliases;
mod callbacks;
mod extension;
mod function;
mod library;
#[cfg(feature = "linked")]
mod linked;
#[cfg(not(feature = "linked"))]
mod search;
mod structs;
mod tables;
#[doc(hidden)]
pub mod variables;

pub use aliases::*;
pub use callbacks::*;
pub use extension::Extension;
pub use ferrocl_constants as constants;
pub use function::{Function, MissingSymbol, Symbol};
#[doc(hidden)]
pub use library::INSTALL_ADVICE;
pub use library::{LIBRARY_VARIABLE, LoadAttempt, LoadError, Origin, api, origin};
pub use structs::*;
pub use tables::{
    Api, CommandBufferApi, ExternalMemoryApi, GlSharingApi, IlProgramApi, LegacyRecordApi,
    RecordApi, SemaphoreApi, SubGroupsApi, SuggestedLocalWorkSizeApi,
};

/// The status of a call that succeeded.
pub const CL_SUCCESS: cl_int = constants::ErrorCode::Success.code();
/// A true `cl_bool`.
pub const CL_TRUE: cl_bool = constants::Bool::True.code();
/// A false `cl_bool`.
pub const CL_FALSE: cl_bool = constants::Bool::False.code();
