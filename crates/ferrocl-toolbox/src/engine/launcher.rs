//! Launching the kernels of a compiled program.
#![allow(unsafe_code)]

use std::sync::Arc;

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::{Arg, Buffer, Error, Result, WorkSize};

use super::programs::Compiled;
use super::table::Shape;
use super::{Call, View};

/// What fills a kernel's parameters: an [`Arg`] one, and a [`View`] a pointer and a `ulong` offset.
pub(crate) trait Pass {
    fn append_to<'a>(&'a self, args: &mut Vec<&'a dyn Arg>);
}

impl<A: Arg> Pass for A {
    fn append_to<'a>(&'a self, args: &mut Vec<&'a dyn Arg>) {
        args.push(self);
    }
}

impl Pass for View<'_> {
    fn append_to<'a>(&'a self, args: &mut Vec<&'a dyn Arg>) {
        args.extend([&*self.allocation, &self.offset]);
    }
}

/// What PARAMS stands for.
pub(super) struct CommonArgs<'a> {
    pub len: u64,
    pub inputs: &'a [View<'a>],
    pub constants: Vec<u64>,
}

pub(crate) struct Launcher<'a> {
    pub shape: Shape,
    pub call: &'a Call,
    pub(super) compiled: Arc<Compiled>,
    pub(super) common: CommonArgs<'a>,
    /// The constants, if they are too many to be arguments.
    pub(super) constant_buffer: Option<Buffer<u64>>,
}

impl Launcher<'_> {
    /// The length of the source.
    pub fn len(&self) -> usize {
        self.common.len as usize
    }

    /// The tiles that cover the source.
    pub fn tiles(&self) -> usize {
        self.shape.tiles(self.len())
    }

    /// The `status` of `look_back.cl`, for totals of type `A`.
    pub fn look_back_status<A>(&self) -> Result<Buffer<u64>> {
        let nodes = self.tiles() + self.tiles().div_ceil(31);
        self.call.queue.zeros(1 + nodes * size_of::<A>().div_ceil(4))
    }

    /// Launches `groups` groups of the kernel `name`, with `rest` after PARAMS.
    ///
    /// # Safety
    ///
    /// With these arguments the kernel must stay inside its buffers, and write only mutable ones.
    /// `load` is in bounds below the source's length.
    pub unsafe fn launch(&self, name: &str, groups: usize, rest: &[&dyn Pass]) -> Result<()> {
        let (queue, primitive) = (&self.call.queue, self.call.name);
        if i32::try_from(groups).is_err() {
            let most = i32::MAX;
            let message = format!("`{primitive}` needs {groups} work-groups; the most is {most}");
            return Err(Error::misuse(ErrorCode::InvalidGlobalWorkSize, message));
        }
        let Some(kernel) = self.compiled.kernels.iter().find(|kernel| kernel.name() == name) else {
            return Err(Error::unsupported(format!("a kernel of `{primitive}`"), queue.device()));
        };
        let CommonArgs { len, inputs, constants } = &self.common;
        let constant_buffer = self.constant_buffer.as_ref();
        let mut args: Vec<&dyn Arg> =
            Vec::with_capacity(1 + 2 * (inputs.len() + rest.len()) + constants.len());
        args.push(len);
        inputs.iter().for_each(|input| input.append_to(&mut args));
        match &constant_buffer {
            Some(buffer) => args.push(buffer),
            None => args.extend(constants.iter().map(|constant| constant as &dyn Arg)),
        }
        rest.iter().for_each(|arg| arg.append_to(&mut args));
        let size = WorkSize::new(groups * self.shape.group).local(self.shape.group);
        // SAFETY: the caller vouches for the kernel.
        let launched = unsafe { queue.launch(kernel, size, &args[..]) };
        launched.map_err(|error| in_the_callers_terms(error, name, primitive))
    }
}

/// A launch's error names a kernel that the primitive's caller has never seen.
#[cold]
fn in_the_callers_terms(mut error: Error, kernel: &str, primitive: &str) -> Error {
    if let Error::Misuse { message: text, .. }
    | Error::Failed { message: text, .. }
    | Error::Driver { action: text, .. } = &mut error
    {
        *text = text.replace(&format!("kernel `{kernel}`"), &format!("`{primitive}`"));
    }
    error
}
