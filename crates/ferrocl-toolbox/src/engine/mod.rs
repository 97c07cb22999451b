//! Generates, caches and launches the programs of all primitives.

mod blueprint;
mod builder;
mod call;
mod launcher;
mod programs;
mod source;
mod table;
mod tuning;

pub(crate) use self::blueprint::Algorithm;
pub(crate) use self::builder::Builder;
pub(crate) use self::call::{Call, invalid, same_length};
pub(crate) use self::launcher::{Launcher, Pass};
pub(crate) use self::source::{Source, View};
pub(crate) use self::table::Workload;
pub use self::tuning::{Path, Tuning};

pub(crate) const COLLECTIVE: &str = include_str!("collective.cl");
pub(crate) const LOOK_BACK: &str = include_str!("look_back.cl");
