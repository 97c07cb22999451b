//! What can be known about a function without running it.

mod phases;
mod prover;
mod range;
mod relevance;
mod uniformity;

pub(crate) use self::phases::{Kept, first_phase};
pub use self::prover::{Facts, Launch, Prover};
pub(crate) use self::range::Range;
pub(crate) use self::uniformity::check_barriers;
