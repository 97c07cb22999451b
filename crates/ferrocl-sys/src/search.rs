//! Finds the OpenCL library at run time.
#![allow(unsafe_code)]

use std::error::Error;
use std::ffi::{OsStr, OsString};

use libloading::Library;

use crate::library::{Loaded, address};
use crate::{Api, LoadAttempt, LoadError, Origin, variables};

const NAMES: &[&str] = if cfg!(windows) {
    &["OpenCL.dll"]
} else if cfg!(target_os = "macos") {
    &["/System/Library/Frameworks/OpenCL.framework/OpenCL", "libOpenCL.1.dylib", "libOpenCL.dylib"]
} else if cfg!(all(target_os = "android", target_pointer_width = "64")) {
    &["libOpenCL.so", "/vendor/lib64/libOpenCL.so", "/vendor/lib64/egl/libGLES_mali.so"]
} else if cfg!(target_os = "android") {
    &["libOpenCL.so", "/vendor/lib/libOpenCL.so", "/vendor/lib/egl/libGLES_mali.so"]
} else {
    // The unversioned name comes only with the development package.
    &["libOpenCL.so.1", "libOpenCL.so"]
};

pub(crate) fn open() -> Result<Loaded, LoadError> {
    let chosen = variables::LIBRARY.get();
    let overridden = chosen.is_some();
    let names =
        chosen.map_or_else(|| NAMES.iter().map(OsString::from).collect(), |name| vec![name]);
    let mut failed = Vec::new();
    for path in names {
        let name = path.to_string_lossy().into_owned();
        match open_named(&path) {
            Ok(library) => {
                let api = Api::resolve(&|name| address(&library, name));
                let origin = Origin { name: Some(name), failed };
                return Ok(Loaded { api, library: Some(library), origin });
            }
            Err(reason) => {
                let reason = reason.strip_prefix(&format!("{name}: ")).unwrap_or(&reason).into();
                failed.push(LoadAttempt { name, reason });
            }
        }
    }
    Err(LoadError { attempts: failed, overridden })
}

fn open_named(name: &OsStr) -> Result<Library, String> {
    // SAFETY: loading runs the library's initialisers. It is the system's OpenCL library or the
    // one that the user named, which we trust as a linker would.
    let library = unsafe { Library::new(name) }
        .map_err(|error| error.source().unwrap_or(&error).to_string())?;
    if address(&library, "clGetPlatformIDs").is_null() {
        std::mem::forget(library);
        return Err("not an OpenCL loader: it has no clGetPlatformIDs".into());
    }
    Ok(library)
}
