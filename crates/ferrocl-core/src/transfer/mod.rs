//! Moving data between the host and device memory, in program order.
//!
//! Buffers, boxes and images all become one [`Transfer`](crate::staging::Transfer). A small one is a
//! single driver call; a large one is [staged](crate::staging).

mod blocking;
mod non_blocking;
mod pending;

pub(crate) use non_blocking::InFlight;
pub(crate) use pending::Lent;
pub use pending::Pending;

use crate::Queue;
use crate::staging::{Route, Transfer};

impl Queue {
    fn route(&self, transfer: &Transfer) -> Route {
        // Threads wait for a marker, which unlike one call cannot overtake unrelated commands.
        let may_overtake =
            !self.core().in_order && self.context().tracker().is_blocked(self.core());
        // Whoever captures an event wants one command, with the device's own times.
        match may_overtake || self.is_capturing() {
            true => Route::Plain,
            false => self.context().shared().staging.route(transfer),
        }
    }
}
