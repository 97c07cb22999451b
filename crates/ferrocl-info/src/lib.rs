#![doc = include_str!("../README.md")]
#![deny(unsafe_code)]

#[macro_use]
mod call;

mod choice;
mod counting;
mod decode;
mod driver;
#[cfg(unix)]
mod driver_list;
mod driver_lock;
mod enumeration;
mod error;
mod handles;
mod objects;
mod queries;
mod report;
#[cfg(feature = "serde")]
mod serialize;
mod source;
mod types;
mod value;

pub use choice::{
    DEVICE_VARIABLE, best_of, decent_platform, default_device, devices, select_device,
    sort_by_version,
};
pub use constants::Version;
pub use driver::Driver;
#[doc(hidden)]
pub use driver_lock::DriverGuard;
pub use enumeration::platforms;
pub use error::{Error, Result};
pub use ferrocl_sys as sys;
pub use ferrocl_sys::constants;
pub use handles::{
    ContextHandle, Device, EventHandle, KernelHandle, MemHandle, ProgramHandle, QueueHandle,
    SamplerHandle,
};
pub use objects::{Durations, Platform, Timestamps};
pub use report::{Field, Report};
pub use types::{
    DotProductAcceleration, Extensions, ImageFormat, NameVersion, Partition, PciBusInfo, Uuid,
    VersionText,
};
pub use value::Value;
