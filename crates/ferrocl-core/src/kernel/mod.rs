//! Kernels: their arguments, the checks on them, and launches.

mod arg_lists;
mod args;
mod bound;
mod check_args;
mod check_size;
mod check_type;
mod create;
mod launch;
mod shared;
mod value;
mod wrappers;

use std::collections::HashMap;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use ferrocl_info::constants::{AddressQualifier, ErrorCode};
use ferrocl_info::{Device, KernelHandle};
use parking_lot::Mutex;

pub use arg_lists::Args;
pub use args::{Arg, FromStart, InPlace, Indirect, Local, Null};
pub(crate) use bound::OwnedValue;
pub use bound::{BoundKernel, ParamKey};
use check_size::GroupLimits;
use check_type::AcceptedTypes;
pub use value::Value;
pub use wrappers::{Overwrite, Untyped};

use crate::error::device_name;
use crate::program::Signature;
use crate::{Context, Error, Program, Result};

/// One `kernel` function of a [`Program`]. Any number of threads may launch it at once.
///
/// Its queries are those of [`KernelHandle`].
///
/// ```
/// use ferrocl_core::{Buffer, Program, with_default};
///
/// with_default(|| {
///     let source = "kernel void count(global uint* out) { out[get_global_id(0)] = get_global_id(0); }";
///     let count = Program::build(source)?.kernel("count")?;
///     let mut numbers = Buffer::<u32>::zeros(4)?;
///     // SAFETY: each work-item writes its own element.
///     unsafe { count.launch(numbers.len(), &mut numbers)? };
///     assert_eq!(numbers.to_vec()?, [0, 1, 2, 3]);
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Kernel(Arc<Inner>);

struct Inner {
    /// Its arguments are set only under the context's ordering lock.
    handle: KernelHandle,
    program: Program,
    signature: Arc<Signature>,
    accepted: Box<[AcceptedTypes]>,
    limits: Vec<(Device, GroupLimits)>,
    /// The same function as further driver objects, for launches with shared virtual memory.
    svm_kernels: Mutex<HashMap<shared::SvmArgs, Kernel>>,
}

impl Kernel {
    /// `handle` has no arguments set yet, so its local memory is the kernel's own.
    fn new(program: Program, handle: KernelHandle, signature: Arc<Signature>) -> Result<Self> {
        let mut params = signature.params().into_iter().flatten();
        let has_constant = params.any(|param| param.address == AddressQualifier::Constant);
        let limits_on = |device: &Device| {
            let mut limits = GroupLimits::of(&handle, device)?;
            if !has_constant {
                limits.constant_memory = usize::MAX;
            }
            Ok((device.clone(), limits))
        };
        let limits = program.devices().iter().map(limits_on).collect::<Result<_>>()?;
        Ok(Self::assemble(program, handle, signature, limits))
    }

    fn assemble(
        program: Program,
        handle: KernelHandle,
        signature: Arc<Signature>,
        limits: Vec<(Device, GroupLimits)>,
    ) -> Self {
        let accepted = (0..signature.len()).map(|_| AcceptedTypes::default()).collect();
        let svm_kernels = Mutex::default();
        Self(Arc::new(Inner { handle, program, signature, accepted, limits, svm_kernels }))
    }

    /// The same function as another driver object.
    fn with_handle(&self, handle: KernelHandle) -> Self {
        let Inner { program, signature, limits, .. } = &*self.0;
        Self::assemble(program.clone(), handle, signature.clone(), limits.clone())
    }

    /// The kernel's name.
    pub fn name(&self) -> &str {
        self.0.signature.name()
    }

    /// Its name and parameters.
    pub fn signature(&self) -> &Signature {
        &self.0.signature
    }

    /// The program that it is part of.
    #[doc(alias = "CL_KERNEL_PROGRAM")]
    pub fn program(&self) -> &Program {
        &self.0.program
    }

    /// The context that it belongs to.
    #[doc(alias = "CL_KERNEL_CONTEXT")]
    pub fn context(&self) -> &Context {
        self.0.program.context()
    }

    /// The most work-items that one group of this kernel may have on `device`.
    pub fn max_group_size(&self, device: &Device) -> Result<usize> {
        Ok(self.limits(device)?.largest_group)
    }

    fn limits(&self, device: &Device) -> Result<&GroupLimits> {
        let found = self.0.limits.iter().find(|(built_for, _)| built_for == device);
        found.map(|(_, limits)| limits).ok_or_else(|| {
            let problem = format_args!("it was not built for `{}`", device_name(device));
            self.misuse(ErrorCode::InvalidProgramExecutable, problem)
        })
    }

    #[cold]
    pub(crate) fn misuse(&self, code: ErrorCode, problem: fmt::Arguments<'_>) -> Error {
        Error::misuse(code, format!("kernel `{}`: {problem}", self.name()))
    }
}

impl Deref for Kernel {
    type Target = KernelHandle;

    fn deref(&self) -> &KernelHandle {
        &self.0.handle
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "kernel {}", self.signature())
    }
}
