//! Launches that use shared virtual memory.
//!
//! A driver's kernel remembers more than its last arguments: on NVIDIA a parameter that has held a
//! shared pointer no longer takes a buffer, and older drivers cannot forget a list of indirect
//! pointers. So each pattern of shared arguments gets a driver object of its own.

#![allow(unsafe_code)]

use std::collections::hash_map::Entry;

use ferrocl_info::call;
use ferrocl_info::constants::KernelExecInfo;

use super::{Kernel, Value};
use crate::Result;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct SvmArgs {
    /// For each parameter, whether it gets a shared pointer.
    is_pointer: Vec<bool>,
    has_indirect: bool,
}

impl Kernel {
    /// The kernel to set `values` on, if that is not this one.
    #[inline]
    pub(crate) fn svm_kernel_for(&self, values: &[Value<'_>]) -> Result<Option<Self>> {
        values.iter().any(Value::is_shared).then(|| self.svm_kernel(values)).transpose()
    }

    #[cold]
    fn svm_kernel(&self, values: &[Value<'_>]) -> Result<Self> {
        let direct = values.iter().filter(|value| value.indirect().is_none());
        let args = SvmArgs {
            is_pointer: direct.map(Value::is_shared).collect(),
            has_indirect: !indirect_pointers(values).is_empty(),
        };
        Ok(match self.0.svm_kernels.lock().entry(args) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(self.program().kernel(self.name())?).clone(),
        })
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
