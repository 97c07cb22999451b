//! Rewriting a function for the launches in which some facts hold.

mod barriers;
mod loop_ends;
mod unused;

use crate::{Block, Definition, Facts, Function, Op, Statement, Type};

impl Function {
    /// The function for launches that [imply](Facts::imply) `facts`.
    ///
    /// Proven checks and idle clamps are gone, and small integers are computed in 32 bits. A loop whose remaining
    /// checks are of evenly spaced indices tests its two ends, and runs without them if they hold.
    /// What nothing needs is dropped, [parameters](Self::params) too.
    #[must_use]
    pub fn specialize(&self, facts: &Facts) -> Self {
        let mut function = Self { small: facts.small.clone(), ..self.clone() };
        drop_idle_clamps(&mut function, facts);
        let mut body = std::mem::take(&mut function.body);
        retain(&mut body, &|statement| match statement {
            Statement::Check(check) => facts.proven.get(*check) != Some(&true),
            Statement::Assume(_) => false,
            _ => true,
        });
        loop_ends::hoist_checks(&mut function, &mut body);
        barriers::merge(&function, &mut body, false);
        function.body = body;
        unused::remove(&mut function);
        function
    }
}

/// A clamped index hides from a vectoriser that neighbours read neighbouring memory.
fn drop_idle_clamps(function: &mut Function, facts: &Facts) {
    for (value, is_idle) in function.values.iter_mut().zip(&facts.unclamped) {
        if let (true, (Type::Scalar(ty), Definition::Apply(op, operands))) = (is_idle, value) {
            *op = Op::Cast(*ty);
            operands.truncate(1);
        }
    }
}

/// Keeps the statements, at any depth, that `keeps` holds for. It sees inner ones first.
fn retain(block: &mut Block, keeps: &impl Fn(&Statement) -> bool) {
    block.retain_mut(|statement| {
        statement.blocks_mut().for_each(|inner| retain(inner, keeps));
        keeps(statement)
    });
}
