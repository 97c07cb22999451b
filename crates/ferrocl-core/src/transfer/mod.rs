//! Moving data between the host and device memory.
//!
//! Buffers, boxes and images all become one [`Transfer`]. A small one is a single driver call; a
//! large one is cut into pieces that several threads move at once.

mod blocking;
mod buffers;
mod host_vec;
mod mapped;
mod non_blocking;
mod pending;
mod race;
mod shape;
mod staged;
mod staging;

pub(crate) use host_vec::with_room_for;
pub(crate) use pending::Lent;
pub use pending::{Pending, Refused};
pub(crate) use shape::{Place, Transfer};
pub(crate) use staging::{SMALLEST_THREADED, Staging};
