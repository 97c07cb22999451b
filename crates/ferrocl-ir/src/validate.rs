//! Checking that a function is well formed.

use std::fmt;

use crate::analysis::check_barriers;
use crate::{
    Definition, Function, Label, Param, Place, Position, Sampling, Scalar, Space, Statement, Type,
    Value, Variable,
};

/// Why a function cannot be emitted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Invalid {
    /// A statement has wrong types, or uses what is not visible there. It holds a description.
    Malformed(String),
    /// Some work-items of a group might miss this barrier.
    DivergentBarrier(Position),
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(statement) => write!(f, "malformed kernel code: {statement}"),
            Self::DivergentBarrier(position) => write!(
                f,
                "{position}: every work-item of a group must reach this group operation, but a \
                 condition, loop or early exit around it can differ between them; move it out of \
                 there, and choose its operand with the condition instead"
            ),
        }
    }
}

impl std::error::Error for Invalid {}

impl Function {
    /// Checks types, scopes and write permissions, and that barriers are reached by whole groups.
    pub fn validate(&self) -> Result<(), Invalid> {
        let mut validator = Validator {
            function: self,
            values: self.values.iter().map(|it| matches!(it.1, Definition::Constant(_))).collect(),
            variables: self.variables.iter().map(|it| it.space != Space::Private).collect(),
            labels: Vec::new(),
        };
        for param in &self.params {
            if let Param::Value(value) = param {
                validator.values[value.0] = true;
            }
        }
        self.body.iter().try_for_each(|statement| validator.statement(statement))?;
        if !self.results.iter().all(|result| validator.values[result.0]) {
            return Err(Invalid::Malformed("a result is not visible at the end".into()));
        }
        check_barriers(self).map_err(Invalid::DivergentBarrier)
    }
}

/// Knows what is visible.
struct Validator<'a> {
    function: &'a Function,
    values: Vec<bool>,
    variables: Vec<bool>,
    /// With whether each is a loop.
    labels: Vec<(Label, bool)>,
}

impl Validator<'_> {
    fn statement(&mut self, statement: &Statement) -> Result<(), Invalid> {
        let operands = self.function.operands(statement);
        if !operands.iter().all(|operand| self.values[operand.0]) || !self.is_typed(statement) {
            let types: Vec<_> = operands.iter().map(|&it| self.function.type_of(it)).collect();
            return Err(Invalid::Malformed(match statement {
                Statement::Define(value) => {
                    format!("{:?} of {types:?}", self.function.definition(*value))
                }
                _ if statement.blocks().next().is_some() => format!("control flow on {types:?}"),
                _ => format!("{statement:?} of {types:?}"),
            }));
        }
        self.show(statement, true);
        let enclosing = self.labels.len();
        if let Statement::Loop { label, .. }
        | Statement::For { label, .. }
        | Statement::Scope { label, .. } = statement
        {
            self.labels.push((*label, statement.is_loop()));
        }
        for block in statement.blocks() {
            block.iter().try_for_each(|inner| self.statement(inner))?;
            block.iter().for_each(|inner| self.show(inner, false));
        }
        if let Statement::For { .. } = statement {
            self.show(statement, false);
        }
        self.labels.truncate(enclosing);
        Ok(())
    }

    fn show(&mut self, statement: &Statement, visible: bool) {
        match statement {
            Statement::Define(value) | Statement::For { counter: value, .. } => {
                self.values[value.0] = visible;
            }
            Statement::Declare(variable, _) => self.variables[variable.0] = visible,
            _ => {}
        }
    }

    fn is_typed(&self, statement: &Statement) -> bool {
        let function = self.function;
        let ty = |value: &Value| function.type_of(*value);
        let is_scalar = |value: Value| ty(&value).scalar().is_some();
        match statement {
            Statement::Define(value) => {
                self.type_of(function.definition(*value)) == Some(ty(value))
            }
            Statement::Declare(variable, first) => function.storage(*variable).ty == ty(first),
            Statement::Store(place, value) => {
                self.type_at(place) == Some(ty(value)) && self.is_writable(place.variable)
            }
            Statement::Check(check) => {
                let check = &function.checks[*check];
                ty(&check.condition) == Type::BOOL && check.message.values().all(is_scalar)
            }
            Statement::Assume(condition) | Statement::If { condition, .. } => {
                ty(condition) == Type::BOOL
            }
            Statement::For { counter, start, end, .. } => {
                self.is_integer(*counter) && ty(start) == ty(counter) && ty(end) == ty(counter)
            }
            Statement::Break(label) => self.labels.iter().any(|open| open.0 == *label),
            Statement::Continue(label) => self.labels.contains(&(*label, true)),
            Statement::Return => function.results.is_empty(),
            Statement::Print(text) => text.values().all(is_scalar),
            Statement::Loop { .. } | Statement::Scope { .. } | Statement::Barrier(..) => true,
        }
    }

    fn type_of(&self, definition: &Definition) -> Option<Type> {
        let function = self.function;
        match definition {
            Definition::Param | Definition::Constant(_) | Definition::Counter => None,
            Definition::Apply(op, operands) => {
                op.result_type(&operands.iter().map(|&it| function.type_of(it)).collect::<Vec<_>>())
            }
            Definition::Load(place) => self.type_at(place),
            Definition::Atomic(op, place, operands) => self.type_at(place).filter(|&ty| {
                let space = &function.storage(place.variable).space;
                matches!(space, Space::Local | Space::Global { writable: true, .. })
                    && ty.scalar().is_some_and(|number| op.suits(number, operands.len()))
                    && operands.iter().all(|&operand| function.type_of(operand) == ty)
            }),
            Definition::Sample(image, sampling, coordinates) => {
                let storage = function.storage(*image);
                let Space::Image(dimensions) = storage.space else { return None };
                let lane = if *sampling == Sampling::Nearest { Scalar::I32 } else { Scalar::F32 };
                let suits = function.type_of(*coordinates)
                    == Type::Vector(lane, dimensions.next_power_of_two())
                    && (lane == Scalar::I32 || storage.ty.lane() == Some(Scalar::F32));
                suits.then_some(storage.ty)
            }
        }
    }

    fn type_at(&self, place: &Place) -> Option<Type> {
        let is_usable =
            self.variables[place.variable.0] && place.indices().all(|it| self.is_integer(it));
        self.function.type_at(place).filter(|_| is_usable)
    }

    fn is_integer(&self, value: Value) -> bool {
        self.function.type_of(value).scalar().is_some_and(Scalar::is_integer)
    }

    fn is_writable(&self, variable: Variable) -> bool {
        let space = &self.function.storage(variable).space;
        matches!(space, Space::Private | Space::Local | Space::Global { writable: true, .. })
    }
}
