//! The drivers that are registered with the loader, which skips a broken one without a word.
#![allow(unsafe_code)]

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use libloading::Library;

use super::Finding;

const VENDORS_FOLDER: &str = if cfg!(target_os = "android") {
    "/system/vendor/Khronos/OpenCL/vendors"
} else {
    "/etc/OpenCL/vendors"
};

pub(super) fn registered() -> Vec<Finding> {
    let mut libraries: Vec<_> =
        path_in("OCL_ICD_FILENAMES").iter().flat_map(env::split_paths).collect();
    let mut files = Vec::new();
    if cfg!(windows) {
        libraries.extend(in_registry());
    } else {
        let folder = path_in("OPENCL_VENDOR_PATH").unwrap_or_else(|| VENDORS_FOLDER.into());
        // ocl-icd takes a folder, one `.icd` file or one library here.
        match path_in("OCL_ICD_VENDORS") {
            None => files = icd_files(&folder),
            Some(path) if path.is_dir() => files = icd_files(&path),
            Some(path) if is_icd(&path) && path.exists() => files.push(path),
            Some(path) if is_icd(&path) => files.push(folder.join(path)),
            Some(path) => libraries.push(path),
        }
    }
    let direct = libraries.iter().map(|library| Finding::new(library.display(), check(library)));
    direct
        .chain(files.iter().map(|file| Finding::new(file.display(), check_icd_file(file))))
        .collect()
}

fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn is_icd(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "icd")
}

fn icd_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).filter(|path| is_icd(path)).collect();
    files.sort();
    files
}

/// The libraries under Khronos's key. Display drivers may register elsewhere, and show as platforms.
fn in_registry() -> Vec<PathBuf> {
    let output =
        Command::new("reg").args(["query", r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors"]).output();
    let listing = output.map(|output| output.stdout).unwrap_or_default();
    let library = |line: &str| Some(line.split_once("REG_DWORD")?.0.trim().into());
    String::from_utf8_lossy(&listing).lines().filter_map(library).collect()
}

fn check_icd_file(file: &Path) -> Result<String, String> {
    let text = fs::read_to_string(file).map_err(|error| format!("cannot be read: {error}"))?;
    match text.lines().next() {
        None | Some("") => Err("names no library".into()),
        Some(library) => check(library.as_ref()),
    }
}

fn check(name: &Path) -> Result<String, String> {
    // SAFETY: this runs the initialisers of a registered driver, as the loader does.
    let library = unsafe { Library::new(name) }.map_err(|error| {
        let reason = error.source().unwrap_or(&error);
        format!("does not load ({reason}); reinstall that driver, or remove this entry")
    })?;
    // Drivers start threads, so one is never unloaded.
    let library = std::mem::ManuallyDrop::new(library);
    // SAFETY: the symbol is read as a bare address, and not used.
    let exports = |symbol| unsafe { library.get::<*const ()>(symbol) }.is_ok();
    if exports("clGetExtensionFunctionAddress") || exports("clIcdGetPlatformIDsKHR") {
        Ok(format!("{} loads", name.display()))
    } else {
        Err(format!("{} is not an OpenCL driver", name.display()))
    }
}
