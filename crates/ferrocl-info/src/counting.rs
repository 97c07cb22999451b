//! Retain and release, written once.
//!
//! Invariant: the driver's references to an object, plus its failed retains, are at least its live
//! handles. For each clone whose retain fails, one later drop skips its release. So cloning cannot
//! fail, and nothing is released twice.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use crate::sys::{Function, cl_int};
use crate::{Error, Platform, Result};

/// Any `clRetain*` or `clRelease*`.
type Count = Function<unsafe extern "system" fn(*mut c_void) -> cl_int>;

static FAILED_RETAINS: Mutex<Vec<usize>> = Mutex::new(Vec::new());
static HAS_FAILED_RETAINS: AtomicBool = AtomicBool::new(false);

/// # Safety
///
/// `object` is a live object of `platform`, of the kind that `function` takes.
pub(crate) unsafe fn count(
    platform: Platform,
    function: &Count,
    object: *mut c_void,
) -> Result<()> {
    let (count, _guard) = platform.enter(function)?;
    // SAFETY: the caller vouches for the object.
    Error::check(function.name(), unsafe { count(object) })
}

/// Accounts for one more handle.
///
/// # Safety
///
/// As for [`count`], and a handle keeps the object alive during the call.
pub(crate) unsafe fn add_handle(platform: Platform, retain: &Count, object: *mut c_void) {
    // SAFETY: the caller vouches for the object.
    if unsafe { count(platform, retain, object) }.is_err() {
        let mut failed = FAILED_RETAINS.lock();
        failed.push(object.addr());
        HAS_FAILED_RETAINS.store(true, Ordering::Release);
    }
}

/// Accounts for one handle fewer.
///
/// # Safety
///
/// As for [`count`], and the caller gives up a handle to the object.
pub(crate) unsafe fn remove_handle(platform: Platform, release: &Count, object: *mut c_void) {
    if HAS_FAILED_RETAINS.load(Ordering::Acquire) && take_failed_retain(object.addr()) {
        return;
    }
    // SAFETY: with no failed retain, the handle has a reference of its own. A failed release only leaks.
    let _ = unsafe { count(platform, release, object) };
}

#[cold]
fn take_failed_retain(object: usize) -> bool {
    let mut failed = FAILED_RETAINS.lock();
    let Some(index) = failed.iter().position(|&address| address == object) else { return false };
    failed.swap_remove(index);
    HAS_FAILED_RETAINS.store(!failed.is_empty(), Ordering::Release);
    true
}
