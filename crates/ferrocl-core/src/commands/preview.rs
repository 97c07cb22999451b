//! A look at both ends of a buffer.

use std::fmt;

use crate::types::ClType;
use crate::{BufferSlice, Queue, Result};

/// How many elements are shown at each end.
const SHOWN: usize = 3;

/// A buffer's first and last elements, which `{:?}` prints as `[0, 1, 2, .., 7, 8, 9] (10 of u8)`.
#[derive(Clone)]
pub struct Preview<T> {
    first: Vec<T>,
    /// Empty if `first` is all of them.
    last: Vec<T>,
    len: usize,
}

impl Queue {
    /// Reads the first and last three elements of `source`, for printing.
    ///
    /// ```
    /// use ferrocl_core::Context;
    ///
    /// let queue = Context::builder().build()?.default_queue()?;
    /// let halves = queue.filled(1000, 0.5f32)?;
    /// let shown = format!("{:.2?}", queue.preview(&halves)?);
    /// assert_eq!(shown, "[0.50, 0.50, 0.50, .., 0.50, 0.50, 0.50] (1000 of f32)");
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    pub fn preview<T: ClType>(&self, source: &BufferSlice<T>) -> Result<Preview<T>> {
        let len = source.len();
        if len <= 2 * SHOWN {
            return Ok(Preview { first: self.to_vec(source)?, last: Vec::new(), len });
        }
        let first = self.to_vec(&*source.slice(..SHOWN)?)?;
        Ok(Preview { first, last: self.to_vec(&*source.slice(len - SHOWN..)?)?, len })
    }
}

impl<T: ClType + fmt::Debug> fmt::Debug for Preview<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut list = f.debug_list();
        list.entries(&self.first);
        if !self.last.is_empty() {
            list.entry(&..).entries(&self.last);
        }
        list.finish()?;
        write!(f, " ({} of {})", self.len, T::INFO.rust_name)
    }
}
