//! The global allocator of every binary that uses the harness: the system's, counted.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static ALLOCATED_BYTES: Cell<usize> = const { Cell::new(0) };
}
static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);

/// How many times `work` allocates or reallocates on this thread. The driver is not counted.
pub fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

/// The bytes of those allocations, freed or not.
pub fn bytes_allocated_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATED_BYTES.get();
    work();
    ALLOCATED_BYTES.get().wrapping_sub(before)
}

/// The bytes that Rust code holds on the heap, on all threads: read it [`in_child`](crate::in_child).
pub fn heap_bytes() -> usize {
    LIVE_BYTES.load(Relaxed)
}

/// The process's resident memory, which includes the driver's. `None` except on Linux.
pub fn resident_bytes() -> Option<usize> {
    Some(process_status("VmRSS:")? * 1024)
}

/// The process's threads, which include the driver's. `None` except on Linux.
pub fn thread_count() -> Option<usize> {
    process_status("Threads:")
}

fn process_status(field: &str) -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix(field))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn counted(memory: *mut u8, old_size: usize, new_size: usize) -> *mut u8 {
    if !memory.is_null() {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        ALLOCATED_BYTES.set(ALLOCATED_BYTES.get().wrapping_add(new_size));
        LIVE_BYTES.fetch_add(new_size.wrapping_sub(old_size), Relaxed);
    }
    memory
}

// SAFETY: every call goes to the system's allocator unchanged, and counting does not allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller upholds `GlobalAlloc`'s contract.
        counted(unsafe { System.alloc(layout) }, 0, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller upholds `GlobalAlloc`'s contract.
        counted(unsafe { System.alloc_zeroed(layout) }, 0, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller upholds `GlobalAlloc`'s contract.
        counted(unsafe { System.realloc(memory, layout, size) }, layout.size(), size)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller upholds `GlobalAlloc`'s contract.
        unsafe { System.dealloc(memory, layout) }
    }
}
