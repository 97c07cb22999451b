//! Which loops are worth unrolling.

use crate::{Definition, Function, Place, Space, Statement};

/// Loops this short are unrolled whatever they do.
const FEW_TURNS: usize = 4;
const MOST_TURNS: usize = 80;
/// Of a loop once it is unrolled.
const MOST_STATEMENTS: usize = 8000;
const MOST_WRITTEN_OUT: usize = 1500;

/// The turns of a loop that is written out, one after another. Compilers unroll too late to see that
/// a stencil's loop has loaded what a branch after it loads again.
pub(super) fn written_out_turns(function: &Function, statement: &Statement) -> Option<usize> {
    // Each copy of an array could take its own room on the stack.
    let mut makes_array = |inner: &Statement| matches!(inner, Statement::Define(value) | Statement::Declare(_, value) if function.type_of(*value).lane().is_none());
    turns(function, statement).filter(|&turns| {
        turns <= FEW_TURNS
            && !statement.any(&mut makes_array)
            && unrolled_size(function, statement) <= MOST_WRITTEN_OUT
            && is_worth_unrolling(function, statement)
    })
}

/// A private array stays in registers only if all its indices are constants, so a loop of known
/// length that indexes one is unrolled. Compilers seldom see that by themselves.
pub(super) fn is_worth_unrolling(function: &Function, statement: &Statement) -> bool {
    let is_indexed = |place: &Place| {
        function.storage(place.variable).space == Space::Private && place.indices().next().is_some()
    };
    let mut indexes_private = |inner: &Statement| match inner {
        Statement::Store(place, _) => is_indexed(place),
        Statement::Define(value) => {
            matches!(function.definition(*value), Definition::Load(place) if is_indexed(place))
        }
        _ => false,
    };
    let is_plain = !statement.any(&mut |inner| {
        inner.is_check()
            || matches!(inner, Statement::Barrier(..))
            || inner.is_loop() && turns(function, inner).is_none()
    });
    turns(function, statement)
        .is_some_and(|turns| turns <= FEW_TURNS || statement.any(&mut indexes_private))
        && is_plain
        && unrolled_size(function, statement) <= MOST_STATEMENTS
}

fn turns(function: &Function, statement: &Statement) -> Option<usize> {
    let Statement::For { start, end, .. } = statement else { return None };
    usize::try_from(function.integer(*end)? - function.integer(*start)?)
        .ok()
        .filter(|&turns| turns <= MOST_TURNS)
}

fn unrolled_size(function: &Function, statement: &Statement) -> usize {
    let inside = statement
        .blocks()
        .flatten()
        .fold(1usize, |sum, inner| sum.saturating_add(unrolled_size(function, inner)));
    inside.saturating_mul(turns(function, statement).unwrap_or(1))
}
