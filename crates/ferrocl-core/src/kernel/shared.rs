//! Launches that use shared virtual memory.
//!
//! A driver's kernel remembers more than its last arguments: on NVIDIA a parameter that has held a
//! shared pointer no longer takes a buffer, and older drivers cannot forget a list of indirect
//! pointers. So each pattern of shared arguments gets a driver object of its own.

#![allow(unsafe_code)]

use ferrocl_info::call;
use ferrocl_info::constants::KernelExecInfo;

use super::{Kernel, Value};
use crate::Result;

/// Which arguments are shared pointers, and whether any memory is named as indirect.
#[derive(PartialEq)]
pub(super) struct Pattern(Vec<bool>, bool);

impl Kernel {
    /// The kernel to set `values` on, if that is not this one.
    pub(crate) fn twin_for(&self, values: &[Value<'_>]) -> Result<Option<Self>> {
        if values.iter().any(Value::is_shared) {
            self.find_twin(values).map(Some)
        } else {
            Ok(None)
        }
    }

    #[cold]
    fn find_twin(&self, values: &[Value<'_>]) -> Result<Self> {
        let direct = values.iter().filter(|value| value.indirect().is_none());
        let pattern =
            Pattern(direct.map(Value::is_shared).collect(), !indirect_pointers(values).is_empty());
        let mut twins = self.0.twins.lock();
        if let Some((_, twin)) = twins.iter().find(|(known, _)| *known == pattern) {
            return Ok(twin.clone());
        }
        let twin = self.program().kernel(self.name())?;
        twins.push((pattern, twin.clone()));
        Ok(twin)
    }

    /// Tells the driver of the memory that the kernel reaches through stored pointers.
    #[cold]
    pub(super) fn name_indirect(&self, values: &[Value<'_>]) -> ferrocl_info::Result<()> {
        let pointers = indirect_pointers(values);
        if pointers.is_empty() {
            return Ok(());
        }
        let (name, size, list) =
            (KernelExecInfo::SvmPtrs.code(), size_of_val(&pointers[..]), pointers.as_ptr().cast());
        // SAFETY: the list is `size` bytes of addresses in this context's shared memory.
        unsafe { call!(self.platform(), clSetKernelExecInfo(self.as_raw(), name, size, list)) }
    }
}

fn indirect_pointers(values: &[Value<'_>]) -> Vec<*mut u8> {
    values.iter().filter_map(|value| value.indirect()?.driver_address()).collect()
}
