//! A build from source: out of the cache if it can be, and into it if it should be.
#![allow(unsafe_code)]

use super::binary::Image;
use super::build_log::parse_log;
use super::cache::Slot;
use super::check::Prober;
use super::source::{Source, Unit};
use super::target::{Step, Target};
use super::{Built, Object, Program, ProgramCache, parameterless};
use crate::{Error, Result, trace};

pub(super) struct Job {
    pub(super) source: Source,
    pub(super) target: Target,
    pub(super) cache: Option<ProgramCache>,
    pub(super) precompile: bool,
}

impl Job {
    pub(super) fn build(&self) -> Result<Program> {
        let started = trace::now();
        let program = self.build_or_load();
        trace::build(|| self.source.name(), started);
        program
    }

    fn build_or_load(&self) -> Result<Program> {
        self.with_unit(|unit| {
            let slot = match &self.cache {
                Some(cache) => {
                    unit.digest().and_then(|key| Slot::new(cache, key, &self.target.devices))
                }
                None => Err("no cache folder"),
            };
            if let (Err(obstacle), true) = (&slot, self.precompile) {
                let name = self.source.name();
                return Err(Error::invalid(format!("cannot precompile {name}: it has {obstacle}")));
            }
            let slot = slot.ok();
            let (built, log) = match slot.as_ref().and_then(|slot| self.load(slot)) {
                Some(cached) => cached,
                None => self.build_and_store(unit, slot.as_ref())?,
            };
            let warnings = parse_log(&log, &|position| unit.locate(position));
            Ok(Built { warnings, prober: Prober::of_source(unit.snapshot(), slot), ..built }
                .share())
        })
    }

    pub(super) fn compile(&self) -> Result<Object> {
        self.with_unit(|unit| {
            let handle = self.target.translate(Step::Compile, unit)?;
            Ok(Object::new(handle, self.target.clone(), Some(unit.snapshot())))
        })
    }

    fn with_unit<T>(&self, work: impl Fn(&Unit<'_>) -> Result<T>) -> Result<T> {
        let unit = Unit::new(&self.source, self.cache.as_ref())?;
        match work(&unit) {
            // Another process emptied the cache folder while the compiler was reading from it.
            Err(Error::Build(_)) if unit.was_disturbed() => work(&Unit::new(&self.source, None)?),
            result => result,
        }
    }

    /// The program and its log. Whatever is wrong with an entry, the source is still there.
    fn load(&self, slot: &Slot) -> Option<(Built, String)> {
        let (image, log) = slot.read_program(|entry| Some((Image::read(entry)?, entry.text()?)))?;
        // SAFETY: the entry's key and checksum show that this very driver made the binaries, from
        // this very source, and the cache folder is the user's own.
        let built = unsafe { image.build(self.target.clone()) }.ok()?;
        Some((Built { from_cache: true, ..built }, log))
    }

    fn build_and_store(&self, unit: &Unit<'_>, slot: Option<&Slot>) -> Result<(Built, String)> {
        let built = match self.target.translate(Step::Build, unit) {
            Err(Error::Build(error)) if error.may_be_from_a_parameterless_kernel() => {
                parameterless::build(&self.target, unit)?
            }
            handle => Built::inspect(handle?, self.target.clone())?,
        };
        let log = self.target.log(&built.handle);
        let built = Built { flags: self.source.options.flags.join(" "), ..built };
        if let Some(slot) = slot.filter(|slot| self.precompile || is_worth_storing(&built, slot)) {
            let stored = store(&built, &log, unit, slot);
            if self.precompile {
                stored?;
            }
        }
        Ok((built, log))
    }
}

/// Where a binary is slow to get, each kernel costs a few times what a hit saves over the driver's
/// own cache. So a program earns its entry by being built again in as many processes as it has kernels.
fn is_worth_storing(built: &Built, slot: &Slot) -> bool {
    !built.target.quirks().slow_to_give_binaries
        || slot.count_process() >= built.kernels.len().max(1)
}

fn store(built: &Built, log: &str, unit: &Unit<'_>, slot: &Slot) -> Result<()> {
    if !unit.is_current() {
        let name = unit.source.name();
        return Err(Error::invalid(format!(
            "a file that {name} includes changed during the build"
        )));
    }
    let image = Image::of(built)?;
    slot.write_program(|entry| _ = image.write(entry).text(log))
        .map_err(|error| Error::io(slot.cache.path(), error))
}
