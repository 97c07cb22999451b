//! The operations of [`Queue`](crate::Queue), by topic.

mod launch;
mod native;

pub use native::{NativeArg, NativeArgs};
