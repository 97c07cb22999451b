//! The process's one OpenCL library. It is never unloaded: drivers run threads of their own.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::OnceLock;

use libloading::Library;

use crate::Api;
#[cfg(feature = "linked")]
use crate::linked::open;
#[cfg(not(feature = "linked"))]
use crate::search::open;

/// The environment variable that names the only library to try.
pub const LIBRARY_VARIABLE: &str = crate::variables::LIBRARY.name;

/// What to install on this operating system to get an OpenCL device.
pub const INSTALL_ADVICE: &str = if cfg!(windows) {
    "install your GPU's driver, or Intel's CPU Runtime for OpenCL"
} else if cfg!(target_os = "macos") {
    "macOS brings its own OpenCL; for another, install PoCL (`brew install pocl`) and set \
     FERROCL_LIBRARY to its loader"
} else if cfg!(target_os = "android") {
    "use a device whose maker ships OpenCL, and declare `<uses-native-library \
     android:name=\"libOpenCL.so\">` in the manifest"
} else {
    "install your GPU's OpenCL driver, or PoCL to run on the CPU (Debian and Ubuntu: \
     `apt install pocl-opencl-icd ocl-icd-libopencl1`; Fedora: `dnf install pocl ocl-icd`; \
     Arch: `pacman -S pocl ocl-icd`)"
};

pub(crate) struct Loaded {
    pub api: Api,
    pub library: Option<Library>,
    pub origin: Origin,
}

/// Where the functions came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The name that opened the library; `None` if it was linked at build time.
    pub name: Option<String>,
    /// The names that were tried before it.
    pub failed: Vec<LoadAttempt>,
}

/// A library that could not be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadAttempt {
    /// The name or path that was tried.
    pub name: String,
    /// Why it failed, in the system's words.
    pub reason: String,
}

/// No OpenCL library could be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no OpenCL library could be loaded; tried:\n{}", self.explanation())]
#[non_exhaustive]
pub struct LoadError {
    /// What was tried, in order.
    pub attempts: Vec<LoadAttempt>,
    /// Whether `FERROCL_LIBRARY` chose the library.
    pub overridden: bool,
}

impl LoadError {
    fn explanation(&self) -> String {
        let line = |LoadAttempt { name, reason }: &_| format!("  {name}: {reason}\n");
        let mut text: String = self.attempts.iter().map(line).collect();
        if self.overridden {
            text += &format!("{LIBRARY_VARIABLE} names that library: correct or unset it, or ");
        }
        text + INSTALL_ADVICE
    }
}

fn loaded() -> Result<&'static Loaded, LoadError> {
    static LOADED: OnceLock<Result<Loaded, LoadError>> = OnceLock::new();
    LOADED.get_or_init(open).as_ref().map_err(LoadError::clone)
}

/// The core functions. The first call loads the library, and its outcome stands for the process.
pub fn api() -> Result<&'static Api, LoadError> {
    Ok(&loaded()?.api)
}

/// Which library [`api`] uses, and what was tried before it.
pub fn origin() -> Result<&'static Origin, LoadError> {
    Ok(&loaded()?.origin)
}

/// The address that the loaded library exports under this name, or null.
pub(crate) fn export(name: &str) -> *mut c_void {
    let library = loaded().ok().and_then(|loaded| loaded.library.as_ref());
    library.map_or(null_mut(), |library| address(library, name))
}

pub(crate) fn address(library: &Library, name: &str) -> *mut c_void {
    // SAFETY: the symbol is read as a bare address, which any symbol is.
    unsafe { library.get::<*mut c_void>(name) }.map_or(null_mut(), |symbol| *symbol)
}
