//! Proves checks from the sizes and arguments of one launch, by following the range of each integer.

use super::range::Range;
use super::relevance::Relevance;
use crate::{Definition, Function, Op, Param, Scalar, Statement, Value};

/// How many operations a bound is passed back through.
const BACKWARD_STEPS: usize = 6;

/// The grid of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    /// The work-items along each axis, a multiple of the group's.
    pub global: [u64; 3],
    /// The work-items of a group along each axis.
    pub group: [u64; 3],
}

/// What holds for a function in some launch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    /// The checks that cannot fail.
    pub(crate) proven: Vec<bool>,
    /// The integers that fit an `int`, and whose operation does not wrap.
    pub(crate) small: Vec<bool>,
    /// Each integer `min` and `max` that gives its first operand.
    pub(crate) unclamped: Vec<bool>,
}

impl Facts {
    /// Whether code that relies on `other` is right where these hold. The default relies on nothing.
    pub fn imply(&self, other: &Self) -> bool {
        let covers = |ours: &[bool], theirs: &[bool]| {
            theirs.len() <= ours.len()
                && ours.iter().zip(theirs).all(|(ours, theirs)| ours >= theirs)
        };
        covers(&self.proven, &other.proven)
            && covers(&self.small, &other.small)
            && covers(&self.unclamped, &other.unclamped)
    }

    /// Whether both prove the same checks.
    pub fn prove_the_same(&self, other: &Self) -> bool {
        self.proven == other.proven
    }
}

/// Finds the [`Facts`] of launches of one valid function. It allocates nothing after its first use.
pub struct Prover {
    relevance: Relevance,
    ranges: Vec<Range>,
    /// Whether each value is its operation's result with no wrapping.
    exact: Vec<bool>,
    variables: Vec<Range>,
    /// The ranges that conditions have narrowed, as they were before.
    undo: Vec<(Value, Range)>,
    facts: Facts,
}

impl Prover {
    /// A prover for `function`.
    pub fn new(function: &Function) -> Self {
        let values = function.values.len();
        let first = |value| function.integer(Value(value)).map_or(Range::ANY, Range::only);
        Self {
            relevance: Relevance::of(function),
            ranges: (0..values).map(first).collect(),
            exact: vec![false; values],
            variables: vec![Range::ANY; function.variables.len()],
            undo: Vec::with_capacity(values),
            facts: Facts {
                proven: vec![false; function.checks.len()],
                small: vec![false; values],
                unclamped: vec![false; values],
            },
        }
    }

    /// Whether proofs depend on this parameter.
    pub fn reads(&self, param: Value) -> bool {
        self.relevance.values[param.0]
    }

    /// What holds in a launch with at least one work-item. `argument` gives the bits of each
    /// parameter that the prover [`reads`](Self::reads).
    pub fn prove(
        &mut self,
        function: &Function,
        launch: Launch,
        mut argument: impl FnMut(Value) -> u64,
    ) -> &Facts {
        // Everything holds in code that is not reached.
        self.facts.proven.fill(true);
        self.facts.small.copy_from_slice(&self.relevance.values);
        self.facts.unclamped.fill(false);
        for param in &function.params {
            if let Param::Value(value) = *param
                && let Some(ty) = function.whole_number(value).filter(|_| self.reads(value))
            {
                self.set(value, ty, Range::only(ty.integer(argument(value))));
            }
        }
        self.block(function, &launch, &function.body);
        &self.facts
    }

    fn set(&mut self, value: Value, ty: Scalar, unwrapped: Range) {
        let exact = unwrapped.is_within(Range::of(ty));
        self.exact[value.0] = exact;
        self.ranges[value.0] = if exact { unwrapped } else { Range::of(ty) };
        self.facts.small[value.0] = exact && unwrapped.is_within(Range::of(Scalar::I32));
    }

    /// Gives whether the end of the block can be reached.
    fn block(&mut self, function: &Function, launch: &Launch, block: &[Statement]) -> bool {
        self.scoped(|this| {
            block.iter().all(|statement| this.statement(function, launch, statement))
        })
    }

    fn scoped(&mut self, body: impl FnOnce(&mut Self) -> bool) -> bool {
        let start = self.undo.len();
        let result = body(self);
        for (value, range) in self.undo.drain(start..).rev() {
            self.ranges[value.0] = range;
        }
        result
    }

    /// Gives whether the next statement can be reached.
    fn statement(&mut self, function: &Function, launch: &Launch, statement: &Statement) -> bool {
        match statement {
            Statement::Define(value) if self.reads(*value) => {
                if let Some(ty) = function.whole_number(*value) {
                    self.set(*value, ty, self.evaluate(function, launch, *value));
                    self.facts.unclamped[value.0] =
                        ty.is_integer() && self.gives_first_operand(function.definition(*value));
                }
            }
            Statement::Declare(variable, first) => {
                self.variables[variable.0] = self.ranges[first.0]
            }
            Statement::Store(place, value) => {
                let held = &mut self.variables[place.variable.0];
                *held = held.hull(self.ranges[value.0]);
            }
            Statement::Check(check) => {
                let condition = function.checks[*check].condition;
                self.facts.proven[*check] =
                    !self.scoped(|this| this.assume(function, condition, false));
                return self.assume(function, condition, true);
            }
            Statement::Assume(condition) => return self.assume(function, *condition, true),
            Statement::If { condition, then, otherwise } => {
                let [then, otherwise] = [(true, then), (false, otherwise)].map(|(truth, block)| {
                    self.scoped(|this| {
                        this.assume(function, *condition, truth)
                            && this.block(function, launch, block)
                    })
                });
                return then && otherwise
                    || (then || otherwise) && self.assume(function, *condition, then);
            }
            Statement::For { counter, start, end, body, .. } => {
                let (start, end) = (self.ranges[start.0], self.ranges[end.0]);
                self.ranges[counter.0] = Range::new(start.low, end.high - 1);
                self.facts.small[counter.0] = start.hull(end).is_within(Range::of(Scalar::I32));
                if start.low < end.high {
                    self.block(function, launch, body);
                }
            }
            Statement::Loop { body, .. } | Statement::Scope { body, .. } => {
                self.block(function, launch, body);
            }
            _ => return !statement.is_exit(),
        }
        true
    }

