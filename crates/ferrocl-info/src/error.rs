//! What can go wrong in a driver call, a query or the choice of a device.

use std::fmt;

use crate::Version;
use crate::constants::ErrorCode;
use crate::sys::{INSTALL_ADVICE, LoadError, MissingSymbol};

/// The result of a driver call or query.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A driver call that failed, or was refused before it reached the driver.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The driver returned an error.
    #[error("{function} failed with {}", Explained(*code))]
    Call {
        /// The C function.
        function: &'static str,
        /// Its status, known to us or not.
        code: i32,
    },
    /// The driver refused a query.
    #[error("the query {query} failed with {}", Explained(*code))]
    Query {
        /// The query's C name.
        query: &'static str,
        /// The driver's status.
        code: i32,
    },
    /// There is no OpenCL library.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The library or driver lacks a function.
    #[error(transparent)]
    MissingSymbol(#[from] MissingSymbol),
    /// A function or query is newer than the platform.
    #[error("{function} needs OpenCL {needed}, but the platform has {found}")]
    TooOld {
        /// The C name of the function or query.
        function: &'static str,
        /// The first version that has it.
        needed: Version,
        /// The platform's version.
        found: Version,
    },
    /// A query belongs to an extension or optional feature that is absent.
    #[error("{query} needs {feature}, which the driver does not offer")]
    Unsupported {
        /// The C name of the query or function.
        query: &'static str,
        /// The extension or feature.
        feature: &'static str,
    },
    /// An argument does not suit the query, such as a buffer asked for its width.
    #[error("{reason}")]
    Misuse {
        /// The code that OpenCL has for this mistake.
        code: ErrorCode,
        /// What is wrong.
        reason: Box<str>,
    },
    /// The host has no room for the driver's answer.
    #[error("the driver's answer has {bytes} bytes, more than memory can hold")]
    HostMemory {
        /// The size of the answer.
        bytes: usize,
    },
    /// No platform has a usable device.
    #[error("no usable OpenCL device: {found}; {INSTALL_ADVICE}")]
    NoDevice {
        /// What there is instead.
        found: Box<str>,
    },
    /// No device fits the user's choice.
    #[error(
        "no OpenCL device matches {wanted}; give a type, an index or part of a name of:{listing}"
    )]
    NoMatch {
        /// The choice, and where it came from.
        wanted: Box<str>,
        /// The devices that there are, one a line.
        listing: Box<str>,
    },
    /// The call came from a thread-local destructor, after the driver's own state had gone.
    #[error("{function} was not called: this driver cannot be used from a thread that is exiting")]
    ThreadExiting {
        /// The C function.
        function: &'static str,
    },
}

impl Error {
    /// The error of a C function that returned `code`.
    #[cold]
    pub fn call(function: &'static str, code: i32) -> Self {
        Self::Call { function, code }
    }

    /// Turns a C function's status into a result.
    #[inline]
    pub fn check(function: &'static str, status: i32) -> Result<()> {
        if status == crate::sys::CL_SUCCESS { Ok(()) } else { Err(Self::call(function, status)) }
    }

    pub(crate) fn misuse(code: ErrorCode, reason: impl Into<Box<str>>) -> Self {
        Self::Misuse { code, reason: reason.into() }
    }

    /// The OpenCL status behind this error, if there is one.
    pub fn raw_code(&self) -> Option<i32> {
        match self {
            Self::Call { code, .. } | Self::Query { code, .. } => Some(*code),
            Self::Misuse { code, .. } => Some(code.code()),
            Self::NoDevice { .. } | Self::NoMatch { .. } => Some(ErrorCode::DeviceNotFound.code()),
            Self::HostMemory { .. } => Some(ErrorCode::OutOfHostMemory.code()),
            _ => None,
        }
    }

    /// That status, if it has a name.
    pub fn code(&self) -> Option<ErrorCode> {
        ErrorCode::from_code(self.raw_code()?)
    }
}

/// A status with its name and usual cause.
struct Explained(i32);

impl fmt::Display for Explained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match ErrorCode::from_code(self.0) {
            Some(code) => write!(f, "{code} ({}): {}", self.0, code.description()),
            None => write!(f, "the unknown status {}", self.0),
        }
    }
}
