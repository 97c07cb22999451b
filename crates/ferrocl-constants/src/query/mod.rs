//! The names that the `clGet*Info` functions take.

mod device;
mod execution;
mod memory;
mod platform;
mod program;

pub use device::*;
pub use execution::*;
pub use memory::*;
pub use platform::*;
pub use program::*;
