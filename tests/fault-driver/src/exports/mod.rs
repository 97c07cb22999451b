//! The library's symbols. `rows.rs` links to ferrocl-sys's table, so that none is left out.
#![allow(unsafe_code, non_snake_case)]

use std::ffi::{c_char, c_void};
use std::sync::{LazyLock, OnceLock};

use ferrocl_sys::constants::Version;
use ferrocl_sys::*;
use libloading::Library;

use crate::call::{Argument, Call, from_word, to_word};

pub type Hook = fn(&mut Call) -> u64;

static HOOK: OnceLock<Hook> = OnceLock::new();

/// The test process holds a second copy of this crate, and finds this copy's hook by name.
#[unsafe(no_mangle)]
fn ferrocl_fault_driver_attach(hook: Hook) {
    HOOK.get_or_init(|| hook);
}

/// The real function `name`.
///
/// # Safety
///
/// `F` is its pointer type.
pub unsafe fn real<F: Copy>(name: &str) -> F {
    static LOADER: LazyLock<Library> =
        // SAFETY: this is the system's OpenCL loader.
        LazyLock::new(|| unsafe { Library::new("libOpenCL.so.1") }.expect("an OpenCL loader"));
    // SAFETY: the caller vouches for the type, and the loader is never unloaded.
    *unsafe { LOADER.get::<F>(name) }.expect(name)
}

/// Defines the C function `$name`, whose real form `$find` looks up.
macro_rules! entry {
    ($(#[$meta:meta])* $find:path, $since:ident, $name:ident($($param:ident: $type:ty),*) -> $result:ty) => {
        $(#[$meta])*
        #[allow(clippy::unused_unit)]
        unsafe extern "system" fn $name($($param: $type),*) -> $result {
            type Signature = unsafe extern "system" fn($($type),*) -> $result;
            let real = |arguments: &[Argument]| {
                let [$($param),*] = arguments else { unreachable!() };
                // SAFETY: the words came from values of these types, given for this very function.
                to_word(unsafe {
                    let real: Signature = $find(stringify!($name));
                    real($(from_word($param.word)),*)
                })
            };
            let mut call = Call {
                name: stringify!($name),
                since: Version::$since,
                result_type: stringify!($result),
                arguments: &mut [$(Argument {
                    name: stringify!($param),
                    type_name: stringify!($type),
                    word: to_word($param),
                }),*],
                roles: Default::default(),
                real,
            };
            // SAFETY: results are integers and pointers, which any word is.
            unsafe { from_word(dispatch(&mut call)) }
        }
    };
}

mod command_buffers;

macro_rules! functions {
    (
        $(#[$meta:meta])* $Table:ident;
        $($(#[$doc:meta])* $since:ident fn $name:ident($($param:ident: $type:ty),*) -> $result:ty;)+
    ) => {$(
        entry!(#[unsafe(no_mangle)] real, $since, $name($($param: $type),*) -> $result);
    )+};
}

mod rows;

fn dispatch(call: &mut Call) -> u64 {
    let result = HOOK.get_or_init(crate::driver::start_alone)(call);
    match call.name {
        "clGetExtensionFunctionAddressForPlatform" if result != 0 => {
            command_buffers::intercept(call.word("platform"), &call.text("func_name"), result)
        }
        _ => result,
    }
}
