//! Launching the kernels of a compiled program.
#![allow(unsafe_code)]

use std::rc::Rc;
use std::sync::Arc;

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::{Arg, Assertions, Buffer, Error, Null, Result, WorkSize};

use super::programs::Compiled;
use super::table::Shape;
use super::{Call, View};
use crate::expr::Captured;

/// It bounds the chain of roundings from tile to tile.
const MOST_TILES_IN_A_RUN: usize = 64;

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

/// A view, or a null pointer in its place.
pub(crate) struct OrNull<'a>(pub Option<&'a View<'a>>);

impl Pass for OrNull<'_> {
    fn append_to<'a>(&'a self, args: &mut Vec<&'a dyn Arg>) {
        match self.0 {
            Some(view) => view.append_to(args),
            None => args.extend([&Null as &dyn Arg, &0u64]),
        }
    }
}

/// What PARAMS stands for.
#[derive(Clone)]
pub(super) struct CommonArgs<'a> {
    pub len: u64,
    pub inputs: &'a [View<'a>],
    pub constants: Vec<u64>,
    pub captured: Vec<Arc<dyn Captured>>,
}

pub(crate) struct Launcher<'a> {
    pub shape: Shape,
    pub call: &'a Call,
    pub(super) compiled: Arc<Compiled>,
    pub(super) common: CommonArgs<'a>,
    /// The constants, if they are too many to be arguments.
    pub(super) constant_buffer: Option<Rc<Buffer<u64>>>,
    /// What its kernels' reports mean, if they can fail their launch.
    pub(super) assertions: Option<Assertions>,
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

    /// Whole tiles for each group to loop over: enough groups to fill the device, and so few that
    /// each can add up what the others found.
    pub fn spread_run(&self) -> usize {
        self.run_of_at_most(MOST_TILES_IN_A_RUN)
    }

    /// [`spread_run`](Self::spread_run), or fewer tiles.
    pub fn run_of_at_most(&self, tiles: usize) -> usize {
        let profile = self.call.profile();
        let wanted = self.len().div_ceil(profile.busy_groups());
        profile.run(self.shape, wanted.min(tiles * self.shape.tile()))
    }

    /// The same program on another input, which is of the type and length of its only one.
    pub fn reading<'b>(&'b self, input: &'b View<'b>) -> Launcher<'b> {
        assert!(
            matches!(self.common.inputs, [old] if (old.len, old.element) == (input.len, input.element))
        );
        let common = CommonArgs { inputs: std::slice::from_ref(input), ..self.common.clone() };
        Launcher {
            shape: self.shape,
            call: self.call,
            compiled: self.compiled.clone(),
            common,
            constant_buffer: self.constant_buffer.clone(),
            assertions: self.assertions.clone(),
        }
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
        let CommonArgs { len, inputs, constants, captured } = &self.common;
        let constant_buffer = self.constant_buffer.as_deref();
        let captured = Vec::from_iter(captured.iter().map(|value| value.as_arg()));
        let mut args: Vec<&dyn Arg> =
            Vec::with_capacity(1 + 2 * (inputs.len() + rest.len()) + constants.len());
        args.push(len);
        inputs.iter().for_each(|input| input.append_to(&mut args));
        match &constant_buffer {
            Some(buffer) => args.push(buffer),
            None => args.extend(constants.iter().map(|constant| constant as &dyn Arg)),
        }
        args.extend(captured.iter().map(|value| &**value));
        rest.iter().for_each(|arg| arg.append_to(&mut args));
        let size = WorkSize::new(groups * self.shape.group).local(self.shape.group);
        // SAFETY: the caller vouches for the kernel. With assertions it was built with the two
        // parameters of a checked launch.
        let launched = unsafe {
            match &self.assertions {
                Some(assertions) => queue.launch_checked(kernel, size, &args[..], assertions),
                None => queue.launch(kernel, size, &args[..]),
            }
        };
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
