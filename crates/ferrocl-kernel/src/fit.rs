//! Building generated code, and learning whether it fits its device.

use ferrocl_core::{Error, Kernel, ProgramBuilder, Queue};

/// CPU drivers keep private memory on a thread's stack, for a whole group at once.
pub const MOST_PRIVATE_BYTES: usize = 1 << 17;

/// Why a program cannot run.
pub enum Unfit {
    /// A smaller group may do.
    InThisGroup(Error),
    /// No group will do.
    Anywhere(Error),
}

impl From<Error> for Unfit {
    fn from(error: Error) -> Self {
        Self::Anywhere(error)
    }
}

/// A program's kernels, and what only their compiler knows of them.
pub struct Built {
    /// In no order.
    pub kernels: Vec<Kernel>,
    /// The largest group that they all can have.
    pub largest_group: usize,
    /// The most local memory that one of them takes.
    pub local_bytes: usize,
}

/// Builds `source` for the queue's device. Most drivers build a kernel that is too large and then
/// report its limits, but Adreno's refuses the build, and Apple's refuses to make the kernel.
pub fn build(queue: &Queue, source: ProgramBuilder) -> Result<Built, Unfit> {
    let device = queue.device();
    let program = source.devices(std::slice::from_ref(device)).build_in(&queue.context().unowned());
    let kernels = program.and_then(|program| program.kernels()).map_err(|error| match error {
        Error::Build(_) | Error::Driver { .. } => Unfit::InThisGroup(error),
        _ => Unfit::Anywhere(error),
    })?;
    let (mut largest_group, mut local_bytes) = (usize::MAX, 0);
    for kernel in &kernels {
        largest_group = largest_group.min(kernel.max_group_size(device)?);
        local_bytes = local_bytes.max(kernel.local_mem_size(device).map_err(Error::from)?);
    }
    Ok(Built { kernels, largest_group, local_bytes: local_bytes.try_into().unwrap_or(usize::MAX) })
}
