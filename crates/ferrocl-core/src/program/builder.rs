//! Collects what a build from source needs.

use std::path::PathBuf;

use ferrocl_info::Device;

use super::build::SourceBuild;
use super::source::{MacroValue, Source};
use super::target::Target;
use super::{Object, Program, ProgramCache};
use crate::types::ClType;
use crate::{Context, Result};

/// A program that is yet to be built, from [`Program::source`] or [`Program::file`].
///
/// A mistake in any step is reported by the last one.
///
/// ```
/// use ferrocl_core::{Program, with_default};
///
/// let source = "#include \"gain.h\"\nkernel void amplify(global float* x) { x[0] = gain(x[0]); }";
/// let builder = Program::source(source)
///     .header("gain.h", "float gain(float x) { return GAIN * x; }")
///     .define("GAIN", 1.5f32)
///     .option("-cl-mad-enable");
/// with_default(|| builder.build()?.kernel("amplify"))?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "nothing is built until `build` is called"]
pub struct ProgramBuilder {
    source: Result<Source>,
    devices: Option<Vec<Device>>,
    /// `None` leaves the choice to the environment.
    cache: Option<Option<ProgramCache>>,
    precompile: bool,
}

impl ProgramBuilder {
    pub(super) fn new(source: Result<Source>) -> Self {
        Self { source, devices: None, cache: None, precompile: false }
    }

    fn edit(mut self, change: impl FnOnce(&mut Source) -> Result<()>) -> Self {
        self.source = self.source.and_then(|mut source| change(&mut source).map(|()| source));
        self
    }

    /// Defines a macro, such as `TILE` or `SQUARE(x)`. The value may hold spaces and quotes.
    pub fn define(self, name: impl AsRef<str>, value: impl MacroValue) -> Self {
        self.edit(|source| source.options.define(name.as_ref(), &value.to_macro_text()))
    }

    /// Adds a folder to seek includes in. Any path will do.
    pub fn include_dir(mut self, path: impl Into<PathBuf>) -> Self {
        if let Ok(source) = &mut self.source {
            source.options.include_dirs.push(path.into());
        }
        self
    }

    /// Supplies the text for `#include "name"`. The name may have folders, as in `math/complex.h`.
    pub fn header(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        if let Ok(source) = &mut self.source {
            source.headers.insert(name.into(), text.into());
        }
        self
    }

    /// Adds compiler options, written as on a command line: `-cl-std=CL2.0 -D "SIZE=4 * 4"`.
    pub fn option(self, options: impl AsRef<str>) -> Self {
        self.edit(|source| source.options.parse(options.as_ref()))
    }

    /// Declares the struct `T`, and the structs in it, ahead of the source.
    pub fn declare<T: ClType>(mut self) -> Self {
        if let Ok(source) = &mut self.source {
            source.declarations.add(T::INFO);
        }
        self
    }

    /// Skips the checks of arguments' types, for source that was generated from those very types.
    #[doc(hidden)]
    pub fn trust_types(mut self) -> Self {
        if let Ok(source) = &mut self.source {
            source.trusts_types = true;
        }
        self
    }

    /// Builds for these of the context's devices, and not for all.
    pub fn devices(self, devices: &[Device]) -> Self {
        Self { devices: Some(devices.to_vec()), ..self }
    }

    /// Uses this cache, or none, in place of [`ProgramCache::from_env`].
    pub fn cache(self, cache: impl Into<Option<ProgramCache>>) -> Self {
        Self { cache: Some(cache.into()), ..self }
    }

    /// Puts the program in the cache even where that is slow, and fails if it cannot.
    ///
    /// PoCL gives out a binary only after compiling every kernel to machine code, so an ordinary
    /// build stores one there only once the program has been built in several processes.
    pub fn precompile(self) -> Self {
        Self { precompile: true, ..self }
    }

    /// Builds in `context`.
    pub fn build_in(self, context: &Context) -> Result<Program> {
        self.prepare(context)?.build()
    }

    /// Compiles in `context`, for [`Program::link`].
    pub fn compile_in(self, context: &Context) -> Result<Object> {
        self.prepare(context)?.compile()
    }

    fn prepare(self, context: &Context) -> Result<SourceBuild> {
        Ok(SourceBuild {
            source: self.source?,
            target: Target::new(context, self.devices.as_deref())?,
            cache: self.cache.map_or_else(ProgramCache::from_env, Ok)?,
            precompile: self.precompile,
        })
    }
}
