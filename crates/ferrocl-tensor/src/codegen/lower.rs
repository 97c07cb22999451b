//! Formulas and reducers as functions of the IR.
//!
//! A half is computed as the `f32` of the same value, and rounded after each operation, so that
//! fusion changes no result.

use ferrocl_core::Result;
use ferrocl_ir::{self as ir, Builder, Function, Op, Place, Scalar, Space, Type, Value, Variable};

use super::formula::{Formula, Step, Stride};
use crate::element::{computed_as, pattern_of, stored_as};
use crate::graph::Reducer;

/// More loads of each column would use up a work-item's registers.
const MOST_PINNED: usize = 6;

/// A formula's parameters, in its function.
struct Params<'a> {
    buffers: &'a [Variable],
    constants: &'a [Value],
    total: Scalar,
}

impl Formula {
    /// The function of its parameters, a row and `items` columns, which gives its last value for each.
    /// One that stores takes a `total` and the kernel's output too, and gives nothing.
    ///
    /// Positions are computed in `index`, where a negative stride wraps.
    pub(super) fn lower(&self, index: Scalar, total: Scalar, items: usize) -> Result<Function> {
        let mut code = Builder::new();
        let buffers: Vec<_> =
            self.buffers.iter().map(|it| buffer(&mut code, it.0, false)).collect();
        let numbers: Vec<_> = (0..self.numbers).map(|_| code.param(Type::INDEX)).collect();
        let (constants, sizes) = numbers.split_at(self.constants);
        let row = code.param(index.into());

        // Compilers start no load before an earlier branch, and a division has one. So all the loads come
        // first, and are pinned there, or NVIDIA's would move each down to its use.
        let mut started = Vec::new();
        for _ in 0..items {
            let column = code.param(index.into());
            let positions = self.positions(&mut code, index, sizes, [row, column]);
            let loads = self.steps.iter().filter_map(|step| match step.1 {
                Step::Load { buffer, layout } => Some(element(buffers[buffer], positions[layout])),
                _ => None,
            });
            let loaded = Vec::from_iter(loads.map(|place| code.load(place)));
            started.push((positions, loaded));
        }
        if items > 1 {
            for value in started.iter_mut().flat_map(|it| it.1.iter_mut().take(MOST_PINNED)) {
                *value = code.apply(Op::Pin, &[*value]);
            }
        }
        let (params, mut results) = (Params { buffers: &buffers, constants, total }, Vec::new());
        for (positions, loaded) in started {
            results.extend(self.compute(&mut code, &params, &positions, loaded)?);
        }
        Ok(code.finish(&results))
    }

    /// The last value for one column, unless that is stored.
    fn compute(
        &self,
        code: &mut Builder,
        &Params { buffers, constants, total }: &Params,
        positions: &[Value],
        loaded: Vec<Value>,
    ) -> Result<Option<Value>> {
        let (mut values, mut loaded) = (Vec::<Value>::new(), loaded.into_iter());
        for &(ty, ref step) in &self.steps {
            let at = |steps: &[usize]| steps.iter().map(|&step| values[step]).collect::<Vec<_>>();
            // Users' code has halves as halves.
            let native = |code: &mut Builder, steps: &[usize]| {
                let cast =
                    |&step: &usize| code.apply(Op::Cast(self.steps[step].0), &[values[step]]);
                Vec::from_iter(steps.iter().map(cast))
            };
            let value = match *step {
                Step::Constant { constant } => from_bits(code, ty, constants[constant]),
                Step::Index { layout } => code.apply(Op::Cast(ty), &[positions[layout]]),
                Step::Load { .. } => {
                    from_stored(code, ty, loaded.next().expect("each was started"))
                }
                Step::Gather { buffer, position, last } => {
                    // The host checks users' indices. This keeps memory safe without relying on it.
                    let position = code.apply(Op::Cast(Scalar::U64), &[values[position]]);
                    let position = code.apply(Op::Min, &[position, constants[last]]);
                    let stored = code.load(element(buffers[buffer], position));
                    from_stored(code, ty, stored)
                }
                Step::Total => {
                    let total = code.param(total.into());
                    rounded(code, ty, total)
                }
                Step::Apply { op: Op::Cast(_), ref operands } => {
                    let value = code.apply(Op::Cast(computed_as(ty)), &at(operands));
                    rounded(code, ty, value)
                }
                Step::Apply { op: Op::Bitcast(_), ref operands } => {
                    let from = self.steps[operands[0]].0;
                    let stored = to_stored(code, from, values[operands[0]]);
                    let bits = code.apply(Op::Bitcast(from.unsigned()), &[stored]);
                    from_bits(code, ty, bits)
                }
                Step::Apply { op, ref operands } => {
                    let value = code.apply(op, &at(operands));
                    rounded(code, ty, value)
                }
                Step::Closure { code: ref closure, ref operands, first_constant } => {
                    let arguments = native(code, operands);
                    let value = closure.0.inline(code, &arguments, &constants[first_constant..]);
                    code.apply(Op::Cast(computed_as(ty)), &[value])
                }
                Step::Call { function, ref operands } => {
                    let arguments = native(code, operands);
                    let value = function.inline(code, &arguments, ty)?;
                    code.apply(Op::Cast(computed_as(ty)), &[value])
                }
                Step::Store { value, layout } => {
                    let output = buffer(code, ty, true);
                    let stored = to_stored(code, ty, values[value]);
                    code.store(element(output, positions[layout]), stored);
                    return Ok(None);
                }
            };
            values.push(value);
        }
        Ok(values.pop())
    }

