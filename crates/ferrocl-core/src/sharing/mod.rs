//! Sharing memory with graphics APIs, with no copy: OpenGL's objects, and what Vulkan or Direct3D exports.
//!
//! Importing gives a [`Shared`] buffer or image, which belongs to the other API except inside
//! [`Queue::with_acquired`](crate::Queue::with_acquired).
//!
//! ```no_run
//! use ferrocl_core::constants::MemFlags;
//! use ferrocl_core::sharing::ExternalHandle;
//!
//! # fn frame(queue: ferrocl_core::Queue, [memory, drawn, filled]: [ExternalHandle; 3]) -> ferrocl_core::Result<()> {
//! // SAFETY: Vulkan exported 256 initialised floats and two binary semaphores, on this device. It
//! // leaves the memory alone from signalling `drawn` until it has waited for `filled`.
//! let (mut heights, drawn, filled) = unsafe {
//!     let heights = queue.import_buffer::<f32>(memory, 256, MemFlags::READ_WRITE)?;
//!     (heights, queue.import_semaphore(drawn)?, queue.import_semaphore(filled)?)
//! };
//! queue.wait_semaphores(&[&drawn])?;
//! queue.with_acquired(&mut heights, |heights| queue.fill(heights, 1.0))?;
//! queue.signal_semaphores(&[&filled])?;
//! # Ok(()) }
//! ```

mod acquire;
mod external;
mod gl;
mod semaphore;

pub use acquire::{Shared, SharedObjects};
pub use external::ExternalHandle;
pub use gl::GlContext;
pub use semaphore::Semaphore;