    fn gives_first_operand(&self, definition: &Definition) -> bool {
        let is_below = |a: &Value, b: &Value| self.ranges[a.0].high <= self.ranges[b.0].low;
        match definition {
            Definition::Apply(Op::Min, operands) => is_below(&operands[0], &operands[1]),
            Definition::Apply(Op::Max, operands) => is_below(&operands[1], &operands[0]),
            _ => false,
        }
    }

    fn evaluate(&self, function: &Function, launch: &Launch, value: Value) -> Range {
        let below = |count: u64| Range::new(0, i128::from(count) - 1);
        let (op, operands) = match function.definition(value) {
            Definition::Apply(op, operands) => (*op, &operands[..]),
            Definition::Load(place) if self.relevance.followed[place.variable.0] => {
                return self.variables[place.variable.0];
            }
            _ => return Range::ANY,
        };
        let range =
            |k: usize| operands.get(k).map_or(Range::only(0), |operand| self.ranges[operand.0]);
        match (op, operands.first().and_then(|&first| function.whole_number(first))) {
            (Op::GlobalId(axis), _) => below(launch.global[axis as usize]),
            (Op::LocalId(axis), _) => below(launch.group[axis as usize]),
            (Op::GroupId(axis), _) => {
                below(launch.global[axis as usize] / launch.group[axis as usize])
            }
            (Op::Select, _) => match range(0) {
                Range { low: 1, .. } => range(1),
                Range { high: 0, .. } => range(2),
                _ => range(1).hull(range(2)),
            },
            (_, Some(ty)) => Range::apply(op, ty, [0, 1, 2].map(range)),
            _ => Range::ANY,
        }
    }

    /// Narrows ranges by a condition, and gives whether it can have that truth.
    fn assume(&mut self, function: &Function, condition: Value, truth: bool) -> bool {
        self.narrow(function, condition, Range::only(truth.into()), BACKWARD_STEPS)
    }

    /// Gives whether the value can be in `bound`.
    fn narrow(&mut self, function: &Function, value: Value, bound: Range, steps: usize) -> bool {
        if !self.reads(value) {
            return true;
        }
        let (old, range) = (self.ranges[value.0], self.ranges[value.0].intersection(bound));
        if range == old || range.is_empty() {
            return !range.is_empty();
        }
        self.undo.push((value, old));
        self.ranges[value.0] = range;
        let Definition::Apply(op, operands) = function.definition(value) else { return true };
        let Some((&first, &last)) = operands.first().zip(operands.last()) else { return true };
        let Some(ty) = function.whole_number(first).filter(|_| steps > 0 && self.exact[value.0])
        else {
            return true;
        };
        let (a, b) = operand_bounds(*op, ty, range, self.ranges[first.0], self.ranges[last.0]);
        // A long chain of `&&` is no reason to stop.
        let steps = steps - usize::from(ty != Scalar::Bool);
        self.narrow(function, first, a, steps) && self.narrow(function, last, b, steps)
    }
}

/// Bounds on the operands, in `a` and `b`, of an operation whose exact result is in `result`.
fn operand_bounds(op: Op, ty: Scalar, result: Range, a: Range, b: Range) -> (Range, Range) {
    let any = Range::ANY;
    let (holds, natural) = (result.low == 1, a.low >= 0 && b.low > 0);
    let at_most = |high| Range::new(any.low, high);
    let at_least = |low| Range::new(low, any.high);
    let without = |range: Range, other: Range| match other {
        _ if other == Range::only(range.low) => at_least(range.low + 1),
        _ if other == Range::only(range.high) => at_most(range.high - 1),
        _ => any,
    };
    match op {
        Op::Not if ty == Scalar::Bool => (Range::only(1).minus(result), any),
        Op::And if ty == Scalar::Bool && holds => (result, result),
        Op::Or if ty == Scalar::Bool && !holds => (result, result),
        Op::Lt | Op::Le => {
            let gap = i128::from((op == Op::Lt) == holds);
            match holds {
                true => (at_most(b.high - gap), at_least(a.low + gap)),
                false => (at_least(b.low + gap), at_most(a.high - gap)),
            }
        }
        Op::Eq | Op::Ne if (op == Op::Eq) == holds => (b, a),
        Op::Eq | Op::Ne => (without(a, b), without(b, a)),
        Op::Add => (result.minus(b), result.minus(a)),
        Op::Sub => (result.plus(b), a.minus(result)),
        Op::Div if natural => {
            let past = (result.high + 1).saturating_mul(b.high);
            (Range::new(result.low.saturating_mul(b.low), past - 1), any)
        }
        Op::Rem if natural => (at_least(result.low), any),
        Op::Cast(_) => (result, any),
        Op::Abs => (Range::new(-result.high, result.high), any),
        _ => (any, any),
    }
}
