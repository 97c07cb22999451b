//! New host vectors that are quick to fill.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

use crate::background::crew;
use crate::{Error, Result};

const HUGE_PAGE: usize = 2 << 20;

/// An empty vector with room for `len` elements, about to be written in full.
pub(crate) fn with_room_for<T>(len: usize) -> Result<Vec<T>> {
    let mut vector = Vec::<T>::new();
    vector.try_reserve_exact(len).map_err(|_| Error::host_memory::<T>(len))?;
    ask_for_huge_pages(vector.as_mut_ptr().cast(), len * size_of::<T>());
    Ok(vector)
}

/// Has each huge page of new memory made by one thread. Threads that touch one together each clear
/// a page, and all but one throw theirs away.
///
/// # Safety
///
/// The `size` bytes at `start` are the caller's to overwrite.
pub(super) unsafe fn fault_in(start: *mut u8, size: usize) {
    let (start, next) = (AtomicPtr::new(start), AtomicUsize::new(0));
    crew::run(size / HUGE_PAGE, &|| {
        while let Some(offset) =
            Some(next.fetch_add(HUGE_PAGE, Ordering::Relaxed)).filter(|at| *at < size)
        {
            // SAFETY: the byte lies within the caller's memory, and no other thread has this offset.
            unsafe { start.load(Ordering::Relaxed).add(offset).write_volatile(0) };
        }
    });
}

/// Faulting in small pages takes several times as long as the transfer that fills them.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(start: *mut u8, size: usize) {
    use std::ffi::{c_int, c_void};

    const MADV_HUGEPAGE: c_int = 14;
    unsafe extern "C" {
        fn madvise(start: *mut c_void, size: usize, advice: c_int) -> c_int;
    }
    if size >= 2 * HUGE_PAGE {
        let skip = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
        let whole_pages = (size - skip) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range lies within the caller's allocation, and the advice changes no contents.
        unsafe { madvise(start.add(skip).cast(), whole_pages, MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages(_start: *mut u8, _size: usize) {}
