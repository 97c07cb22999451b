//! Writing much host memory quickly.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicPtr, Ordering};

use crate::error::{Error, Result};
use crate::threads::copying;

pub(super) const HUGE_PAGE: usize = 2 << 20;

/// Where a copy leaves its bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stores {
    /// In this core's cache, for the host to read next.
    Cached,
    /// In memory, where the processor can. A device reads slowly what is still in a core's cache.
    Streaming,
}

impl Stores {
    /// Follows the copies, before another thread or the device is told of them.
    pub fn finish(self) {
        #[cfg(target_arch = "x86_64")]
        if self == Self::Streaming {
            // SAFETY: every x86-64 processor has SSE.
            unsafe { std::arch::x86_64::_mm_sfence() };
        }
    }
}

/// # Safety
///
/// As for `copy_nonoverlapping`. Nothing else touches the target before [`Stores::finish`].
pub(super) unsafe fn copy(from: *const u8, to: *mut u8, size: usize, stores: Stores) {
    let mut done = 0;
    #[cfg(target_arch = "x86_64")]
    if stores == Stores::Streaming && size >= 8 * LINE && is_x86_feature_detected!("avx") {
        let head = to.addr().next_multiple_of(LINE) - to.addr();
        let lines = (size - head) / LINE;
        // SAFETY: both parts lie within the caller's bytes, and the second starts on a line.
        unsafe {
            to.copy_from_nonoverlapping(from, head);
            stream_lines(from.add(head), to.add(head), lines);
        }
        done = head + lines * LINE;
    }
    // SAFETY: these are the rest of the caller's bytes.
    unsafe { to.add(done).copy_from_nonoverlapping(from.add(done), size - done) };
}

#[cfg(target_arch = "x86_64")]
const LINE: usize = 64;

/// In assembly, since a struct's padding may not be loaded into a vector type.
///
/// # Safety
///
/// The processor has AVX, and both sides have `lines` cache lines, at least one. `to` starts on one.
#[cfg(target_arch = "x86_64")]
unsafe fn stream_lines(from: *const u8, to: *mut u8, lines: usize) {
    // SAFETY: the caller vouches for the memory and the instructions.
    unsafe {
        std::arch::asm!(
            "2:",
            "vmovdqu ymm0, [rsi]",
            "vmovdqu ymm1, [rsi + 32]",
            "vmovntdq [rdi], ymm0",
            "vmovntdq [rdi + 32], ymm1",
            "add rsi, 64",
            "add rdi, 64",
            "dec rcx",
            "jnz 2b",
            "vzeroupper",
            inout("rsi") from => _,
            inout("rdi") to => _,
            inout("rcx") lines => _,
            clobber_abi("sysv64"),
            options(nostack),
        );
    }
}

/// An empty vector with room for `len` elements, about to be written in full.
pub(crate) fn with_room_for<T>(len: usize) -> Result<Vec<T>> {
    let mut vector = Vec::<T>::new();
    vector.try_reserve_exact(len).map_err(|_| Error::host_memory::<T>(len))?;
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(vector.as_mut_ptr().cast(), len * size_of::<T>());
    Ok(vector)
}

/// Faulting in small pages takes several times as long as the transfer that fills them.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(start: *mut u8, size: usize) {
    if size >= 2 * HUGE_PAGE {
        let skip = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
        let whole_pages = (size - skip) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range lies within the caller's allocation, and the advice changes no contents.
        unsafe { libc::madvise(start.add(skip).cast(), whole_pages, libc::MADV_HUGEPAGE) };
    }
}

/// Has each huge page of new memory made by one thread. Threads that touch one together each clear
/// a page, and all but one throw theirs away.
///
/// # Safety
///
/// The `size` bytes at `start` are the caller's to overwrite.
pub(super) unsafe fn fault_in(start: *mut u8, size: usize) {
    let start = AtomicPtr::new(start);
    copying::for_each(size.div_ceil(HUGE_PAGE), &|page| {
        // SAFETY: the byte lies within the caller's memory, and no other thread has this page.
        unsafe { start.load(Ordering::Relaxed).add(page * HUGE_PAGE).write_volatile(0) };
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streaming_copy_writes_exactly_its_bytes_at_any_alignment() {
        let source = Vec::from_iter((0..2000).map(|n| (n % 251 + 1) as u8));
        for (start, size) in
            (0..70).flat_map(|start| [0, 511, 512, 577, 1900].map(|size| (start, size)))
        {
            let (mut target, mut expected) = (vec![0; 2000], vec![0; 2000]);
            expected[start..start + size].copy_from_slice(&source[3..3 + size]);
            // SAFETY: both ranges lie within their vectors.
            unsafe {
                copy(source[3..].as_ptr(), target[start..].as_mut_ptr(), size, Stores::Streaming)
            };
            Stores::Streaming.finish();
            assert_eq!(target, expected);
        }
    }
}
