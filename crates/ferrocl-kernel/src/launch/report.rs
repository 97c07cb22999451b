//! Putting a failed check into words.

use ferrocl_core::Assertions;
use ferrocl_ir::{Check, Function, LOOPS_CUT_OFF, Scalar};

use crate::target::reported;

const CUT_OFF: &str = "the device ended a loop early: llvmpipe allows a work-item 65,535 turns of all its loops \
                       together; give each work-item less work, or use another driver";

pub(super) fn assertions(name: &'static str, function: &Function) -> Assertions {
    assertions_of(name, [function])
}

/// For a kernel whose checks are those of `functions`, in their order.
pub fn assertions_of<'a>(
    name: &'static str,
    functions: impl IntoIterator<Item = &'a Function>,
) -> Assertions {
    let mut checks: Vec<(Check, Vec<_>)> = Vec::new();
    for function in functions {
        let typed = |check: &Check| {
            check.message.values().map(|value| function.type_of(value).scalar()).collect()
        };
        checks.extend(function.checks().iter().map(|check| (check.clone(), typed(check))));
    }
    Assertions::new(move |words| {
        let Some((check, types)) = checks.get(words[0].wrapping_sub(1) as usize) else {
            let problem = if words[0] == LOOPS_CUT_OFF { CUT_OFF } else { "a check failed" };
            return format!("kernel `{name}` stopped: {problem}");
        };
        let mut text = format!("kernel `{name}` panicked at {}: ", check.position);
        for (k, ((before, _), ty)) in check.message.pieces.iter().zip(types).enumerate() {
            text += before;
            text += &match ty.filter(|_| k < Check::REPORTED) {
                Some(ty) => shown(ty, reported(words, k)),
                None => "?".into(),
            };
        }
        text + &check.message.end
    })
}

fn shown(ty: Scalar, bits: u64) -> String {
    match ty {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::F32 => f32::from_bits(bits as u32).to_string(),
        Scalar::F64 => f64::from_bits(bits).to_string(),
        _ => ty.integer(bits).to_string(),
    }
}
