//! An error that gives back what the call had taken.

use std::fmt;

use crate::Error;

/// An error, with the value that the call had taken, so that it is not lost. `?` keeps the error.
pub struct Refused<O> {
    /// Why the call failed.
    pub error: Error,
    /// What it was given.
    pub value: O,
}

impl<O> Refused<O> {
    pub(crate) fn new(error: Error, value: O) -> Self {
        Self { error, value }
    }
}

impl<O> From<Refused<O>> for Error {
    fn from(refused: Refused<O>) -> Self {
        refused.error
    }
}

impl<O> fmt::Display for Refused<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.error, f)
    }
}

impl<O> fmt::Debug for Refused<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.error, f)
    }
}

impl<O> std::error::Error for Refused<O> {}
