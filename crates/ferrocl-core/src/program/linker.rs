//! The driver's linker.
#![allow(unsafe_code)]

use std::ptr::{null, null_mut};

use ferrocl_info::{ProgramHandle, invoke};

use super::target::{Target, c_string, failure};
use crate::Result;
use crate::threads::exit;

impl Target {
    pub(super) fn link(&self, inputs: &[&ProgramHandle], flags: &str) -> Result<ProgramHandle> {
        self.require_linker()?;
        let flags = if self.workarounds().links_without_arg_info && !flags.is_empty() {
            &self.with_arg_info(flags)
        } else {
            flags
        };
        let text = c_string(flags)?;
        let options = if flags.is_empty() { null() } else { text.as_ptr() };
        let inputs: Vec<_> = inputs.iter().map(|handle| handle.as_raw()).collect();
        let (context, devices, mut status) = (self.context.as_raw(), self.raw_devices(), 0);
        // SAFETY: the lists outlive the call, which blocks as it has no callback. A program that
        // it returns is a new reference, even with an error.
        let handle = unsafe {
            let raw = self.compiling(|| {
                invoke!(
                    self.platform(),
                    clLinkProgram(
                        context,
                        devices.len() as u32,
                        devices.as_ptr(),
                        options,
                        inputs.len() as u32,
                        inputs.as_ptr(),
                        None,
                        null_mut(),
                        &mut status
                    )
                )
            })?;
            (!raw.is_null()).then(|| ProgramHandle::from_raw(self.platform(), raw))
        };
        exit::guard_process();
        match handle {
            Some(handle) if status == 0 => Ok(handle),
            failed => {
                let log = failed.map(|handle| self.log(&handle)).unwrap_or_default();
                let cause = ferrocl_info::Error::call("clLinkProgram", status);
                Err(failure(cause, "link the program".into(), flags, log, |at| at.unresolved()))
            }
        }
    }
}
