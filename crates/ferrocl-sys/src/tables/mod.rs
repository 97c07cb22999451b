//! The function tables. Their files hold rows only, so that the tests can read them too.

use std::ffi::{c_char, c_void};
use std::fmt;
use std::marker::PhantomData;

use crate::constants::Version;
use crate::function::Resolver;
use crate::*;

macro_rules! functions {
    (
        $(#[$meta:meta])* $Table:ident;
        $($(#[$doc:meta])* $since:ident fn $name:ident($($param:ident: $type:ty),*) -> $result:ty;)+
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        #[allow(clippy::type_complexity, clippy::unused_unit)]
        #[non_exhaustive]
        pub struct $Table {
            $($(#[$doc])* pub $name: Function<unsafe extern "system" fn($($param: $type),*) -> $result>,)+
        }

        impl $Table {
            pub(crate) fn resolve(resolver: Resolver) -> Self {
                Self {
                    $($name: Function {
                        symbol: Symbol::resolve(stringify!($name), Version::$since, resolver),
                        signature: PhantomData,
                    },)+
                }
            }

            /// Every function of the table, found or not.
            pub fn symbols(&self) -> Vec<Symbol> {
                vec![$(self.$name.symbol),+]
            }
        }

        impl fmt::Debug for $Table {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($Table)).field(&self.symbols()).finish()
            }
        }
    };
}

mod command_buffer;
mod core;
mod external;
mod gl;
mod promoted;

pub use self::core::Api;
pub use command_buffer::{CommandBufferApi, LegacyRecordApi, RecordApi};
pub use external::{ExternalMemoryApi, SemaphoreApi};
pub use gl::GlSharingApi;
pub use promoted::{IlProgramApi, SubGroupsApi, SuggestedLocalWorkSizeApi};

impl RecordApi {
    /// The revision of `cl_khr_command_buffer` that added `properties` to these functions. A
    /// device lists its revision in `CL_DEVICE_EXTENSIONS_WITH_VERSION`.
    pub const FIRST_REVISION: Version = Version::new(0, 9, 5);
}
