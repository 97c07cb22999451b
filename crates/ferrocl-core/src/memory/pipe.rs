//! Pipes: first-in first-out queues of packets between kernels.

#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use ferrocl_info::MemHandle;
use ferrocl_info::constants::MemObjectType;
use ferrocl_info::sys::cl_mem;

use super::{Allocation, View};
use crate::types::ClType;
use crate::{Error, Queue, Result};

/// Packets on their way from one kernel to another. Pass `&mut pipe` for a `pipe` parameter: reading
/// one changes it too.
///
/// ```
/// use ferrocl_core::{Error, Pipe, with_default};
///
/// match with_default(|| Pipe::<f32>::new(256)) {
///     Ok(pipe) => assert_eq!(pipe.info()?.max_packets()?, 256),
///     Err(error) => assert!(matches!(error, Error::Unsupported { .. })),
/// }
/// # Ok::<(), Error>(())
/// ```
pub struct Pipe<T> {
    pub(crate) view: View,
    packet: PhantomData<T>,
}

impl<T: ClType> Pipe<T> {
    /// Takes charge of a pipe that other code made, adding a reference to it.
    ///
    /// # Safety
    ///
    /// `raw` is a valid memory object on the queue's platform, which other code uses only inside
    /// [`Queue::external`] from now on.
    pub unsafe fn from_raw(queue: &Queue, raw: cl_mem) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let allocation =
            unsafe { Allocation::from_raw(queue, raw, |kind| kind == MemObjectType::Pipe)? };
        let (packet, ours) = (allocation.object()?.packet_size()?, size_of::<T>());
        if packet as usize != ours {
            return Err(Error::invalid(format!(
                "the raw pipe's packets have {packet} bytes, not {ours}"
            )));
        }
        Ok(Self::over(allocation))
    }

    pub(crate) fn over(allocation: Allocation) -> Self {
        let size = allocation.size;
        Self { view: View::whole(Arc::new(allocation), size), packet: PhantomData }
    }

    /// The memory object, for queries.
    #[doc(alias = "clGetPipeInfo")]
    pub fn info(&self) -> Result<MemHandle> {
        self.view.object().cloned()
    }

    /// The raw handle, valid while `self` is.
    pub fn as_raw(&self) -> Result<cl_mem> {
        Ok(self.view.object()?.as_raw())
    }
}

impl<T: ClType> fmt::Debug for Pipe<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pipe<{}>", T::INFO.rust_name)
    }
}
