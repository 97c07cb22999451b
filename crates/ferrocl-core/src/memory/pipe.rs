//! Pipes: first-in first-out queues of packets between kernels.

#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use ferrocl_info::constants::{ErrorCode, MemFlags, MemObjectType};
use ferrocl_info::sys::cl_mem;
use ferrocl_info::{MemHandle, Version, create};

use super::allocation::checked_size;
use super::{Allocation, Storage, View, shortage};
use crate::error::{Attempt, require_version};
use crate::types::ClType;
use crate::{Error, Queue, Result, Scope};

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
    /// An empty pipe with room for `capacity` packets, in the current scope.
    pub fn new(capacity: u32) -> Result<Self> {
        Scope::with_queue(|queue| queue.pipe(capacity))
    }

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

    fn over(allocation: Allocation) -> Self {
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

impl Queue {
    /// An empty pipe with room for `capacity` packets.
    #[doc(alias = "clCreatePipe")]
    pub fn pipe<T: ClType>(&self, capacity: u32) -> Result<Pipe<T>> {
        let (context, platform, packet) = (self.context(), self.platform(), size_of::<T>());
        require_version(Version::V2_0, "pipes", self.device())?;
        context.require("pipes", |device| match device.api_version()? {
            version if version >= Version::V3_0 => device.pipe_support(),
            version => Ok(version >= Version::V2_0),
        })?;
        let largest = self.device().pipe_max_packet_size()?;
        if capacity == 0 || packet > largest as usize {
            let message = format!(
                "a pipe holds at least 1 packet of at most {largest} bytes, not {capacity} of {packet}"
            );
            return Err(Error::misuse(ErrorCode::InvalidPipeSize, message));
        }
        let size = checked_size(context, capacity as usize, packet)?;
        let flags = MemFlags::READ_WRITE | MemFlags::HOST_NO_ACCESS;
        let handle = shortage::making_room(|| {
            // SAFETY: the devices have pipes, and the new reference is ours.
            unsafe {
                create!(
                    platform,
                    clCreatePipe(
                        context.as_raw(),
                        flags.bits(),
                        packet as u32,
                        capacity,
                        std::ptr::null()
                    )
                )
                .map(|raw| MemHandle::from_raw(platform, raw))
            }
            .attempting(|| format!("create a pipe of {capacity} packets"))
        })?;
        Ok(Pipe::over(Allocation::new(self, Storage::Object(handle), size, flags)))
    }
}

impl<T: ClType> fmt::Debug for Pipe<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pipe<{}>", T::INFO.rust_name)
    }
}
