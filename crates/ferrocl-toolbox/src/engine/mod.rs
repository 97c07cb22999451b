//! Generates, caches and launches the programs of all primitives.

mod builder;
mod call;
mod device_profile;
mod key;
mod launcher;
mod loop_limit;
mod profile;
mod programs;
mod report;
mod source;
mod status;
mod table;
mod tuning;

pub(crate) use self::builder::Builder;
pub(crate) use self::call::{Call, check_index_type, invalid, same_length};
pub use self::device_profile::DeviceProfile;
pub(crate) use self::key::Algorithm;
pub(crate) use self::launcher::{Launcher, OrNull, Pass};
pub(crate) use self::source::{Source, View};
pub(crate) use self::table::Workload;
pub use self::tuning::{Path, Tuning};

pub(crate) const BISECT: &str = include_str!("bisect.cl");
pub(crate) const COLLECTIVE: &str = include_str!("collective.cl");
pub(crate) const REPORT: &str = include_str!("report.cl");
pub(crate) const LOOK_BACK: &str = include_str!("look_back.cl");
