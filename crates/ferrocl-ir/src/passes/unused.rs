//! Drops the values, variables and parameters that nothing needs.

use super::retain;
use crate::statement::walk;
use crate::{AtomicOp, Definition, Function, Param, Place, Space, Statement};

pub(super) fn remove(function: &mut Function) {
    let mut used = Used {
        values: vec![false; function.values.len()],
        variables: vec![false; function.variables.len()],
    };
    function.results.iter().for_each(|result| used.values[result.0] = true);
    let mut statements = Vec::new();
    walk(&function.body, &mut |statement| statements.push(statement));
    // Backwards, so that only loops need another pass.
    while statements.iter().rev().fold(false, |changed, it| used.mark(function, it) | changed) {}

    let mut body = std::mem::take(&mut function.body);
    retain(&mut body, &|statement| used.needs(function, statement));
    function.body = body;
    for (storage, is_used) in function.variables.iter_mut().zip(used.variables) {
        // A private variable with no declaration is not emitted.
        if !is_used && matches!(storage.space, Space::Constant(_)) {
            storage.space = Space::Private;
        }
    }
    function.params.retain(|param| match param {
        Param::Value(value) => used.values[value.0],
        Param::Memory(_) => true,
    });
}

struct Used {
    values: Vec<bool>,
    variables: Vec<bool>,
}

impl Used {
    fn needs(&self, function: &Function, statement: &Statement) -> bool {
        match statement {
            Statement::Define(value) => {
                self.values[value.0]
                    || matches!(function.definition(*value), Definition::Atomic(op, ..) if *op != AtomicOp::Load)
            }
            Statement::Declare(variable, _) | Statement::Store(Place { variable, .. }, _) => {
                self.variables[variable.0] || function.storage(*variable).space != Space::Private
            }
            Statement::If { then, otherwise, .. } => !then.is_empty() || !otherwise.is_empty(),
            _ => true,
        }
    }

    /// Gives whether it marked anything new.
    fn mark(&mut self, function: &Function, statement: &Statement) -> bool {
        if !self.needs(function, statement) {
            return false;
        }
        let mut operands = function.operands(statement);
        let variable = match statement {
            Statement::Define(value) => function.definition(*value).variable(),
            Statement::Store(place, _) => Some(place.variable),
            _ => None,
        };
        let set = |flag: &mut bool| !std::mem::replace(flag, true);
        let is_new = variable.is_some_and(|variable| {
            if let Space::Global { offset, .. } = function.storage(variable).space {
                operands.extend(offset);
            }
            set(&mut self.variables[variable.0])
        });
        operands.iter().fold(is_new, |changed, operand| set(&mut self.values[operand.0]) | changed)
    }
}
