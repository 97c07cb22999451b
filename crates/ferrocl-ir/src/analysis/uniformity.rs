//! Finds barriers that only some work-items of a group might reach.
//!
//! A value *varies* if it can differ within a group. Control flow *diverges* under a condition that
//! varies, and after a divergent exit until the point that the exit leads to.

use crate::{Definition, Function, Label, Op, Position, Space, Statement, Value};

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Break(Label),
    Continue(Label),
    Return,
}

pub(crate) fn check_barriers(function: &Function) -> Result<(), Position> {
    if !function.has_barriers() {
        return Ok(());
    }
    let mut analysis = Uniformity {
        function,
        values: vec![false; function.values.len()],
        variables: vec![false; function.variables.len()],
        loops: Vec::new(),
        changed: true,
    };
    // Each pass can only mark more, so a barrier that any pass refuses stays refused.
    while std::mem::take(&mut analysis.changed) {
        analysis.block(&function.body, false)?;
    }
    Ok(())
}

struct Uniformity<'a> {
    function: &'a Function,
    /// Which vary.
    values: Vec<bool>,
    variables: Vec<bool>,
    /// The loops that work-items may leave at different turns.
    loops: Vec<Label>,
    changed: bool,
}

impl Uniformity<'_> {
    /// Gives the exits from the block that only some of a group might take.
    fn block(&mut self, block: &[Statement], diverges: bool) -> Result<Vec<Exit>, Position> {
        let mut exits = Vec::new();
        for statement in block {
            let taken = self.statement(statement, diverges || !exits.is_empty())?;
            // A group votes on failed checks at the end of each block that has a barrier, so such a
            // block has to be left together too.
            if let Some(position) = statement.barrier().filter(|_| !taken.is_empty()) {
                return Err(position);
            }
            exits.extend(taken);
        }
        Ok(exits)
    }

    fn statement(&mut self, statement: &Statement, diverges: bool) -> Result<Vec<Exit>, Position> {
        let function = self.function;
        let varies = function.operands(statement).iter().any(|operand| self.values[operand.0]);
        let mut exits = Vec::new();
        match statement {
            Statement::Define(value) => self.mark(*value, varies || self.is_source(*value)),
            Statement::Declare(variable, _)
            | Statement::Store(crate::Place { variable, .. }, _) => {
                let is_private = function.storage(*variable).space == Space::Private;
                if is_private && (varies || diverges) {
                    self.changed |= !std::mem::replace(&mut self.variables[variable.0], true);
                }
            }
            Statement::If { then, otherwise, .. } => {
                exits = self.block(then, diverges || varies)?;
                exits.extend(self.block(otherwise, diverges || varies)?);
            }
            Statement::Loop { label, body } | Statement::For { label, body, .. } => {
                if let Statement::For { counter, .. } = statement {
                    self.mark(*counter, varies);
                }
                exits = self.block(body, diverges || varies || self.loops.contains(label))?;
                exits.retain(|exit| *exit != Exit::Continue(*label));
                if !exits.is_empty() && !self.loops.contains(label) {
                    self.loops.push(*label);
                    self.changed = true;
                }
                exits.retain(|exit| *exit != Exit::Break(*label));
            }
            Statement::Scope { label, body } => {
                exits = self.block(body, diverges)?;
                exits.retain(|exit| *exit != Exit::Break(*label));
            }
            Statement::Break(label) if diverges => exits.push(Exit::Break(*label)),
            Statement::Continue(label) if diverges => exits.push(Exit::Continue(*label)),
            Statement::Return if diverges => exits.push(Exit::Return),
            Statement::Barrier(_, position) if diverges => return Err(*position),
            _ => {}
        }
        Ok(exits)
    }

    /// Whether the value varies even if its operands do not.
    fn is_source(&self, value: Value) -> bool {
        match self.function.definition(value) {
            Definition::Apply(Op::GlobalId(_) | Op::LocalId(_), _) | Definition::Atomic(..) => true,
            Definition::Load(place) => {
                let space = &self.function.storage(place.variable).space;
                self.variables[place.variable.0]
                    || matches!(space, Space::Global { writable: true, .. })
            }
            _ => false,
        }
    }

    fn mark(&mut self, value: Value, varies: bool) {
        self.changed |= varies && !std::mem::replace(&mut self.values[value.0], true);
    }
}
