//! What a command is called in errors and traces.

use std::fmt;

use crate::work_size::WorkSize;

#[derive(Clone, Copy)]
pub(crate) enum Label<'a> {
    /// The kernel's name, and the size of its launch.
    Kernel(&'a str, &'a WorkSize),
    /// A verb, and the bytes that it moves.
    Memory(&'static str, usize),
    /// As `Memory`, for a marker that holds the place in the queue of what the host does itself.
    OnHost(&'static str, usize),
    /// A whole phrase.
    Other(&'static str),
    Marker,
    Barrier,
}

impl Label<'_> {
    /// Whether, given no wait list, it follows all earlier commands of an out-of-order queue too.
    pub(super) fn follows_all(self) -> bool {
        matches!(self, Self::Marker | Self::Barrier | Self::OnHost(..))
    }
}

/// Completes "could not …".
impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kernel(name, _) => write!(f, "launch kernel `{name}`"),
            Self::Memory(verb, bytes) | Self::OnHost(verb, bytes) => {
                write!(f, "{verb} {bytes} bytes")
            }
            Self::Other(phrase) => f.write_str(phrase),
            Self::Marker => f.write_str("enqueue a marker"),
            Self::Barrier => f.write_str("enqueue a barrier"),
        }
    }
}
