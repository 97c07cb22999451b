//! What the toolbox knows of a device, for the crates that stand on it.

use std::sync::Arc;

use ferrocl_core::{Queue, Result};

use super::Path;
use super::programs::{Programs, Registry};

/// A device under its context's [`Tuning`](super::Tuning).
#[doc(hidden)]
#[derive(Clone)]
pub struct DeviceProfile(Arc<Programs>);

impl DeviceProfile {
    pub fn of(queue: &Queue) -> Result<Self> {
        queue.context().local::<Registry>().programs(queue.device()).map(Self)
    }

    pub fn path(&self) -> Path {
        self.0.profile.path
    }

    /// The work-items of a group: 1, or a power of two up to 256.
    pub fn group(&self) -> usize {
        self.0.profile.group
    }

    pub fn compute_units(&self) -> usize {
        self.0.profile.compute_units
    }

    pub fn local_memory(&self) -> usize {
        self.0.profile.local_memory
    }

    /// How many arguments of 64 bits a kernel can take.
    pub fn most_arguments(&self) -> usize {
        self.0.profile.most_arguments
    }

    /// Whether the driver ends a work-item's loops after 65,535 turns.
    pub fn limits_loops(&self) -> bool {
        self.0.profile.limits_loops
    }

    /// The build options.
    pub fn options(&self) -> &[&'static str] {
        &self.0.profile.options
    }
}
