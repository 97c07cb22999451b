//! Kernels: their arguments, the checks on them, and launches.

mod arg_lists;
mod args;
mod bound;
mod check_args;
mod check_size;
mod create;
mod launch;
mod shared;
mod value;

use std::fmt;
use std::ops::Deref;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};

use ferrocl_info::constants::ErrorCode;
use ferrocl_info::{Device, KernelHandle};
use parking_lot::Mutex;

pub use arg_lists::Args;
pub use args::{Arg, FromStart, InPlace, Indirect, Local, Null};
pub(crate) use bound::Kept;
pub use bound::{BoundKernel, ParamKey};
use check_size::GroupLimits;
pub use value::Value;

use crate::error::device_name;
use crate::program::{ParamKind, Signature};
use crate::types::TypeInfo;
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
    known: Box<[KnownParam]>,
    limits: Vec<(Device, GroupLimits)>,
    twins: Mutex<Vec<(shared::Pattern, Kernel)>>,
}

/// What spares a launch from working a parameter's checks out again.
#[derive(Default)]
struct KnownParam {
    /// None if the driver does not describe the parameters.
    kind: Option<ParamKind>,
    /// The first type that it was found to take.
    accepted: OnceLock<&'static TypeInfo>,
    /// What its last argument was like, so that another such needs no checking.
    routine: AtomicUsize,
}

impl Kernel {
    /// `handle` has no arguments set yet, so its local memory is the kernel's own.
    fn new(program: Program, handle: KernelHandle, signature: Arc<Signature>) -> Result<Self> {
        let mut limits = Vec::new();
        for device in program.devices() {
            limits.push((device.clone(), GroupLimits::of(&handle, device)?));
        }
        Ok(Self::assemble(program, handle, signature, limits))
    }

    fn assemble(
        program: Program,
        handle: KernelHandle,
        signature: Arc<Signature>,
        limits: Vec<(Device, GroupLimits)>,
    ) -> Self {
        let kind = |index: usize| Some(signature.params()?[index].kind());
        let known = (0..signature.len())
            .map(|index| KnownParam { kind: kind(index), ..KnownParam::default() })
            .collect();
        Self(Arc::new(Inner { handle, program, signature, known, limits, twins: Mutex::default() }))
    }

    /// This kernel's function, through another driver object.
    fn through(&self, handle: KernelHandle) -> Self {
        Self::assemble(
            self.program().clone(),
            handle,
            self.0.signature.clone(),
            self.0.limits.clone(),
        )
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
