//! Drivers that the tests cannot run, played by the real one under their names.
//!
//! Each behaviour comes from the vendor's source code or from a public report, named where it is
//! played. None has been compared with the hardware.

mod amd;
mod apple;
mod compiler;
mod identity;
mod intel;
mod mobile;

pub use amd::{amd_gfx90a, amd_gfx803, events_need_their_queue};
pub use apple::apple_m1;
pub use identity::{CPU, Identity};
pub use intel::{INTEL_FPGA_EMULATOR, intel_gpu};
pub use mobile::{adreno, videocore};

/// The largest group that a kernel of [`apple_m1`] or [`adreno`] may require. Their devices claim
/// more, as real ones do: the limit depends on the kernel's registers.
pub const LARGEST_REQUIRED_GROUP: usize = 64;
