//! What can be known about a function without running it.

mod prover;
mod range;
mod relevance;
mod uniformity;

pub use self::prover::{Facts, Launch, Prover};
pub(crate) use self::range::Range;
pub(crate) use self::uniformity::check_barriers;
