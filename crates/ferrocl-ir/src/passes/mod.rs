//! Rewriting a function for the launches in which some facts hold.

mod barriers;
mod loop_ends;
mod unused;

use crate::{Block, Facts, Function, Statement};

impl Function {
    /// The function for launches that [imply](Facts::imply) `facts`.
    ///
    /// Proven checks are gone, and small integers are computed in 32 bits. A loop whose remaining
    /// checks are of evenly spaced indices tests its two ends, and runs without them if they hold.
    /// What nothing needs is dropped, [parameters](Self::params) too.
    #[must_use]
    pub fn specialize(&self, facts: &Facts) -> Self {
        let mut function = Self { small: facts.small.clone(), ..self.clone() };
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

/// Keeps the statements, at any depth, that `keeps` holds for. It sees inner ones first.
fn retain(block: &mut Block, keeps: &impl Fn(&Statement) -> bool) {
    block.retain_mut(|statement| {
        statement.blocks_mut().for_each(|inner| retain(inner, keeps));
        keeps(statement)
    });
}
