//! A build from source: out of the cache if it can be, and into it if it should be.
#![allow(unsafe_code)]

use super::binary::Executable;
use super::build_log::parse_log;
use super::cache::CacheEntry;
use super::check::{KeptSource, Prober};
use super::source::{Source, Unit};
use super::target::{Step, Target};
use super::{Built, Object, Program, ProgramCache, parameterless};
use crate::{Error, Result, trace};

pub(super) struct SourceBuild {
    pub(super) source: Source,
    pub(super) target: Target,
    pub(super) cache: Option<ProgramCache>,
    pub(super) precompile: bool,
}

impl SourceBuild {
    pub(super) fn build(&self) -> Result<Program> {
        let started = trace::now();
        let program = self.build_or_load();
        trace::build(|| self.source.name(), started);
        program
    }

    fn build_or_load(&self) -> Result<Program> {
        self.with_unit(|unit| {
            let entry = match &self.cache {
                Some(cache) => {
                    unit.digest().and_then(|key| CacheEntry::new(cache, key, &self.target.devices))
                }
                None => Err("no cache folder"),
            };
            if let (Err(obstacle), true) = (&entry, self.precompile) {
                let name = self.source.name();
                return Err(Error::invalid(format!("cannot precompile {name}: it has {obstacle}")));
            }
            let entry = entry.ok();
            let kept = KeptSource::new(unit, self.cache.as_ref(), &self.target);
            let (built, log) = match entry.as_ref().and_then(|entry| self.load(entry)) {
                Some(cached) => cached,
                None => self.build_and_store(unit, entry.as_ref())?,
            };
            let warnings = parse_log(&log, |position| unit.locate(position));
            Ok(Built { warnings, prober: Prober::of_source(kept), ..built }.share())
        })
    }

    pub(super) fn compile(&self) -> Result<Object> {
        self.with_unit(|unit| {
            let source = Some(KeptSource::new(unit, self.cache.as_ref(), &self.target).into());
            let handle = self.target.translate(Step::Compile, unit)?;
            Ok(Object::new(handle, self.target.clone(), source))
        })
    }

    fn with_unit<T>(&self, work: impl Fn(&Unit<'_>) -> Result<T>) -> Result<T> {
        let unit = Unit::new(&self.source, self.cache.as_ref())?;
        match work(&unit) {
            // Another process emptied the cache folder while the compiler was reading from it.
            Err(Error::Build(_)) if unit.lost_staged_files() => {
                work(&Unit::new(&self.source, None)?)
            }
            result => result,
        }
    }

    /// The program and its log. Whatever is wrong with an entry, the source is still there.
    fn load(&self, entry: &CacheEntry) -> Option<(Built, String)> {
        let (executable, log) =
            entry.read_program(|bytes| Some((Executable::read(bytes)?, bytes.text()?)))?;
        // SAFETY: the entry's key and checksum show that this very driver made the binaries, from
        // this very source, and the cache folder is the user's own.
        let built = unsafe { executable.build(self.target.clone()) }.ok()?;
        Some((Built { from_cache: true, ..built }, log))
    }

    fn build_and_store(
        &self,
        unit: &Unit<'_>,
        entry: Option<&CacheEntry>,
    ) -> Result<(Built, String)> {
        let built = match self.target.translate(Step::Build, unit) {
            Err(Error::Build(error)) if error.may_be_from_a_parameterless_kernel() => {
                parameterless::build(&self.target, unit)?
            }
            handle => Built::inspect(handle?, self.target.clone())?,
        };
        let log = self.target.log(&built.handle);
        let built = Built { flags: self.source.options.flags.join(" "), ..built };
        if let Some(entry) =
            entry.filter(|entry| self.precompile || is_worth_storing(&built, entry))
        {
            let stored = store(&built, &log, unit, entry);
            if self.precompile {
                stored?;
            }
        }
        Ok((built, log))
    }
}

/// Where a binary is slow to get, each kernel costs a few times what a hit saves over the driver's
/// own cache. So a program earns its entry by being built again in as many processes as it has kernels.
fn is_worth_storing(built: &Built, entry: &CacheEntry) -> bool {
    !built.target.workarounds().slow_to_give_binaries
        || entry.count_process() >= built.kernels.len().max(1)
}

fn store(built: &Built, log: &str, unit: &Unit<'_>, entry: &CacheEntry) -> Result<()> {
    if !unit.is_current() {
        let name = unit.source.name();
        return Err(Error::invalid(format!(
            "a file that {name} includes changed during the build"
        )));
    }
    let executable = Executable::of(built)?;
    entry
        .write_program(|out| _ = executable.write(out).text(log))
        .map_err(|error| Error::io(entry.cache.path(), error))
}
