//! Programs: from source, binaries, SPIR-V or a device's built-in kernels.
//!
//! ```
//! use ferrocl_core::{Program, with_default};
//!
//! with_default(|| {
//!     let source = "kernel void scale(global REAL* x) { x[get_global_id(0)] *= FACTOR; }";
//!     let program = Program::source(source).define("REAL", "float").define("FACTOR", 2.5f32).build()?;
//!     assert_eq!(program.signature("scale")?.to_string(), "scale(global float* x)");
//!     Ok(())
//! })?;
//! # Ok::<(), ferrocl_core::Error>(())
//! ```

mod binary;
mod build;
mod build_log;
mod builder;
mod built_in;
mod cache;
mod check;
mod codec;
#[cfg(test)]
mod fuzz;
mod kernels;
mod lifetime;
mod linker;
mod object;
mod parameterless;
mod signature;
mod source;
mod spirv;
mod target;

use std::fmt;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use ferrocl_info::{Device, ProgramHandle};

pub use self::builder::ProgramBuilder;
pub use self::cache::{CacheUsage, ProgramCache};
use self::check::Prober;
pub(crate) use self::check::{Given, Passing};
use self::kernels::KernelTable;
use self::lifetime::ReleaseActions;
pub use self::lifetime::unload_compiler;
pub use self::object::Object;
pub(crate) use self::signature::as_written;
pub use self::signature::{Param, ParamKind, Signature};
use self::source::Source;
pub use self::source::{MAX_INCLUDE_DEPTH, MAX_SOURCE_BYTES, MacroValue};
pub use self::spirv::SpirvBuilder;
use self::target::Target;
pub use crate::error::{BuildError, Diagnostic, Location, Severity};
use crate::{Context, Result};

/// Kernels that are ready to run on a context's devices.
///
/// Clones refer to the same program. Its queries are those of [`ProgramHandle`], which describe the
/// driver's object: one that came from the cache has no source or log there.
#[doc(alias = "cl_program")]
#[derive(Clone)]
pub struct Program(Arc<Built>);

struct Built {
    handle: ProgramHandle,
    target: Target,
    kernels: KernelTable,
    prober: Prober,
    /// The flags that a binary of it must be built with again.
    flags: String,
    warnings: Vec<Diagnostic>,
    from_cache: bool,
    // Last, so that they run after the handle is released.
    on_release: ReleaseActions,
}

impl Built {
    fn new(handle: ProgramHandle, target: Target, kernels: KernelTable) -> Self {
        Self {
            handle,
            target,
            kernels,
            prober: Prober::default(),
            flags: String::new(),
            warnings: Vec::new(),
            from_cache: false,
            on_release: ReleaseActions::default(),
        }
    }

    /// Asks the driver for the kernels.
    fn inspect(handle: ProgramHandle, target: Target) -> Result<Self> {
        let kernels = KernelTable::of(&handle)?;
        Ok(Self::new(handle, target, kernels))
    }

    fn share(self) -> Program {
        Program(Arc::new(self))
    }
}

impl Program {
    /// Starts a program with macros, headers or options, or for a given context.
    #[doc(alias = "clCreateProgramWithSource")]
    pub fn source(source: impl AsRef<str>) -> ProgramBuilder {
        ProgramBuilder::new(Ok(Source::from_text(source.as_ref())))
    }

    /// As [`source`](Self::source), from a file in UTF-8.
    pub fn file(path: impl AsRef<Path>) -> ProgramBuilder {
        ProgramBuilder::new(Source::from_file(path.as_ref()))
    }

    /// The context that it belongs to.
    #[doc(alias = "CL_PROGRAM_CONTEXT")]
    pub fn context(&self) -> &Context {
        &self.0.target.context
    }

    /// The devices that it was built for.
    #[doc(alias = "CL_PROGRAM_DEVICES")]
    pub fn devices(&self) -> &[Device] {
        &self.0.target.devices
    }

    /// The warnings that the driver gave for this source.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// Whether it was loaded from the [`ProgramCache`], and not compiled.
    pub fn is_from_cache(&self) -> bool {
        self.0.from_cache
    }
}

impl Deref for Program {
    type Target = ProgramHandle;

    fn deref(&self) -> &ProgramHandle {
        &self.0.handle
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("kernels", &self.kernel_names()).finish_non_exhaustive()
    }
}
