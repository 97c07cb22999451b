//! Fits traced work to a device: which skeleton it gets, and how its groups share it.

mod chain;
mod launch;
mod map;
mod product;
mod reduce;

use std::sync::Arc;

use ferrocl_core::Queue;
use ferrocl_ir::Scalar;
use ferrocl_toolbox::DeviceProfile;

pub(crate) use self::chain::Chain;
pub(crate) use self::launch::Launch;
pub use self::launch::{KernelKind, PlannedKernel};
pub(crate) use self::product::Matrices;
pub(crate) use self::reduce::Reduction;
use crate::graph::Node;

/// The most arguments that a skeleton and a plain store add to those of the traces.
const OTHER_ARGUMENTS: usize = 20;

/// Where a piece of work leaves its result. `None` is a buffer that the caller supplies.
pub(crate) type Output = Option<Arc<Node>>;

/// Makes the launches for one queue. Nothing here runs.
pub(crate) struct Planner<'a> {
    pub queue: &'a Queue,
    pub profile: &'a DeviceProfile,
    /// The most work-items of a group: the profile's, or fewer if a kernel did not fit.
    pub group: usize,
}

impl Planner<'_> {
    /// The type of positions below `longest`. GPUs are quicker with 32 bits. Compilers for CPUs make
    /// vectors more readily of 64, which need no widening.
    fn index_type(&self, longest: usize) -> Scalar {
        if self.has_groups() && longest < 1 << 31 { Scalar::U32 } else { Scalar::U64 }
    }

    /// Whether a kernel can take so many arguments for its traces.
    pub fn takes(&self, arguments: usize) -> bool {
        arguments + OTHER_ARGUMENTS <= self.profile.most_arguments()
    }

    /// How many elements a work-item in a group computes at once. llvmpipe has no latency to hide, and
    /// its time to compile grows faster than the code.
    fn items(&self) -> usize {
        if self.profile.limits_loops() { 1 } else { 4 }
    }

    fn has_groups(&self) -> bool {
        self.group > 1
    }
}

fn floor_power_of_two(number: usize) -> usize {
    1 << number.max(1).ilog2()
}
