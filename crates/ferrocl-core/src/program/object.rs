//! Separate compilation: objects, libraries and linking.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use ferrocl_info::ProgramHandle;
use ferrocl_info::constants::ErrorCode;

use super::check::{KeptSource, Prober};
use super::source::Options;
use super::target::Target;
use super::{Built, Program, parameterless};
use crate::{Context, Error, Result};

/// A compiled source, or a library of them, that is yet to be linked.
///
/// ```
/// use ferrocl_core::{Program, with_default};
///
/// with_default(|| {
///     let math = Program::source("uint twice(uint x) { return 2 * x; }").compile()?;
///     let main = "uint twice(uint x); kernel void run(global uint* x) { x[0] = twice(x[0]); }";
///     Program::link(&[&Program::source(main).compile()?, &math])?.kernel("run")
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Object {
    handle: ProgramHandle,
    target: Target,
    parts: Vec<Part>,
}

/// One of the compiled sources that an object or a program was made from.
#[derive(Clone)]
pub(super) struct Part {
    pub(super) handle: ProgramHandle,
    pub(super) source: Option<Arc<KeptSource>>,
    /// It had to be compiled without the description of its kernels' parameters.
    pub(super) lacks_arg_info: bool,
}

impl Object {
    pub(super) fn new(
        handle: ProgramHandle,
        target: Target,
        source: Option<Arc<KeptSource>>,
    ) -> Self {
        let part = Part { handle: handle.clone(), source, lacks_arg_info: false };
        Self { handle, target, parts: vec![part] }
    }

    /// Bundles objects and libraries into one library.
    #[doc(alias = "clLinkProgram")]
    pub fn library(objects: &[&Object]) -> Result<Self> {
        Self::library_with(objects, "")
    }

    /// As [`library`](Self::library), with linker options such as `-enable-link-options`.
    pub fn library_with(objects: &[&Object], options: &str) -> Result<Self> {
        Self::link(objects, format!("-create-library {}", Options::flags_only(options)?).trim())
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        &self.target.context
    }

    pub(super) fn target(&self) -> &Target {
        &self.target
    }

    fn link(objects: &[&Object], flags: &str) -> Result<Self> {
        let first = objects.first().ok_or_else(|| Error::invalid("there is no object to link"))?;
        if let Some(index) = objects.iter().position(|object| object.target != first.target) {
            let message = format!(
                "cannot link: object {index} is for another context or other devices than object 0"
            );
            return Err(Error::misuse(ErrorCode::InvalidContext, message));
        }
        let inputs: Vec<_> = objects.iter().map(|object| &object.handle).collect();
        let mut parts: Vec<_> = objects.iter().flat_map(|object| object.parts.clone()).collect();
        let handle = parameterless::link(&first.target, &inputs, &mut parts, flags)?;
        Ok(Self { handle, target: first.target.clone(), parts })
    }
}

impl Program {
    /// Links objects and libraries of one context.
    #[doc(alias = "clLinkProgram")]
    pub fn link(objects: &[&Object]) -> Result<Self> {
        Self::link_with(objects, "")
    }

    /// As [`link`](Self::link), with linker options such as `-cl-fast-relaxed-math`.
    pub fn link_with(objects: &[&Object], options: &str) -> Result<Self> {
        let flags = Options::flags_only(options)?;
        if flags.contains("-create-library") {
            return Err(Error::invalid("a library cannot be run; make one with `Object::library`"));
        }
        let Object { handle, target, parts } = Object::link(objects, &flags)?;
        let built = Built::inspect(handle, target)?;
        parameterless::describe_linked(&built, &parts, &flags)?;
        Ok(Built { flags, prober: Prober::of_parts(parts), ..built }.share())
    }
}

impl Deref for Object {
    type Target = ProgramHandle;

    fn deref(&self) -> &ProgramHandle {
        &self.handle
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Object").field("parts", &self.parts.len()).finish_non_exhaustive()
    }
}
