//! The one error type of the safe layers.

mod build;
mod diagnostic;

use std::error::Error as StdError;
use std::path::{Path, PathBuf};
use std::{fmt, iter};

use ferrocl_info::constants::ErrorCode;
use ferrocl_info::sys::variables::InvalidValue;
use ferrocl_info::{Device, Version};

pub use self::build::BuildError;
pub use self::diagnostic::{Diagnostic, Location, Severity};

/// The result of a ferrocl call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, with names, numbers and what to do about it.
///
/// `Display` includes the immediate cause, which [`source`](StdError::source) gives too. `Debug` is
/// that text and any deeper causes, so an error returned from `main` reads whole.
///
/// ```
/// use ferrocl_core::{Buffer, Error, constants::ErrorCode, with_default};
///
/// let error = with_default(|| Buffer::<u8>::zeros(4)?.write(&[1, 2])).unwrap_err();
/// assert!(matches!(error, Error::Misuse { .. }));
/// assert_eq!(error.code(), Some(ErrorCode::InvalidValue));
/// ```
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The call broke a rule, and was refused before it reached the driver.
    #[error("{message}")]
    Misuse {
        /// The rule, and the values that broke it.
        message: String,
        /// The code that OpenCL assigns to this mistake.
        code: ErrorCode,
    },
    /// The device or its driver lacks a feature.
    #[error("{} does not support {feature}", subject(device))]
    Unsupported {
        /// What is missing.
        feature: String,
        /// The device's name; empty if the feature is not one device's.
        device: String,
    },
    /// No queue is bound on this thread or for the process.
    #[error(
        "no OpenCL queue is bound on this thread: call this inside `with_default(|| ...)` or \
         `scope.run(|| ...)`, call `set_default()` first, or use the form that takes a queue or \
         context"
    )]
    NoScope,
    /// The driver refused or failed a call.
    #[error("could not {action}: {cause}")]
    Driver {
        /// What was attempted.
        action: String,
        /// What the driver answered.
        #[source]
        cause: ferrocl_info::Error,
    },
    /// No device was found, or the driver refused a query.
    #[error("{0}")]
    Query(#[source] ferrocl_info::Error),
    /// A program did not compile or link.
    #[error(transparent)]
    Build(Box<BuildError>),
    /// A command failed after it was enqueued, or depends on one that did.
    #[error("{message}")]
    Failed {
        /// The command, then "because" and the cause.
        message: String,
        /// The failed command's status, which is negative.
        status: i32,
    },
    /// A callback panicked on one of the library's threads.
    #[error("a callback panicked: {0}")]
    Panicked(String),
    /// The host has no memory for a vector or another allocation of ours.
    #[error("the host has no room for {len} elements of {element_size} bytes")]
    #[non_exhaustive]
    HostMemory {
        /// The number of elements.
        len: usize,
        /// The bytes of each.
        element_size: usize,
    },
    /// A file could not be read or written, or `?` was used on an I/O error.
    #[error("{}{cause}", prefix(path))]
    Io {
        /// The file; empty if it is not known.
        path: PathBuf,
        /// What the system answered.
        #[source]
        cause: std::io::Error,
    },
    /// The caller's own error, carried out of a scope by [`Error::other`].
    #[error("{0}")]
    Other(#[source] Box<dyn StdError + Send + Sync>),
}

impl Error {
    /// Wraps any error or message, so that `?` can carry it out of a scope.
    pub fn other(error: impl Into<Box<dyn StdError + Send + Sync>>) -> Self {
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

    /// The first error of type `E` among this one and its causes.
    ///
    /// ```
    /// use std::num::ParseIntError;
    ///
    /// let error = ferrocl_core::Error::other("three".parse::<u32>().unwrap_err());
    /// assert!(error.downcast_ref::<ParseIntError>().is_some());
    /// ```
    pub fn downcast_ref<E: StdError + 'static>(&self) -> Option<&E> {
        self.chain().find_map(|error| error.downcast_ref())
    }

    fn chain(&self) -> impl Iterator<Item = &(dyn StdError + 'static)> {
        iter::successors(Some(self as &dyn StdError), |&error| error.source())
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
            Self::HostMemory { .. } => Some(ErrorCode::OutOfHostMemory.code()),
            Self::NoScope | Self::Panicked(_) | Self::Io { .. } | Self::Other(_) => None,
        }
    }

    /// The most common misuse: a size, offset or value that is out of range.
    #[cold]
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::misuse(ErrorCode::InvalidValue, message)
    }

    /// The host could not allocate `len` elements of `T`.
    #[cold]
    pub(crate) fn host_memory<T>(len: usize) -> Self {
        Self::HostMemory { len, element_size: size_of::<T>() }
    }

    /// The error for a `cause` that stopped `action`, which completes "could not …".
    #[cold]
    pub(crate) fn while_attempting(action: String, cause: ferrocl_info::Error) -> Self {
        match cause.into() {
            Self::Driver { cause, .. } => Self::Driver { action, cause },
            Self::Misuse { message, code } => {
                Self::misuse(code, format!("could not {action}: {message}"))
            }
            other => other,
        }
    }
}

fn subject(device: &str) -> String {
    if device.is_empty() { "the OpenCL driver".into() } else { format!("device `{device}`") }
}

fn prefix(path: &Path) -> String {
    if path.as_os_str().is_empty() { String::new() } else { format!("{}: ", path.display()) }
}

/// Lets `?` carry an I/O error out of a scope. [`Error::io`] also names the file.
impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        Self::io(PathBuf::new(), cause)
    }
}

/// A cause has the same variant whichever layer meets it.
impl From<ferrocl_info::Error> for Error {
    #[cold]
    fn from(cause: ferrocl_info::Error) -> Self {
        use ferrocl_info::Error as Info;
        let lacking = |feature| Self::Unsupported { feature, device: String::new() };
        match cause {
            Info::Misuse { code, reason } => Self::misuse(code, reason),
            Info::Unsupported { query, feature } => {
                lacking(format!("{query}, which needs {feature}"))
            }
            Info::TooOld { .. } => lacking(format!("this call: {cause}")),
            Info::MissingSymbol(symbol) => lacking(format!("this call: {symbol}")),
            Info::HostMemory { bytes } => Self::host_memory::<u8>(bytes),
            Info::Call { .. } | Info::ThreadExiting { .. } => {
                Self::Driver { action: "complete an OpenCL call".into(), cause }
            }
            _ => Self::Query(cause),
        }
    }
}

#[doc(hidden)]
impl From<InvalidValue> for Error {
    fn from(error: InvalidValue) -> Self {
        Self::invalid(error.to_string())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.to_string();
        for cause in self.chain().skip(1).map(ToString::to_string) {
            if !text.contains(&cause) {
                text = format!("{text}\ncaused by: {cause}");
            }
        }
        f.write_str(&text)
    }
}

/// Adds what was attempted to a driver's answer.
pub(crate) trait Attempt<T> {
    /// `action` completes "could not …".
    fn attempting(self, action: impl FnOnce() -> String) -> Result<T>;
}

impl<T> Attempt<T> for ferrocl_info::Result<T> {
    fn attempting(self, action: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| Error::while_attempting(action(), cause))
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