    /// The position that each layout gives.
    fn positions(
        &self,
        code: &mut Builder,
        index: Scalar,
        numbers: &[Value],
        row_and_column: [Value; 2],
    ) -> Vec<Value> {
        let numbers: Vec<_> =
            numbers.iter().map(|&it| code.apply(Op::Cast(index), &[it])).collect();
        let mut numbers = numbers.into_iter();
        let mut coordinates = Vec::new();
        for (mut rest, rank) in row_and_column.into_iter().zip(self.ranks).filter(|it| it.1 > 0) {
            let (first, sides) = (coordinates.len(), numbers.by_ref().take(rank - 1));
            for side in sides.collect::<Vec<_>>().into_iter().rev() {
                let outer = code.apply(Op::Div, &[rest, side]);
                let whole = code.apply(Op::Mul, &[outer, side]);
                coordinates.insert(first, code.apply(Op::Sub, &[rest, whole]));
                rest = outer;
            }
            coordinates.insert(first, rest);
        }
        let mut next = || numbers.next().expect("each number was counted");
        let mut sums = Vec::new();
        for pattern in &self.patterns {
            let mut sum = code.constant(index, 0);
            for (stride, &coordinate) in pattern.iter().zip(&coordinates) {
                let term = match stride {
                    Stride::Zero => continue,
                    Stride::One => coordinate,
                    Stride::Argument => code.apply(Op::Mul, &[coordinate, next()]),
                };
                sum = code.apply(Op::Add, &[sum, term]);
            }
            sums.push(sum);
        }
        self.layouts.iter().map(|&pattern| code.apply(Op::Add, &[next(), sums[pattern]])).collect()
    }
}

impl Reducer {
    /// Its identity, and its function of two values. NaN wins over any number.
    pub(super) fn lower(self, ty: Scalar) -> [Function; 2] {
        let mut identity = Builder::new();
        let constant = identity.constant(ty, pattern_of(ty, self.identity()));

        let mut code = Builder::new();
        let (a, b) = (code.param(ty.into()), code.param(ty.into()));
        let result = match self {
            Self::Sum => code.apply(Op::Add, &[a, b]),
            Self::Product => code.apply(Op::Mul, &[a, b]),
            Self::Min | Self::Max => {
                let beats = code.apply(Op::Lt, &if self == Self::Min { [b, a] } else { [a, b] });
                let is_nan = code.apply(Op::Ne, &[b, b]);
                let wins = code.apply(Op::Or, &[beats, is_nan]);
                code.apply(Op::Select, &[wins, b, a])
            }
        };
        [identity.finish(&[constant]), code.finish(&[result])]
    }
}

fn buffer(code: &mut Builder, ty: Scalar, writable: bool) -> Variable {
    code.memory(stored_as(ty).into(), Space::Global { writable, offset: None })
}

fn element(buffer: Variable, position: Value) -> Place {
    Place::from(buffer).then(ir::Step::Index(position))
}

fn from_bits(code: &mut Builder, ty: Scalar, bits: Value) -> Value {
    let bits = code.apply(Op::Cast(stored_as(ty).unsigned()), &[bits]);
    let stored = code.apply(Op::Bitcast(stored_as(ty)), &[bits]);
    from_stored(code, ty, stored)
}

fn from_stored(code: &mut Builder, ty: Scalar, stored: Value) -> Value {
    match ty {
        Scalar::F16 => code.apply(Op::HalfToFloat, &[stored]),
        Scalar::Bool => {
            let zero = code.constant(Scalar::U8, 0);
            code.apply(Op::Ne, &[stored, zero])
        }
        _ => stored,
    }
}

fn to_stored(code: &mut Builder, ty: Scalar, value: Value) -> Value {
    let op = if ty == Scalar::F16 { Op::FloatToHalf } else { Op::Cast(stored_as(ty)) };
    code.apply(op, &[value])
}

fn rounded(code: &mut Builder, ty: Scalar, value: Value) -> Value {
    if ty != Scalar::F16 {
        return value;
    }
    let stored = to_stored(code, ty, value);
    from_stored(code, ty, stored)
}
