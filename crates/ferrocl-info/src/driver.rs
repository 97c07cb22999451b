//! Which driver a platform is, and this crate's workarounds for drivers.

use std::time::Duration;

use crate::Device;

/// The implementation behind a [`Platform`](crate::Platform).
///
/// To learn what a device can do, query it. This is for faults and habits that no query reveals.
///
/// ```
/// use ferrocl_info::Driver;
///
/// let device = ferrocl_info::default_device()?;
/// if device.platform().driver() == Driver::Oclgrind {
///     println!("this is a simulator: keep the input small");
/// }
/// # Ok::<(), ferrocl_info::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Driver {
    /// The Oclgrind simulator.
    Oclgrind,
    /// Mesa's rusticl, on any device.
    Rusticl,
    /// PoCL, on any device.
    Pocl,
    /// Intel's runtime for CPUs.
    IntelCpu,
    /// Intel's runtime for GPUs.
    IntelGpu,
    /// Intel's emulator of FPGAs, which runs on the CPU.
    IntelFpgaEmulator,
    /// NVIDIA's driver.
    Nvidia,
    /// AMD's own driver, of ROCm or for Windows.
    Amd,
    /// The OpenCL of macOS.
    Apple,
    /// Any other.
    Other,
}

impl Driver {
    /// The driver of the platform with this `CL_PLATFORM_NAME` and `CL_PLATFORM_VERSION`.
    pub(crate) fn identify(name: &str, version: &str) -> Self {
        match name.trim() {
            "Oclgrind" => Self::Oclgrind,
            "rusticl" => Self::Rusticl,
            "Portable Computing Language" => Self::Pocl,
            "NVIDIA CUDA" => Self::Nvidia,
            "AMD Accelerated Parallel Processing" => Self::Amd,
            "Apple" => Self::Apple,
            "Intel(R) OpenCL" => Self::IntelCpu,
            name if name.starts_with("Intel(R) CPU Runtime") => Self::IntelCpu,
            name if name.starts_with("Intel(R) FPGA Emulation") => Self::IntelFpgaEmulator,
            name if name.starts_with("Intel(R)") && name.ends_with("Graphics") => Self::IntelGpu,
            // A platform can be renamed, as by `POCL_PLATFORM_NAME_OVERRIDE`.
            _ if version.to_lowercase().contains("pocl") => Self::Pocl,
            _ if version.contains("Oclgrind") => Self::Oclgrind,
            _ => Self::Other,
        }
    }

    /// Oclgrind is not thread-safe, even across contexts.
    pub(crate) fn is_thread_safe(self) -> bool {
        self != Self::Oclgrind
    }

    /// PoCL frees a sub-device that a queue still uses, so none is ever released.
    pub(crate) fn frees_sub_devices_in_use(self) -> bool {
        self == Self::Pocl
    }

    /// Whether its devices are far slower than the CPU that plays them, whatever type they claim.
    pub(crate) fn is_emulator(self) -> bool {
        matches!(self, Self::Oclgrind | Self::IntelFpgaEmulator)
    }

    /// rusticl 22 has no clock, and gives the constants 0 to 3 as a command's times.
    pub(crate) fn is_placeholder_time(self, count: u64) -> bool {
        self == Self::Rusticl && count <= 3
    }

    /// The unit of profiling times, given a way to ask who made the platform's devices.
    pub(crate) fn profiling_unit(self, vendors: impl FnOnce() -> Vec<String>) -> ProfilingUnit {
        if self == Self::Apple && vendors().iter().any(|vendor| vendor == "Apple") {
            ProfilingUnit::AppleSiliconTick
        } else {
            ProfilingUnit::Nanosecond
        }
    }
}

impl Device {
    /// Whether it is Mesa's llvmpipe, which plays a GPU on the CPU, under rusticl or Clover.
    #[doc(hidden)]
    pub fn is_llvmpipe(&self) -> bool {
        self.name().is_ok_and(|name| name.starts_with("llvmpipe"))
    }
}

/// What a driver counts in `clGetEventProfilingInfo`.
#[derive(Clone, Copy, Default)]
pub(crate) enum ProfilingUnit {
    /// As the specification says.
    #[default]
    Nanosecond,
    /// On Apple's own GPUs, the 24 MHz ticks of `mach_absolute_time`.
    AppleSiliconTick,
}

impl ProfilingUnit {
    pub fn times(self, count: u64) -> Duration {
        match self {
            Self::Nanosecond => Duration::from_nanos(count),
            Self::AppleSiliconTick => Duration::from_nanos(count) * 125 / 3,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Driver::{self, *};

    #[test]
    fn drivers_are_known_by_the_names_that_they_ship_with() {
        for (name, version, driver) in [
            ("Intel(R) OpenCL", "OpenCL 3.0 LINUX", IntelCpu),
            ("Intel(R) CPU Runtime for OpenCL(TM) Applications", "OpenCL 2.1 LINUX", IntelCpu),
            ("Intel(R) OpenCL Graphics", "OpenCL 3.0 ", IntelGpu),
            ("Intel(R) OpenCL HD Graphics", "OpenCL 3.0 ", IntelGpu),
            ("Intel(R) FPGA Emulation Platform for OpenCL(TM)", "OpenCL 1.2", IntelFpgaEmulator),
            ("Intel(R) FPGA SDK for OpenCL(TM)", "OpenCL 1.0", Other),
            ("AMD Accelerated Parallel Processing", "OpenCL 2.1 AMD-APP (3625.0)", Amd),
            ("NVIDIA CUDA ", "OpenCL 3.0 CUDA 13.0.97", Nvidia),
            ("Renamed", "OpenCL 3.0 PoCL 7.1  Linux", Pocl),
            ("Clover", "OpenCL 1.1 Mesa 22.3.6", Other),
            ("", "", Other),
        ] {
            assert_eq!(Driver::identify(name, version), driver, "{name}");
        }
    }
}
