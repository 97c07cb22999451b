//! Device memory: buffers and their slices, and the ways to make, fill, copy and map them.

mod allocation;
mod buffer;
mod copy;
mod create;
mod fill;
mod map;
mod options;
mod pinned;
mod pipe;
pub(crate) mod pool;
mod rect;
mod scoped;
pub(crate) mod shortage;
mod slice;
mod sub_buffer;
mod svm;
mod view;

pub(crate) use allocation::{Allocation, Storage, checked_size};
pub use buffer::Buffer;
pub(crate) use copy::LinearCopy;
pub(crate) use fill::{bytes_of, is_native_pattern};
pub(crate) use map::{MapUse, Mapping};
pub use options::MemOptions;
pub use pinned::Pinned;
pub(crate) use pinned::PinnedBlock;
pub use pipe::Pipe;
pub use pool::PoolStats;
pub use rect::Grid;
pub(crate) use rect::Placement;
pub use slice::{BufferSlice, SliceMut, SliceRef};
pub use svm::Svm;
pub(crate) use view::View;
