//! Turns fused operations into functions of the IR, and those and a skeleton into a program.

mod blueprint;
mod formula;
mod lower;
mod programs;

pub(crate) use self::blueprint::{Blueprint, Skeleton, Stage};
pub(crate) use self::formula::{Argument, Bindings, Closure, Formula, Step, Steps, Trace};
pub(crate) use self::programs::{Compiled, Programs};
