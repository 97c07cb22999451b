//! Retain and release, written once.
//!
//! Invariant: the driver's references to an object, plus its debts here, are at least its live
//! handles. A clone whose retain fails records a debt, which a later drop pays instead of
//! releasing. So cloning cannot fail, and nothing is released twice.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::sys::{Function, cl_int};
use crate::{Error, Platform, Result};

/// Any `clRetain*` or `clRelease*`.
type Count = Function<unsafe extern "system" fn(*mut c_void) -> cl_int>;

static DEBTS: Mutex<Vec<usize>> = Mutex::new(Vec::new());
static HAS_DEBTS: AtomicBool = AtomicBool::new(false);

/// # Safety
///
/// `object` is a live object of `platform`, of the kind that `function` takes.
#[inline]
pub(crate) unsafe fn count(
    platform: Platform,
    function: &Count,
    object: *mut c_void,
) -> Result<()> {
    let (count, _turn) = platform.enter(function)?;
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
        let mut debts = DEBTS.lock().unwrap_or_else(PoisonError::into_inner);
        debts.push(object.addr());
        HAS_DEBTS.store(true, Ordering::Release);
    }
}

/// Accounts for one handle fewer.
///
/// # Safety
///
/// As for [`count`], and the caller gives up a handle to the object.
pub(crate) unsafe fn remove_handle(platform: Platform, release: &Count, object: *mut c_void) {
    if HAS_DEBTS.load(Ordering::Acquire) && pay_debt(object.addr()) {
        return;
    }
    // SAFETY: with no debt, the handle has a reference of its own. A failed release only leaks.
    let _ = unsafe { count(platform, release, object) };
}

#[cold]
fn pay_debt(object: usize) -> bool {
    let mut debts = DEBTS.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(index) = debts.iter().position(|&owed| owed == object) else { return false };
    debts.swap_remove(index);
    HAS_DEBTS.store(!debts.is_empty(), Ordering::Release);
    true
}
