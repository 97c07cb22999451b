//! Building programs in the current scope's context.

use std::path::Path;

use crate::program::{Object, SpirvBuilder};
use crate::{Context, Program, ProgramBuilder, Result};

impl Program {
    /// Builds OpenCL C in the current scope's context.
    #[doc(alias = "clBuildProgram")]
    pub fn build(source: impl AsRef<str>) -> Result<Self> {
        Self::source(source).build()
    }

    /// Builds an OpenCL C file in the current scope's context. Its includes are sought beside it.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::file(path).build()
    }
}

impl ProgramBuilder {
    /// Builds in the current scope's context.
    #[doc(alias = "clBuildProgram")]
    pub fn build(self) -> Result<Program> {
        self.build_in(&Context::current()?)
    }

    /// Compiles in the current scope's context, for [`Program::link`]. It needs OpenCL 1.2.
    #[doc(alias = "clCompileProgram")]
    pub fn compile(self) -> Result<Object> {
        self.compile_in(&Context::current()?)
    }
}

impl SpirvBuilder<'_> {
    /// Builds in the current scope's context.
    ///
    /// # Safety
    ///
    /// As for [`build_in`](Self::build_in).
    #[allow(unsafe_code)]
    pub unsafe fn build(self) -> Result<Program> {
        // SAFETY: the caller vouches for the module.
        unsafe { self.build_in(&Context::current()?) }
    }
}
