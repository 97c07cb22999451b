//! Ordering commands with another API's on the device: `cl_khr_external_semaphore`.

#![allow(unsafe_code)]

use std::fmt;
use std::ptr::null;
use std::sync::Arc;

use ferrocl_info::constants::ErrorCode;
use ferrocl_info::sys::{SemaphoreApi, cl_semaphore_khr};
use ferrocl_info::{Device, call, create};

use super::ExternalHandle;
use crate::error::{Attempt, require};
use crate::order::{Command, Enqueue, Label};
use crate::{Context, Error, Queue, Result};

const TYPE: u64 = 0x203d;
const BINARY: u64 = 1;
const DEVICE_HANDLE_LIST: u64 = 0x2053;

/// A binary semaphore that another API has exported: see [`Queue::import_semaphore`].
///
/// It may be dropped while commands still use it.
#[doc(alias = "cl_semaphore_khr")]
pub struct Semaphore {
    raw: cl_semaphore_khr,
    api: SemaphoreApi,
    context: Context,
    device: Device,
}

// SAFETY: OpenCL's objects are tied to no thread, and its calls on them are thread-safe.
unsafe impl Send for Semaphore {}
// SAFETY: as above.
unsafe impl Sync for Semaphore {}

impl Queue {
    /// A binary semaphore that another API has exported, for the queues of this context and device.
    ///
    /// # Safety
    ///
    /// `handle` is of such a semaphore on this device. Across both APIs, each signal is followed by
    /// one wait, and each wait is enqueued after its signal.
    #[doc(alias("clCreateSemaphoreWithPropertiesKHR", "cl_khr_external_semaphore"))]
    pub unsafe fn import_semaphore(&self, handle: ExternalHandle) -> Result<Semaphore> {
        let (context, device, platform) = (self.context(), self.device(), self.platform());
        let (extension, property) = match handle {
            #[cfg(unix)]
            ExternalHandle::OpaqueFd(_) => ("cl_khr_external_semaphore_opaque_fd", 0x2055),
            #[cfg(unix)]
            ExternalHandle::DmaBuf(_) => {
                return Err(Error::invalid("a dma_buf is memory, and no semaphore"));
            }
            ExternalHandle::OpaqueWin32(_) => ("cl_khr_external_semaphore_win32", 0x2056),
            ExternalHandle::OpaqueWin32Kmt(_) => ("cl_khr_external_semaphore_win32", 0x2057),
        };
        require(device.has_extension(extension), extension, device)?;
        let mut list = vec![TYPE, BINARY, property, handle.value()];
        // Early revisions number this property differently, so it is left out where it may be.
        if context.devices().len() > 1 {
            list.extend([DEVICE_HANDLE_LIST, device.as_raw().expose_provenance() as u64, 0]);
        }
        list.push(0);
        let api = platform.extension::<SemaphoreApi>();
        // SAFETY: the list is as the extension asks, and the caller vouches for the handle.
        let raw = unsafe {
            create!(
                platform,
                api.clCreateSemaphoreWithPropertiesKHR(context.as_raw(), list.as_ptr())
            )
        }
        .attempting(|| "import a semaphore".into())?;
        handle.leave_to_driver();
        Ok(Semaphore { raw, api, context: context.clone(), device: device.clone() })
    }

    /// Holds back this queue's later commands until the other API has signalled `semaphores`.
    #[doc(alias = "clEnqueueWaitSemaphoresKHR")]
    pub fn wait_semaphores(&self, semaphores: &[&Semaphore]) -> Result<()> {
        let Some(command) = self.submit_on_semaphores(semaphores, false)? else { return Ok(()) };
        self.context().tracker().may_wait_for_host(&command);
        if !self.core().in_order {
            self.after_commands([command]).barrier()?;
        }
        Ok(())
    }

    /// Signals `semaphores` once this queue's earlier commands have ended, and flushes it.
    #[doc(alias = "clEnqueueSignalSemaphoresKHR")]
    pub fn signal_semaphores(&self, semaphores: &[&Semaphore]) -> Result<()> {
        if !self.core().in_order {
            self.bare().barrier()?;
        }
        self.submit_on_semaphores(semaphores, true)?;
        self.flush()
    }

    fn submit_on_semaphores(
        &self,
        semaphores: &[&Semaphore],
        signals: bool,
    ) -> Result<Option<Arc<Command>>> {
        let Some(first) = semaphores.first() else { return self.submit_nothing().map(|()| None) };
        let label = Label::Other(if signals { "signal semaphores" } else { "wait for semaphores" });
        if semaphores
            .iter()
            .any(|each| each.context != *self.context() || each.device != *self.device())
        {
            let message = format!("cannot {label}: one was imported for another context or device");
            return Err(Error::misuse(ErrorCode::InvalidContext, message));
        }
        let raw: Vec<_> = semaphores.iter().map(|each| each.raw).collect();
        let (api, len, raw) = (first.api, raw.len() as u32, raw.as_ptr());
        let command = self.submit_awaited(label, &[], &mut |with| {
            let Enqueue { platform, queue, count, list, event, .. } = with;
            // SAFETY: the semaphores are alive and of this queue's device, and binary ones have no payload.
            unsafe {
                match signals {
                    true => call!(
                        platform,
                        api.clEnqueueSignalSemaphoresKHR(
                            queue,
                            len,
                            raw,
                            null(),
                            count,
                            list,
                            event
                        )
                    ),
                    false => call!(
                        platform,
                        api.clEnqueueWaitSemaphoresKHR(queue, len, raw, null(), count, list, event)
                    ),
                }
            }
        })?;
        Ok(Some(command))
    }
}

impl Semaphore {
    /// The raw handle, valid while `self` is.
    pub fn as_raw(&self) -> cl_semaphore_khr {
        self.raw
    }
}

impl Drop for Semaphore {
    fn drop(&mut self) {
        let api = self.api;
        // SAFETY: this is our one reference; the driver keeps a semaphore that commands still use.
        let _ = unsafe { call!(self.context.platform(), api.clReleaseSemaphoreKHR(self.raw)) };
    }
}

impl fmt::Debug for Semaphore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Semaphore").field("device", &self.device).finish_non_exhaustive()
    }
}
