//! The operations of [`Queue`](crate::Queue), by topic.

mod copy;
mod create;
mod external;
mod fill;
mod first_use;
mod images;
mod launch;
mod map;
mod native;
mod pipe;
mod preview;
mod read_write;
mod record;
mod rect;

pub use native::{NativeArg, NativeArgs};
pub use preview::Preview;
pub use record::{CommandBuffer, Recorder};
