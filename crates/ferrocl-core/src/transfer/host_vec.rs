//! New host vectors that are quick to fill.

#![allow(unsafe_code)]

use ferrocl_info::constants::ErrorCode;

use crate::{Error, Result};

/// An empty vector with room for `len` elements, about to be written in full.
pub(crate) fn with_room_for<T>(len: usize) -> Result<Vec<T>> {
    let mut vector = Vec::<T>::new();
    vector.try_reserve_exact(len).map_err(|_| {
        let message =
            format!("the host has no room for {len} elements of {} bytes", size_of::<T>());
        Error::misuse(ErrorCode::OutOfHostMemory, message)
    })?;
    ask_for_huge_pages(vector.as_mut_ptr().cast(), len * size_of::<T>());
    Ok(vector)
}

/// Faulting in small pages takes several times as long as the transfer that fills them.
#[cfg(target_os = "linux")]
#[inline]
fn ask_for_huge_pages(start: *mut u8, size: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    if size >= 2 * HUGE_PAGE {
        let skip = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
        let whole_pages = (size - skip) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range lies within the caller's allocation, and the advice changes no contents.
        unsafe { libc::madvise(start.add(skip).cast(), whole_pages, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages(_start: *mut u8, _size: usize) {}
