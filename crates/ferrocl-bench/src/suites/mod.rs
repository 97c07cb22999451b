//! The suites. Each prints one or more tables.

mod build;
mod first_transfer;
mod job;
mod launch;
mod memory;
mod overlap;
mod shapes;
mod temporaries;
mod transfer;

use crate::Result;
use crate::bench::Bench;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Suite {
    /// The cost of a launch
    Launch,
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
    /// Building a program in a new process
    Build,
    /// Upload, ten kernels with temporaries, download
    Job,
}

impl Suite {
    pub fn run(self, bench: &Bench) -> Result {
        match self {
            Self::Launch => launch::run(bench),
            Self::Transfer => transfer::run(bench),
            Self::FirstTransfer => first_transfer::run(bench),
            Self::Shapes => shapes::run(bench),
            Self::Memory => memory::run(bench),
            Self::Overlap => overlap::run(bench),
            Self::Temporaries => temporaries::run(bench),
            Self::Build => build::run(bench),
            Self::Job => job::run(bench),
        }
    }
}
