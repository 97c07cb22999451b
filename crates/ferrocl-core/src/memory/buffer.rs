//! Owned device memory.

#![allow(unsafe_code)]

use std::sync::Arc;

use bytemuck::NoUninit;
use ferrocl_info::constants::MemObjectType;
use ferrocl_info::sys::cl_mem;
use ferrocl_info::{MemHandle, call};

use super::slice::Held;
use super::{Allocation, MemOptions, Svm, View};
use crate::error::Attempt;
use crate::types::ClType;
use crate::{Queue, Result, Scope, callback};

/// An array in device memory. Its operations are those of [`BufferSlice`](super::BufferSlice).
///
/// The constructors here use the current scope; each has an explicit form on [`Queue`]. A buffer may
/// be dropped while commands still use it.
///
/// ```
/// use ferrocl_core::{Buffer, with_default};
///
/// with_default(|| {
///     let mut numbers = Buffer::<f32>::zeros(3)?;
///     numbers.slice_mut(1..)?.write(&[0.5, 2.0])?;
///     assert_eq!(numbers.to_vec()?, [0.0, 0.5, 2.0]);
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[doc(alias("clCreateBuffer", "cl-buffer"))]
pub struct Buffer<T>(pub(super) Held<T>);

impl<T: ClType> Buffer<T> {
    /// `len` elements whose bytes are all zero.
    pub fn zeros(len: usize) -> Result<Self> {
        Scope::with_queue(|queue| queue.zeros(len))
    }

    /// `len` copies of `value`.
    pub fn filled(len: usize, value: T) -> Result<Self> {
        Scope::with_queue(|queue| queue.filled(len, value))
    }

    /// A copy of `data`.
    pub fn from_slice(data: &[T]) -> Result<Self> {
        Scope::with_queue(|queue| queue.upload(data))
    }

    /// `len` zeros, with memory flags or properties.
    pub fn zeros_with(len: usize, options: &MemOptions) -> Result<Self> {
        Scope::with_queue(|queue| queue.zeros_with(len, options))
    }

    /// A copy of `data`, with memory flags or properties.
    pub fn from_slice_with(data: &[T], options: &MemOptions) -> Result<Self> {
        Scope::with_queue(|queue| queue.upload_with(data, options))
    }

    /// A buffer whose storage is `data` itself: see [`Queue::adopt`].
    pub fn from_vec(data: Vec<T>) -> Result<Self> {
        Scope::with_queue(|queue| queue.adopt(data))
    }

    /// `len` zeros in shared virtual memory: see [`Queue::svm`].
    pub fn svm(len: usize, kind: Svm) -> Result<Self> {
        Scope::with_queue(|queue| queue.svm(len, kind))
    }

    pub(crate) fn over(allocation: Arc<Allocation>, len: usize) -> Self {
        Self(Held::hold(View::whole(allocation, len * size_of::<T>())))
    }

    /// Takes charge of a buffer that other code made, adding a reference to it.
    ///
    /// # Safety
    ///
    /// `raw` is a valid memory object on the queue's platform, and its contents are initialised. No
    /// other `Buffer` covers any of its memory, and other code uses that only inside
    /// [`Queue::external`] from now on.
    pub unsafe fn from_raw(queue: &Queue, raw: cl_mem) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let allocation =
            unsafe { Allocation::from_raw(queue, raw, |kind| kind == MemObjectType::Buffer)? };
        let len = allocation.size / size_of::<T>();
        let buffer = Self::over(Arc::new(allocation), len);
        queue.prepare_in_order(&buffer.view)?;
        Ok(buffer)
    }

    /// Shortens the buffer to at most `len` elements. It keeps its memory.
    pub fn truncate(&mut self, len: usize) {
        self.0.view.size = self.len().min(len) * size_of::<T>();
    }

    /// The same memory as elements of another type: [`cast`](super::BufferSlice::cast) by value.
    /// A refusal gives the buffer back.
    pub fn into_cast<U: ClType>(self) -> Result<Buffer<U>, crate::Refused<Self>>
    where
        T: NoUninit,
    {
        match self.check_cast::<U>() {
            Ok(()) => Ok(Buffer(Held::hold(self.0.view))),
            Err(error) => Err(crate::Refused::new(error, self)),
        }
    }

    /// Calls `action`, on a thread of the library's, once the driver has destroyed the memory.
    #[doc(alias = "clSetMemObjectDestructorCallback")]
    pub fn on_destroy(&self, action: impl FnOnce() + Send + 'static) -> Result<()> {
        self.view.allocation.export();
        on_destroy(self.view.allocation.object()?, action)
    }
}

pub(super) fn on_destroy(memory: &MemHandle, action: impl FnOnce() + Send + 'static) -> Result<()> {
    // SAFETY: the handle keeps the object alive, and the driver calls a destructor callback once.
    unsafe {
        callback::register_once(action, |notify, data| {
            call!(
                memory.platform(),
                clSetMemObjectDestructorCallback(memory.as_raw(), notify, data)
            )
        })
    }
    .attempting(|| "register a memory object's destructor callback".into())
}
