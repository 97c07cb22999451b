//! *Phases*, the runs of statements between those that have a barrier, and what outlives one.

use std::collections::{BTreeSet, HashMap};

use crate::statement::walk;
use crate::{Function, Statement, Value, Variable};

/// The phase that `block` starts with, which may be empty, and the rest.
pub(crate) fn first_phase(block: &[Statement]) -> (&[Statement], &[Statement]) {
    block.split_at(block.iter().position(|it| it.barrier().is_some()).unwrap_or(block.len()))
}

/// What one phase defines and another place uses.
#[derive(Clone, Default)]
pub(crate) struct Kept {
    pub values: BTreeSet<Value>,
    pub variables: BTreeSet<Variable>,
}

/// The phases so far, and which of them defines each value and variable.
#[derive(Default)]
struct Origins {
    phase: usize,
    values: HashMap<Value, usize>,
    variables: HashMap<Variable, usize>,
}

impl Kept {
    pub fn of(function: &Function) -> Self {
        let mut kept = Self::default();
        kept.block(function, &function.body, &mut Origins::default());
        kept
    }

    fn block(&mut self, function: &Function, block: &[Statement], origins: &mut Origins) {
        origins.phase += 1;
        for statement in block {
            if statement.barrier().is_some() {
                origins.phase += 1;
                self.note_uses(function, statement, origins);
                statement.blocks().for_each(|inner| self.block(function, inner, origins));
                origins.phase += 1;
                continue;
            }
            walk(std::slice::from_ref(statement), &mut |it| self.note_uses(function, it, origins));
            match *statement {
                Statement::Define(value) => origins.values.insert(value, origins.phase),
                Statement::Declare(variable, _) => {
                    origins.variables.insert(variable, origins.phase)
                }
                _ => None,
            };
        }
    }

    fn note_uses(&mut self, function: &Function, statement: &Statement, origins: &Origins) {
        let is_earlier =
            |origin: Option<&usize>| origin.is_some_and(|&phase| phase != origins.phase);
        let variable = match statement {
            Statement::Define(value) => function.definition(*value).variable(),
            Statement::Store(place, _) => Some(place.variable),
            _ => None,
        };
        self.variables.extend(variable.filter(|it| is_earlier(origins.variables.get(it))));
        let operands = function.operands(statement).into_iter();
        self.values.extend(operands.filter(|it| is_earlier(origins.values.get(it))));
    }
}

impl Function {
    /// The bytes of the numbers and vectors that a work-item keeps across barriers.
    pub fn kept_bytes(&self) -> usize {
        let Kept { values, variables } = Kept::of(self);
        let types = values
            .iter()
            .map(|&it| self.type_of(it))
            .chain(variables.iter().map(|&it| self.storage(it).ty));
        types.filter(|ty| ty.lane().is_some()).map(|ty| ty.size()).sum()
    }
}
