//! Turns fused operations into functions of the IR, and those and a skeleton into a program.

mod formula;
mod lower;
mod programs;

pub(crate) use self::formula::{Argument, Closure, Formula, Step, Trace};
pub(crate) use self::programs::{Blueprint, Programs, Skeleton};
