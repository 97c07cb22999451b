//! The one error type of the safe layers.

use std::fmt;
use std::path::PathBuf;

use ferrocl_info::constants::ErrorCode;
use ferrocl_info::{Device, Version};

use crate::program::BuildError;

/// The result of a ferrocl call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, with names, numbers and what to do about it.
///
/// `Debug` prints the same text as `Display`, so an error returned from `main` reads well.
///
/// ```
/// use ferrocl_core::{Buffer, Error, constants::ErrorCode, with_default};
///
/// let error = with_default(|| Buffer::<u8>::zeros(4)?.write(&[1, 2])).unwrap_err();
/// assert!(matches!(error, Error::Misuse { .. }));
/// assert_eq!(error.code(), Some(ErrorCode::InvalidValue));
/// ```
#[non_exhaustive]
pub enum Error {
    /// The call broke a rule, and was refused before it reached the driver.
    Misuse {
        /// The rule, and the values that broke it.
        message: String,
        /// The code that OpenCL assigns to this mistake.
        code: ErrorCode,
    },
    /// The device lacks a feature.
    Unsupported {
        /// What is missing.
        feature: String,
        /// The device's name.
        device: String,
    },
    /// No queue is bound on this thread or for the process.
    NoScope,
    /// The driver refused or failed a call.
    Driver {
        /// What was attempted.
        action: String,
        /// What the driver answered.
        cause: ferrocl_info::Error,
    },
    /// Finding a device, or querying an object, failed.
    Query(ferrocl_info::Error),
    /// A program did not compile or link.
    Build(Box<BuildError>),
    /// A command failed after it was enqueued, or depends on one that did.
    Failed {
        /// The command and the cause.
        message: String,
        /// The failed command's status, which is negative.
        status: i32,
    },
    /// A callback panicked on one of the library's threads.
    Panicked(String),
    /// A file could not be read or written.
    Io {
        /// The file.
        path: PathBuf,
        /// What the system answered.
        cause: std::io::Error,
    },
    /// The caller's own error, carried out of a scope by [`Error::other`].
    Other(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps any error or message, so that `?` can carry it out of a scope.
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Other(error.into())
    }

    /// A refused call. Libraries built on ferrocl report their own checks with this.
    #[cold]
    pub fn misuse(code: ErrorCode, message: impl Into<String>) -> Self {
        Self::Misuse { message: message.into(), code }
    }

    /// A feature that `device` lacks.
    #[cold]
    pub fn unsupported(feature: impl Into<String>, device: &Device) -> Self {
        Self::Unsupported { feature: feature.into(), device: device_name(device) }
    }

    /// A failure to read or write `path`.
    pub fn io(path: impl Into<PathBuf>, cause: std::io::Error) -> Self {
        Self::Io { path: path.into(), cause }
    }

    /// The OpenCL error code, if there is one that this library knows.
    pub fn code(&self) -> Option<ErrorCode> {
        self.raw_code().and_then(ErrorCode::from_code)
    }

    /// The OpenCL error code as a number, known or not.
    pub fn raw_code(&self) -> Option<i32> {
        match self {
            Self::Misuse { code, .. } => Some(code.code()),
            Self::Unsupported { .. } => Some(ErrorCode::InvalidOperation.code()),
            Self::Driver { cause, .. } | Self::Query(cause) => cause.raw_code(),
            Self::Build(error) => Some(error.code().code()),
            Self::Failed { status, .. } => Some(*status),
            Self::NoScope | Self::Panicked(_) | Self::Io { .. } | Self::Other(_) => None,
        }
    }

    /// The most common misuse: a size, offset or value that is out of range.
    #[cold]
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::misuse(ErrorCode::InvalidValue, message)
    }
}

/// Lets `?` carry an I/O error out of a scope, as [`Error::Other`]. [`Error::io`] also names the file.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::other(error)
    }
}

impl From<ferrocl_info::Error> for Error {
    fn from(error: ferrocl_info::Error) -> Self {
        Self::Query(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Misuse { message, .. } | Self::Failed { message, .. } => f.write_str(message),
            Self::Unsupported { feature, device } => {
                write!(f, "device `{device}` does not support {feature}")
            }
            Self::NoScope => f.write_str(
                "no OpenCL queue is bound on this thread: call this inside `with_default(|| ...)` \
                 or `scope.run(|| ...)`, call `set_default()` first, or use the form that takes a \
                 queue or context",
            ),
            Self::Driver { action, cause } => write!(f, "could not {action}: {cause}"),
            Self::Query(error) => error.fmt(f),
            Self::Build(error) => error.fmt(f),
            Self::Panicked(message) => write!(f, "a callback panicked: {message}"),
            Self::Io { path, cause } => write!(f, "{}: {cause}", path.display()),
            Self::Other(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {
    /// Only of the caller's own error: every other message already includes its cause.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Other(error) = self { error.source() } else { None }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Adds what was attempted to a driver's answer.
pub(crate) trait Attempt<T> {
    /// `action` completes "could not …".
    fn attempting(self, action: impl FnOnce() -> String) -> Result<T>;
}

impl<T> Attempt<T> for ferrocl_info::Result<T> {
    fn attempting(self, action: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| Error::Driver { action: action(), cause })
    }
}

/// Refuses a feature unless the device has it.
pub(crate) fn require(supported: bool, feature: &str, device: &Device) -> Result<()> {
    if supported { Ok(()) } else { Err(Error::unsupported(feature, device)) }
}

/// Refuses a feature on a platform from before it existed.
pub(crate) fn require_version(first: Version, feature: &str, device: &Device) -> Result<()> {
    let found = device.platform().api_version();
    require(found >= first, &format!("{feature} (OpenCL {first}; it has {found})"), device)
}

/// The device's name for a message, which must not fail in turn.
pub(crate) fn device_name(device: &Device) -> String {
    device.name().unwrap_or_else(|_| "unnamed".into())
}
