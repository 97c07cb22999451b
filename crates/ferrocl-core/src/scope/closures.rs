//! Running a closure in a scope.

use ferrocl_info::Platform;

use super::{Scope, binding};
use crate::{Context, Error, Queue, Result};

/// Runs `body` on the best device of all: a discrete GPU, another GPU, a CPU, then the rest.
/// `FERROCL_DEVICE` chooses another by type, index or part of its name.
///
/// Leaving it waits for the queue and reports late errors. Every call uses the same context and
/// queue, so buffers from one call work in the next.
///
/// ```
/// use ferrocl_core::{Buffer, with_default};
///
/// let numbers = with_default(|| Buffer::from_slice(&[1, 2, 3]))?;
/// assert_eq!(numbers.to_vec()?, [1, 2, 3]);
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
pub fn with_default<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    try_with_default(body)
}

/// As [`with_default`], on the best device of `platform`.
pub fn with_platform<T>(platform: &Platform, body: impl FnOnce() -> Result<T>) -> Result<T> {
    try_with_platform(platform, body)
}

/// As [`with_default`], on the best device of `context`.
pub fn with_context<T>(context: &Context, body: impl FnOnce() -> Result<T>) -> Result<T> {
    try_with_context(context, body)
}

/// Runs `body` with `queue` bound. It does not wait, so work on several queues can overlap.
pub fn with_queue<T>(queue: &Queue, body: impl FnOnce() -> Result<T>) -> Result<T> {
    try_with_queue(queue, body)
}

/// As [`with_default`], for a closure that returns your own type of error.
///
/// ```
/// use ferrocl_core::{Buffer, try_with_default};
///
/// fn main() -> Result<(), Box<dyn std::error::Error>> {
///     try_with_default(|| {
///         let numbers = Buffer::<u8>::zeros("3".parse()?)?;
///         assert_eq!(numbers.len(), 3);
///         Ok(())
///     })
/// }
/// ```
pub fn try_with_default<T, E: From<Error>>(body: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    Scope::of_default()?.run_and_wait(body)
}

/// As [`with_platform`], for a closure that returns your own type of error.
pub fn try_with_platform<T, E: From<Error>>(
    platform: &Platform,
    body: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    Scope::of_device(&platform.best_device().map_err(Error::from)?)?.run_and_wait(body)
}

/// As [`with_context`], for a closure that returns your own type of error.
pub fn try_with_context<T, E: From<Error>>(
    context: &Context,
    body: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    Scope::of_context(context)?.run_and_wait(body)
}

/// As [`with_queue`], for a closure that returns your own type of error.
pub fn try_with_queue<T, E: From<Error>>(
    queue: &Queue,
    body: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    binding::bind(queue, body)
}
