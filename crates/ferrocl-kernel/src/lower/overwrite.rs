//! Finds the outputs that a kernel sets without reading them. Their old contents do not matter, so
//! they may be those of a failed command.

use ferrocl_ir::{Definition, Function, Statement, Value, Variable};

#[derive(PartialEq)]
enum Outcome {
    Stored,
    NotYet,
    /// The work-item may have ended with no store.
    Missed,
}

/// `body` is what follows the kernel's start, and `guard` holds for each work-item of the launch.
pub(super) fn overwrites(
    function: &Function,
    body: &[Statement],
    element: Variable,
    guard: Option<Value>,
) -> bool {
    !reads(function, element) && outcome(body, element, guard) == Outcome::Stored
}

pub(super) fn reads(function: &Function, buffer: Variable) -> bool {
    let mut is_load = |statement: &Statement| {
        matches!(statement, Statement::Define(value)
            if matches!(function.definition(*value), Definition::Load(place) if place.variable == buffer))
    };
    function.body().iter().any(|statement| statement.any(&mut is_load))
}

fn outcome(block: &[Statement], element: Variable, guard: Option<Value>) -> Outcome {
    let of = |statement: &Statement| match statement {
        Statement::Store(place, _) if place.variable == element && place.path.len() == 1 => {
            Outcome::Stored
        }
        Statement::If { condition, then, .. }
            if Some(*condition) == guard && outcome(then, element, guard) == Outcome::Stored =>
        {
            Outcome::Stored
        }
        Statement::If { then, otherwise, .. } => {
            match [then, otherwise].map(|arm| outcome(arm, element, guard)) {
                [Outcome::Stored, Outcome::Stored] => Outcome::Stored,
                arms if arms.contains(&Outcome::Missed) => Outcome::Missed,
                _ => Outcome::NotYet,
            }
        }
        _ if statement.any(&mut |inner| *inner == Statement::Return) => Outcome::Missed,
        _ => Outcome::NotYet,
    };
    block.iter().map(of).find(|outcome| *outcome != Outcome::NotYet).unwrap_or(Outcome::NotYet)
}
