//! Owned device memory.

#![allow(unsafe_code)]

use std::sync::Arc;

use bytemuck::NoUninit;
use ferrocl_info::{MemHandle, call};

use super::slice::SizedSlice;
use super::{Allocation, Refused, View};
use crate::Result;
use crate::error::Attempt;
use crate::threads::{Worker, callback};
use crate::types::ClType;

/// An array in device memory. Its operations are those of [`BufferSlice`](super::BufferSlice).
///
/// The constructors here use the current scope; each has an explicit form on [`Queue`](crate::Queue). A buffer may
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
pub struct Buffer<T>(pub(super) SizedSlice<T>);

impl<T: ClType> Buffer<T> {
    pub(crate) fn over(allocation: Arc<Allocation>, len: usize) -> Self {
        Self(SizedSlice::over(View::whole(allocation, len * size_of::<T>())))
    }

    /// Shortens the buffer to at most `len` elements. It keeps its memory.
    pub fn truncate(&mut self, len: usize) {
        self.0.view.size = self.len().min(len) * size_of::<T>();
    }

    /// The same memory as elements of another type: [`cast`](super::BufferSlice::cast) by value.
    /// A refusal gives the buffer back.
    pub fn into_cast<U: ClType>(self) -> Result<Buffer<U>, Refused<Self>>
    where
        T: NoUninit,
    {
        match self.check_cast::<U>() {
            Ok(()) => Ok(Buffer(SizedSlice::over(self.0.view))),
            Err(error) => Err(Refused::new(error, self)),
        }
    }

    /// Calls `action`, on a thread of the library's, once the driver has destroyed the memory.
    #[doc(alias = "clSetMemObjectDestructorCallback")]
    pub fn on_destroy(&self, action: impl FnOnce() + Send + 'static) -> Result<()> {
        self.view.allocation.export();
        on_destroy(self.view.allocation.object()?, None, action)
    }
}

/// Frees `host_memory` once the driver has destroyed the object over it.
pub(crate) fn free_with(memory: &MemHandle, host_memory: impl Send + 'static) -> Result<()> {
    on_destroy(memory, Some(&callback::FREEING), || drop(host_memory))
}

fn on_destroy(
    memory: &MemHandle,
    worker: Option<&'static Worker>,
    action: impl FnOnce() + Send + 'static,
) -> Result<()> {
    // SAFETY: the handle keeps the object alive, and the driver calls a destructor callback once.
    unsafe {
        callback::register_once_on(worker, action, |notify, data| {
            call!(
                memory.platform(),
                clSetMemObjectDestructorCallback(memory.as_raw(), notify, data)
            )
        })
    }
    .attempting(|| "register a memory object's destructor callback".into())
}
