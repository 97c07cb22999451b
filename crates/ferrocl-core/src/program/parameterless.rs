//! Building where a kernel without parameters breaks the driver's parameter info.
//!
//! NVIDIA's compiler writes invalid PTX for such a kernel under `-cl-kernel-arg-info`. The program is
//! built without that option. Its signatures come from a second build, in which macros give those
//! kernels a parameter.

use ferrocl_info::ProgramHandle;

use super::kernels::create_kernel;
use super::object::Part;
use super::source::{Source, Unit};
use super::target::{Step, Target};
use super::{BuildError, Built};
use crate::{Error, Result};

impl BuildError {
    pub(super) fn may_be_from_a_parameterless_kernel(&self) -> bool {
        self.log.contains("ptxas") && self.log.contains("Parsing error near '}'")
    }
}

pub(super) fn build(target: &Target, unit: &Unit<'_>) -> Result<Built> {
    let handle = target.without_arg_info().translate(Step::Build, unit)?;
    let built = Built::inspect(handle, target.clone())?;
    learn_signatures(&built, |empty| {
        target.translate(Step::Build, &Unit::new(&with_parameters(unit.source, empty)?, None)?)
    })?;
    Ok(built)
}

/// Links `inputs`. If that meets the fault, their `parts` are compiled again.
pub(super) fn link(
    target: &Target,
    inputs: &[&ProgramHandle],
    parts: &mut [Part],
    flags: &str,
) -> Result<ProgramHandle> {
    match target.link(inputs, flags) {
        // NVIDIA's linker gives no log, so only trying tells whether this is the cause.
        Err(Error::Build(error))
            if error.log().trim().is_empty()
                && target.workarounds().fails_on_parameterless_kernels =>
        {
            let target = target.without_arg_info();
            for part in &mut *parts {
                (part.handle, part.lacks_arg_info) = (recompile(&target, part, &[])?, true);
            }
            target.link(&Vec::from_iter(parts.iter().map(|part| &part.handle)), flags)
        }
        linked => linked,
    }
}

/// Gives a linked program the signatures that its parts were compiled without.
pub(super) fn describe_linked(built: &Built, parts: &[Part], flags: &str) -> Result<()> {
    if !parts.iter().any(|part| part.lacks_arg_info) {
        return Ok(());
    }
    learn_signatures(built, |empty| {
        let handles = parts.iter().map(|part| recompile(&built.target, part, empty));
        built.target.link(&Vec::from_iter(&handles.collect::<Result<Vec<_>>>()?), flags)
    })
}

/// `rebuild` gets the names of the kernels that have no parameters.
fn learn_signatures(
    built: &Built,
    rebuild: impl FnOnce(&[&str]) -> Result<ProgramHandle>,
) -> Result<()> {
    let (mut empty, mut others) = (Vec::new(), Vec::new());
    for name in built.kernels.driver_names() {
        match create_kernel(&built.handle, name)?.num_args()? {
            0 => empty.push(name),
            _ => others.push(name),
        }
    }
    // It does not compile if one of those kernels is also called. Then only counts are checked.
    if !others.is_empty()
        && let Ok(described) = rebuild(&empty)
    {
        for name in others {
            built.learn_signature(name, &create_kernel(&described, name)?)?;
        }
    }
    Ok(())
}

fn recompile(target: &Target, part: &Part, empty: &[&str]) -> Result<ProgramHandle> {
    let Some(kept) = &part.source else { return Ok(part.handle.clone()) };
    target.translate(Step::Compile, &Unit::new(&with_parameters(&kept.source, empty)?, None)?)
}

fn with_parameters(source: &Source, kernels: &[&str]) -> Result<Source> {
    let mut source = source.clone();
    for name in kernels {
        source.options.define(&format!("{name}(none)"), &format!("{name}(int ferrocl_unused)"))?;
    }
    Ok(source)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Context;

    #[test]
    fn the_other_kernels_keep_their_signatures() {
        let source = Source::from_text(
            "kernel void a() {} kernel void b(void) {} kernel void c(global int* x) {}",
        );
        let target = Target::new(&Context::builder().build().unwrap(), None).unwrap();
        let program = build(&target, &Unit::new(&source, None).unwrap()).unwrap().share();
        let signatures = program.signatures().unwrap().into_iter().map(ToString::to_string);
        assert_eq!(Vec::from_iter(signatures), ["a()", "b()", "c(global int* x)"]);
    }
}
