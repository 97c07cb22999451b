//! The suites. Each prints one or more tables.

mod algorithms;
mod bandwidth;
mod build;
mod cliffs;
mod first_primitive;
mod first_transfer;
mod growth;
mod job;
mod kernels;
mod launch;
mod memory;
mod narrow;
mod overlap;
pub mod primitives;
mod shapes;
mod temporaries;
mod tensors;
mod transfer;

use crate::Result;
use crate::bench::Bench;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Suite {
    /// The cost of a launch
    Launch,
    /// Twelve kernels in Rust beside unchecked OpenCL C, and their launches
    Kernels,
    /// Uploads and downloads, from 4 bytes to 1 GiB
    Transfer,
    /// The first large transfer of a process
    FirstTransfer,
    /// Rectangle and image transfers
    Shapes,
    /// Copies, fills, mappings, and pinned and shared memory
    Memory,
    /// Non-blocking transfers beside kernels on another queue
    Overlap,
    /// A step that allocates, uses and drops a buffer
    Temporaries,
    /// Each kind of object and of pending work, at n and at ten times n
    Growth,
    /// Building a program in a new process
    Build,
    /// Upload, ten kernels with temporaries, download
    Job,
    /// Sum, scan, filter and sort beside Boost.Compute, PyOpenCL and CUB
    Primitives,
    /// The primitives by key, by segment and by order, beside Boost.Compute and CUB
    Algorithms,
    /// Primitives on 8- and 16-bit elements against the device's copy bandwidth
    Narrow,
    /// The other primitives against the device's copy bandwidth
    Bandwidth,
    /// Primitives on ordered keys, odd lengths and 64-bit types
    Cliffs,
    /// The first call of a primitive, which compiles it
    FirstPrimitive,
    /// Element-wise work and reductions of tensors beside CuPy, JAX and pyopencl.array
    Tensors,
    /// Matrix products beside CLBlast, ndarray and cuBLAS
    Products,
    /// k-means, conjugate gradient and training a network beside CuPy
    TensorPrograms,
}

impl Suite {
    pub fn run(self, bench: &Bench) -> Result {
        match self {
            Self::Launch => launch::run(bench),
            Self::Kernels => kernels::run(bench),
            Self::Transfer => transfer::run(bench),
            Self::FirstTransfer => first_transfer::run(bench),
            Self::Shapes => shapes::run(bench),
            Self::Memory => memory::run(bench),
            Self::Overlap => overlap::run(bench),
            Self::Temporaries => temporaries::run(bench),
            Self::Growth => growth::run(bench),
            Self::Build => build::run(bench),
            Self::Job => job::run(bench),
            Self::Primitives => primitives::run(bench),
            Self::Algorithms => algorithms::run(bench),
            Self::Narrow => narrow::run(bench),
            Self::Bandwidth => bandwidth::run(bench),
            Self::Cliffs => cliffs::run(bench),
            Self::FirstPrimitive => first_primitive::run(bench),
            Self::Tensors => tensors::jobs::run(bench),
            Self::Products => tensors::products::run(bench),
            Self::TensorPrograms => tensors::programs::run(bench),
        }
    }
}
