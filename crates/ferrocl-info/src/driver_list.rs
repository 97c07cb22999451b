//! Keeps `OCL_ICD_FILENAMES` whole for child processes.
//!
//! The loader that ships with CUDA splits that list where it lies in the environment, by writing a
//! NUL over each colon. A child process would see only the first driver. `set_var` cannot mend it:
//! that needs a program with one thread. So the colons go back into the very bytes that the loader
//! wrote. Nothing is moved or freed, and the string keeps its closing NUL throughout.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicU8, Ordering};

/// Runs the loader's first call, and then undoes its cuts in the list.
pub(crate) fn preserving_driver_list<T>(first_call: impl FnOnce() -> T) -> T {
    let list = driver_list();
    if list.is_null() {
        return first_call();
    }
    // SAFETY: `getenv` gave a C string, which stays until the environment is changed.
    let whole = unsafe { CStr::from_ptr(list) }.to_bytes().to_vec();
    let outcome = first_call();
    // A driver may have set the variable anew while it loaded.
    if driver_list() == list {
        for (index, _) in whole.iter().enumerate().filter(|(_, byte)| **byte == b':') {
            // SAFETY: the string is still the variable's, so it has the bytes that it had.
            let byte = unsafe { list.add(index).cast::<u8>() };
            // SAFETY: as above. A byte that has changed is one that the loader could write.
            unsafe {
                if byte.read() == 0 {
                    AtomicU8::from_ptr(byte).store(b':', Ordering::Relaxed);
                }
            }
        }
    }
    outcome
}

fn driver_list() -> *mut c_char {
    // SAFETY: the name is a C string. Whoever changes the environment vouches that no thread reads it.
    unsafe { libc::getenv(c"OCL_ICD_FILENAMES".as_ptr()) }
}
