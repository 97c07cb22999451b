//! Making pipes.

#![allow(unsafe_code)]

use ferrocl_info::constants::{ErrorCode, MemFlags};
use ferrocl_info::{MemHandle, Version, create};

use crate::context::shortage;
use crate::error::{Attempt, require_version};
use crate::memory::{Allocation, Pipe, Storage, checked_size};
use crate::types::ClType;
use crate::{Error, Queue, Result};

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
