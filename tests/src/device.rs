//! The device under test. Without one, a test fails.

use std::sync::LazyLock;

use ferrocl::{Context, Device, Queue, info, with_queue};

/// The default device, which `FERROCL_DEVICE` can change.
pub fn device() -> Device {
    static DEVICE: LazyLock<info::Result<Device>> = LazyLock::new(info::default_device);
    DEVICE.clone().unwrap_or_else(|error| panic!("{error}\n`cargo xtask test` installs a driver"))
}

/// The devices of that device's platform. There are two on PoCL under `cargo xtask test --driver`.
pub fn devices() -> Vec<Device> {
    device().platform().devices().unwrap()
}

/// The default queue of a new context, which no other test can disturb.
pub fn queue() -> Queue {
    Context::new(&[device()]).and_then(|context| context.default_queue()).unwrap()
}

/// Runs `body` in the scope of a new [`queue`], and fails on its error or on a late one.
#[track_caller]
pub fn scoped<T>(body: impl FnOnce() -> ferrocl::Result<T>) -> T {
    let queue = queue();
    with_queue(&queue, body).and_then(|value| queue.finish().map(|()| value)).unwrap()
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
