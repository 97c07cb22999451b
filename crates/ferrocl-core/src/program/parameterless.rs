//! Building where a kernel without parameters breaks the driver's parameter info.
//!
//! NVIDIA's compiler writes invalid PTX for such a kernel under `-cl-kernel-arg-info`. The program is
//! built without that option, and its signatures come from a twin in which those kernels have a
//! parameter.

use super::kernels::create_kernel;
use super::source::Unit;
use super::target::{Step, Target};
use super::{BuildError, Built};
use crate::Result;

impl BuildError {
    pub(super) fn may_be_from_a_parameterless_kernel(&self) -> bool {
        self.log.contains("ptxas") && self.log.contains("Parsing error near '}'")
    }
}

pub(super) fn build(target: &Target, unit: &Unit<'_>) -> Result<Built> {
    let handle = target.without_arg_info().translate(Step::Build, unit)?;
    let built = Built::inspect(handle, target.clone())?;
    let (mut twin, mut others) = (unit.source.clone(), Vec::new());
    for name in built.kernels.driver_names() {
        match create_kernel(&built.handle, name)?.num_args()? {
            0 => twin
                .options
                .define(&format!("{name}(none)"), &format!("{name}(int ferrocl_unused)"))?,
            _ => others.push(name),
        }
    }
    // The twin does not compile if one of those kernels is also called. Then only counts are checked.
    if !others.is_empty()
        && let Ok(twin) = target.translate(Step::Build, &Unit::new(&twin, None)?)
    {
        others
            .into_iter()
            .try_for_each(|name| built.learn_signature(name, &create_kernel(&twin, name)?))?;
    }
    Ok(built)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Context;
    use crate::program::source::Source;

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
