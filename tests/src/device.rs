//! The device under test. Without one, a test fails.

use std::sync::LazyLock;

use ferrocl_info::Device;

/// The default device, which `FERROCL_DEVICE` can change.
pub fn device() -> Device {
    static DEVICE: LazyLock<ferrocl_info::Result<Device>> =
        LazyLock::new(ferrocl_info::default_device);
    DEVICE.clone().unwrap_or_else(|error| panic!("{error}\n`cargo xtask test` installs a driver"))
}

/// The devices of that device's platform. There are two on PoCL under `cargo xtask test --driver`.
pub fn devices() -> Vec<Device> {
    device().platform().devices().unwrap()
}

/// The driver of the device under test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Driver {
    Pocl3,
    /// Any PoCL after version 3.
    Pocl7,
    Intel,
    Rusticl,
    Oclgrind,
    Nvidia,
    Other,
}

impl Driver {
    /// The driver of [`device`].
    pub fn current() -> Self {
        let device = device();
        match device.platform().name().unwrap().as_str() {
            "Portable Computing Language" => {
                match device.driver_version().unwrap().starts_with("3.") {
                    true => Self::Pocl3,
                    false => Self::Pocl7,
                }
            }
            "Intel(R) OpenCL" => Self::Intel,
            "rusticl" => Self::Rusticl,
            "Oclgrind" => Self::Oclgrind,
            "NVIDIA CUDA" => Self::Nvidia,
            _ => Self::Other,
        }
    }
}

/// `full`, or `small` on Oclgrind, which interprets kernels a thousand times slower.
pub fn scaled<T>(full: T, small: T) -> T {
    if Driver::current() == Driver::Oclgrind { small } else { full }
}
