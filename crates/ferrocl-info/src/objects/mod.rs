//! What each object offers beyond its table of queries.

mod context;
mod device;
mod event;
mod kernel;
mod memory;
mod platform;
mod program;

pub use device::Timestamps;
pub use event::Durations;
pub use platform::Platform;

use crate::constants::ErrorCode;
use crate::source::{Source, Subject};
use crate::*;

/// The sources of queries that take nothing but the object.
macro_rules! sources {
    ($($Handle:ident::$source:ident = $function:ident;)+) => {$(
        impl $Handle {
            pub(crate) fn $source(&self) -> Result<Source<'_>> {
                let platform = self.platform();
                Ok(Source { platform, subject: Subject::Object(&platform.api().$function, self.as_raw()) })
            }
        }
    )+};
}

sources! {
    ContextHandle::subject = clGetContextInfo;
    QueueHandle::subject = clGetCommandQueueInfo;
    MemHandle::subject = clGetMemObjectInfo;
    MemHandle::unchecked_image = clGetImageInfo;
    MemHandle::unchecked_pipe = clGetPipeInfo;
    SamplerHandle::subject = clGetSamplerInfo;
    ProgramHandle::subject = clGetProgramInfo;
    KernelHandle::subject = clGetKernelInfo;
    EventHandle::subject = clGetEventInfo;
    EventHandle::profiling = clGetEventProfilingInfo;
}

/// Refuses another driver's device, which this driver would read as one of its own.
fn check_platform(platform: Platform, device: &Device) -> Result<()> {
    if device.platform() == platform {
        return Ok(());
    }
    let reason = format!("the device {} is of another platform than the object", device.name()?);
    Err(Error::misuse(ErrorCode::InvalidDevice, reason))
}
