//! Fills the table from the library that cl-sys links.

use std::ffi::c_void;
use std::ptr::null_mut;

use libloading::Library;

use crate::library::{Loaded, address};
use crate::{Api, LoadError, Origin};

/// The address that the linker gives a function. cl-sys stops at OpenCL 2.1, and Apple at 1.2.
macro_rules! link {
    ($since:ident clUnloadPlatformCompiler) => { None };
    ($since:ident clSetCommandQueueProperty) => { None };
    (V1_0 $name:ident) => { Some(cl_sys::$name as *mut c_void) };
    (V1_1 $name:ident) => { link!(V1_0 $name) };
    (V1_2 $name:ident) => { link!(V1_0 $name) };
    (V2_0 $name:ident) => { link!(V2_1 $name) };
    (V2_1 $name:ident) => {
        cfg_select! {
            target_vendor = "apple" => { None }
            _ => { link!(V1_0 $name) }
        }
    };
    ($since:ident $name:ident) => { None };
}

macro_rules! functions {
    (
        $(#[$meta:meta])* $Table:ident;
        $($(#[$doc:meta])* $since:ident fn $name:ident $params:tt -> $result:ty;)+
    ) => {
        pub(super) fn linked_address(name: &str) -> Option<*mut c_void> {
            match name {
                $(stringify!($name) => link!($since $name),)+
                _ => None,
            }
        }
    };
}

#[allow(clippy::duplicate_mod, reason = "the same rows, read by another macro")]
#[path = "tables/core.rs"]
mod rows;

/// The linked library, in which to look up the functions that cl-sys does not declare.
fn linked_library() -> Option<Library> {
    cfg_select! {
        windows => {
            libloading::os::windows::Library::open_already_loaded("OpenCL.dll").ok().map(Into::into)
        }
        _ => { Some(libloading::os::unix::Library::this().into()) }
    }
}

pub(crate) fn open() -> Result<Loaded, LoadError> {
    let library = linked_library();
    let api = Api::resolve(&|name| {
        rows::linked_address(name)
            .or_else(|| Some(address(library.as_ref()?, name)))
            .unwrap_or(null_mut())
    });
    Ok(Loaded { api, library, origin: Origin { name: None, failed: Vec::new() } })
}
