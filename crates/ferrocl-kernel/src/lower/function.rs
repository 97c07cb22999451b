//! A device function on numbers, inside code that is no Rust kernel.

use ferrocl_ir::{Builder, Position, Type, Value};

use super::entry::WorkItem;
use super::value::Val;
use super::{Lowerer, Stop};
use crate::link::Definition;

/// Adds a call to `code`, and gives its result, or a message that says what is wrong and where.
pub(crate) fn inline(
    code: &mut Builder,
    definition: Definition,
    arguments: &[Value],
    result: Type,
) -> Result<Value, String> {
    let (zero, routine) = (code.zero(Type::INDEX), definition.routine);
    let position = Position { file: routine.file, line: routine.line };
    let item = WorkItem::of_no_launch(zero);
    let mut this = Lowerer::new(std::mem::take(code), item, position);
    let given = this.inline(definition, arguments.iter().copied().map(Val::from).collect());
    let given = given.and_then(|val| this.coerce(val, result));
    *code = this.code;
    match given {
        Ok(value) => Ok(value),
        // It always panics, or never ends.
        Err(Stop::Diverged) => Ok(code.zero(result)),
        Err(Stop::Refused(message)) => Err(message),
    }
}
