//! Tests a loop's evenly spaced indices at its two ends, in place of each turn.
//!
//! If the test fails, the loop runs with its checks, as it may leave before the bad index.

use std::collections::{HashMap, HashSet};

use super::retain;
use crate::statement::walk;
use crate::{Block, Definition, Function, Op, Scalar, Statement, Type, Value};

/// Fewer turns and a smaller stride than this cannot overflow 64 bits together.
const REACH: u64 = 1 << 31;

pub(super) fn hoist_checks(function: &mut Function, block: &mut Block) {
    for mut statement in std::mem::take(block) {
        statement.blocks_mut().for_each(|inner| hoist_checks(function, inner));
        let Statement::For { counter, start, end, ref body, .. } = statement else {
            block.push(statement);
            continue;
        };
        let (inside, hoisted) = hoistable(function, counter, body);
        if hoisted.is_empty() {
            block.push(statement);
            continue;
        }
        let condition = Test { function, block, inside, counter }.of(start, end, &hoisted);
        let mut unchecked = vec![statement.clone()];
        retain(&mut unchecked, &|it| {
            !hoisted.iter().any(|index| *it == Statement::Check(index.check))
        });
        block.push(Statement::If { condition, then: unchecked, otherwise: vec![statement] });
    }
}

/// A check that `index < len`.
struct Bound {
    check: usize,
    index: Value,
    len: Value,
}

/// How a value that a loop computes depends on its counter.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Growth {
    Invariant,
    /// By equal steps, modulo its type's size.
    Affine,
    Other,
}

/// The values that an innermost loop defines, and its checks that its ends can stand for.
fn hoistable(function: &Function, counter: Value, body: &Block) -> (HashSet<Value>, Vec<Bound>) {
    let mut growth = HashMap::from([(counter, Growth::Affine)]);
    let (mut bounds, mut is_innermost) = (Vec::new(), true);
    walk(body, &mut |statement| {
        is_innermost &= !statement.is_loop() && !matches!(statement, Statement::Barrier(..));
        let of = |value: &Value| growth.get(value).copied().unwrap_or(Growth::Invariant);
        match statement {
            Statement::Define(value) => {
                let found = match function.definition(*value) {
                    Definition::Apply(Op::Div | Op::Rem, _) => Growth::Other,
                    Definition::Apply(_, all)
                        if all.iter().all(|it| of(it) == Growth::Invariant) =>
                    {
                        Growth::Invariant
                    }
                    _ if function.whole_number(*value).is_none() => Growth::Other,
                    Definition::Apply(op, all) => {
                        match (op, of(&all[0]), of(&all[all.len() - 1])) {
                            (Op::Add | Op::Sub, a, b) if a < Growth::Other && b < Growth::Other => {
                                Growth::Affine
                            }
                            (Op::Mul | Op::Shl, Growth::Affine, Growth::Invariant)
                            | (Op::Mul, Growth::Invariant, Growth::Affine) => Growth::Affine,
                            // Widening keeps equal steps only if nothing has wrapped, as in the counter.
                            (Op::Cast(to), Growth::Affine, _)
                                if all[0] == counter
                                    || to.size() <= function.type_of(all[0]).size() =>
                            {
                                Growth::Affine
                            }
                            _ => Growth::Other,
                        }
                    }
                    _ => Growth::Other,
                };
                growth.insert(*value, found);
            }
            Statement::Check(check) => {
                if let Definition::Apply(Op::Lt, operands) =
                    function.definition(function.checks[*check].condition)
                    && let [index, len] = operands[..]
                    && function.type_of(index) == Type::INDEX
                    && of(&len) == Growth::Invariant
                {
                    // The test sees whether an index wrapped just before it was widened.
                    let narrow = match function.definition(index) {
                        Definition::Apply(Op::Cast(_), from)
                            if function.whole_number(from[0]).is_some() =>
                        {
                            from[0]
                        }
                        _ => index,
                    };
                    if of(&narrow) < Growth::Other {
                        bounds.push(Bound { check: *check, index, len });
                    }
                }
            }
            _ => {}
        }
    });
    bounds.retain(|_| is_innermost);
    (growth.into_keys().collect(), bounds)
}

/// Writes the test before the loop.
struct Test<'a> {
    function: &'a mut Function,
    block: &'a mut Block,
    inside: HashSet<Value>,
    counter: Value,
}

impl Test<'_> {
    fn of(&mut self, start: Value, end: Value, bounds: &[Bound]) -> Value {
        let one = self.function.add_value(self.function.type_of(start), Definition::Constant(1));
        let turns = [start, self.apply(Op::Add, &[start, one]), self.apply(Op::Sub, &[end, one])];
        let [first, _, last] = turns.map(|turn| self.apply(Op::Cast(Scalar::U64), &[turn]));
        let steps = self.apply(Op::Sub, &[last, first]);
        let [reach, twice_reach, longest] = [REACH, 2 * REACH, 1 << 62]
            .map(|bits| self.function.add_value(Type::INDEX, Definition::Constant(bits)));
        let mut holds = self.apply(Op::Lt, &[steps, reach]);
        let mut copies = turns.map(|turn| HashMap::from([(self.counter, turn)]));
        for bound in bounds {
            let [first, second, last] =
                copies.each_mut().map(|copies| self.copy(bound.index, copies));
            let len = self.copy(bound.len, &mut copies[0]);
            let stride = self.apply(Op::Sub, &[second, first]);
            let (shifted, span) =
                (self.apply(Op::Add, &[stride, reach]), self.apply(Op::Mul, &[stride, steps]));
            let reached = self.apply(Op::Add, &[first, span]);
            for (op, operands) in [
                (Op::Lt, [shifted, twice_reach]),
                (Op::Eq, [reached, last]),
                (Op::Lt, [first, len]),
                (Op::Lt, [last, len]),
                (Op::Lt, [len, longest]),
            ] {
                let part = self.apply(op, &operands);
                holds = self.apply(Op::And, &[holds, part]);
            }
        }
        holds
    }

    /// The value as it is in the turn that `copies` is for.
    fn copy(&mut self, value: Value, copies: &mut HashMap<Value, Value>) -> Value {
        match self.function.definition(value).clone() {
            Definition::Apply(op, operands)
                if self.inside.contains(&value) && !copies.contains_key(&value) =>
            {
                let operands: Vec<_> = operands.iter().map(|&it| self.copy(it, copies)).collect();
                let copy = self.apply(op, &operands);
                *copies.entry(value).or_insert(copy)
            }
            _ => copies.get(&value).copied().unwrap_or(value),
        }
    }

    fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        let value = self.function.add_operation(op, operands);
        self.block.push(Statement::Define(value));
        value
    }
}
