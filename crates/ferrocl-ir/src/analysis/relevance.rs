//! Picks the values that matter to checks and addresses, so that proofs skip all others, and need
//! not be repeated when only other arguments change.

use crate::statement::walk;
use crate::{Definition, Function, Op, Place, Space, Statement, Value};

pub(super) struct Relevance {
    pub values: Vec<bool>,
    /// The private integers that no loop carries from one turn to the next. Such a variable holds
    /// one of the values that earlier statements stored in it.
    pub followed: Vec<bool>,
    stored: Vec<Vec<Value>>,
}

impl Relevance {
    pub fn of(function: &Function) -> Self {
        let variables = function.variables.len();
        let mut this = Self {
            values: vec![false; function.values.len()],
            followed: vec![false; variables],
            stored: vec![Vec::new(); variables],
        };
        this.find_stores(function, &function.body, 0, &mut vec![0; variables]);
        let mut conditions = Vec::new();
        walk(&function.body, &mut |statement| match statement {
            Statement::Check(check) => this.mark(function, function.checks[*check].condition),
            Statement::If { condition, .. } | Statement::Assume(condition) => {
                conditions.push(*condition)
            }
            Statement::For { counter, start, end, .. } => {
                [counter, start, end].into_iter().for_each(|value| this.mark(function, *value));
            }
            Statement::Define(value) if function.definition(*value).variable().is_some() => {
                if let Definition::Load(place) | Definition::Atomic(_, place, _) =
                    function.definition(*value)
                {
                    place.indices().for_each(|index| this.mark(function, index));
                }
            }
            Statement::Store(place, _) => {
                place.indices().for_each(|index| this.mark(function, index))
            }
            _ => {}
        });
        // A condition matters if it can narrow the range of a value that does.
        let mut narrows = this.values.clone();
        for (value, (_, definition)) in function.values.iter().enumerate() {
            narrows[value] = match definition {
                Definition::Constant(_) => false,
                Definition::Apply(op, operands) if passes_bounds_back(*op) => {
                    narrows[value] || operands.iter().any(|operand| narrows[operand.0])
                }
                _ => narrows[value],
            };
        }
        conditions.into_iter().filter(|it| narrows[it.0]).for_each(|it| this.mark(function, it));
        this
    }

    fn find_stores(
        &mut self,
        function: &Function,
        block: &[Statement],
        loops: usize,
        declared_in: &mut [usize],
    ) {
        for statement in block {
            match statement {
                Statement::Declare(variable, first) => {
                    declared_in[variable.0] = loops;
                    self.followed[variable.0] = function.whole_number(*first).is_some();
                    self.stored[variable.0].push(*first);
                }
                Statement::Store(Place { variable, .. }, value)
                    if function.storage(*variable).space == Space::Private =>
                {
                    self.followed[variable.0] &= declared_in[variable.0] == loops;
                    self.stored[variable.0].push(*value);
                }
                _ => {}
            }
            for inner in statement.blocks() {
                self.find_stores(
                    function,
                    inner,
                    loops + usize::from(statement.is_loop()),
                    declared_in,
                );
            }
        }
    }

    fn mark(&mut self, function: &Function, value: Value) {
        let mut waiting = vec![value];
        while let Some(value) = waiting.pop() {
            if function.whole_number(value).is_none()
                || std::mem::replace(&mut self.values[value.0], true)
            {
                continue;
            }
            match function.definition(value) {
                Definition::Apply(_, operands) => waiting.extend(operands),
                Definition::Load(Place { variable, .. }) if self.followed[variable.0] => {
                    waiting.extend(&self.stored[variable.0]);
                }
                _ => {}
            }
        }
    }
}

/// Whether a bound on the result can bound an operand.
fn passes_bounds_back(op: Op) -> bool {
    use Op::*;
    matches!(op, Not | And | Or | Eq | Ne | Lt | Le | Add | Sub | Div | Rem | Abs | Cast(_))
}
