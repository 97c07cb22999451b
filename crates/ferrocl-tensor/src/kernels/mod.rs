//! Fits traced work to a device: which skeleton it gets, and how its groups share it.

mod launch;
mod map;
mod product;
mod reduce;

use std::sync::Arc;

use ferrocl_core::Queue;
use ferrocl_ir::Scalar;
use ferrocl_toolbox::DeviceProfile;

pub(crate) use self::launch::Launch;
pub use self::launch::{KernelKind, PlannedKernel};
pub(crate) use self::product::Matrices;
use crate::graph::Node;

/// Where a piece of work leaves its result. `None` is a buffer that the caller supplies.
pub(crate) type Output = Option<Arc<Node>>;

/// Makes the launches for one queue. Nothing here runs.
pub(crate) struct Planner<'a> {
    pub queue: &'a Queue,
    pub profile: &'a DeviceProfile,
}

impl Planner<'_> {
    /// The type of positions below `longest`. GPUs are quicker with 32 bits. Compilers for CPUs make
    /// vectors more readily of 64, which need no widening.
    fn index_type(&self, longest: usize) -> Scalar {
        if self.has_groups() && longest < 1 << 31 { Scalar::U32 } else { Scalar::U64 }
    }

    fn has_groups(&self) -> bool {
        self.profile.group() > 1
    }
}

fn floor_power_of_two(number: usize) -> usize {
    1 << number.max(1).ilog2()
}
