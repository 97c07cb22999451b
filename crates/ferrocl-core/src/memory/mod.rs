//! Device memory: allocations, and the buffers, slices and pipes that look at them.

mod allocation;
mod buffer;
mod grid;
mod hold;
mod mapping;
mod options;
mod pinned;
mod pipe;
mod refused;
mod slice;
mod sub_buffer;
mod svm;
mod view;

use std::mem::MaybeUninit;

pub(crate) use allocation::{Allocation, Storage, checked_size, create_buffer};
pub use buffer::Buffer;
pub(crate) use buffer::free_with;
pub use grid::Grid;
pub(crate) use grid::Placement;
pub use hold::Hold;
pub(crate) use hold::when_not_held;
pub(crate) use mapping::{MapUse, Mapping};
pub use options::MemOptions;
pub use pinned::Pinned;
pub use pipe::Pipe;
pub use refused::Refused;
pub use slice::{BufferSlice, SliceMut, SliceRef};
pub use svm::Svm;
pub(crate) use view::View;

/// The bytes of `values`, padding included.
#[allow(unsafe_code)]
#[inline]
pub(crate) fn bytes_of<T: Copy>(values: &[T]) -> &[MaybeUninit<u8>] {
    // SAFETY: any memory is valid as `MaybeUninit` bytes, and the borrow carries over.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}
