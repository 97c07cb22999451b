//! What a random program does, by Rust's own arithmetic.

use ferrocl_tests::Rng;

use super::program::{Action, Condition, GROUP, Number, Program, ROW, Statement, Type, VARIABLES};

#[derive(Debug)]
pub struct Inputs {
    pub items: usize,
    pub numbers: [u64; 2],
    pub table: Vec<u64>,
}

impl Inputs {
    pub fn random(rng: &mut Rng, in_whole_groups: bool, is_hostile: bool) -> Self {
        let items = if in_whole_groups { GROUP * rng.range(1..3) } else { rng.range(1..10) };
        let numbers: &[u64] =
            if is_hostile { &[0, 1, 3, 1 << 31, 1 << 63, u64::MAX] } else { &[1, 2] };
        let len = if is_hostile { rng.range(0..items + 4) } else { 40 };
        Self {
            items,
            numbers: [*rng.pick(numbers), *rng.pick(numbers)],
            table: rng.vec(len, |rng| rng.u64() >> rng.range(0..64)),
        }
    }
}

enum Exit {
    Break,
    Continue,
    Return,
    Fault(String),
}

struct Item<'a> {
    inputs: &'a Inputs,
    index: u64,
    line: u32,
    variables: Vec<u64>,
    row: [u64; ROW],
    ended: Option<Exit>,
}

/// The rows, or the fault of each work-item that has one.
pub fn run(program: &Program, inputs: &Inputs) -> Result<Vec<u64>, Vec<String>> {
    let item = |index| Item {
        inputs,
        index,
        line: 0,
        variables: vec![index; VARIABLES],
        row: [0; ROW],
        ended: None,
    };
    let mut items: Vec<_> = (0..inputs.items as u64).map(item).collect();
    items.chunks_mut(GROUP).for_each(|group| in_step(&program.body, group));
    let fault = |item: &Item<'_>| {
        if let Some(Exit::Fault(fault)) = &item.ended { Some(fault.clone()) } else { None }
    };
    let faults: Vec<_> = items.iter().filter_map(fault).collect();
    if faults.is_empty() {
        Ok(items.iter().flat_map(|item| item.row).collect())
    } else {
        Err(faults)
    }
}

fn in_step(block: &[Statement], group: &mut [Item<'_>]) {
    for statement in block {
        match &statement.1 {
            Action::Rounds(count, body) => (0..*count).for_each(|_| in_step(body, group)),
            Action::Exchange(variable, value, from) => {
                let parts: Vec<_> = group
                    .iter_mut()
                    .map(|item| item.step(statement.0, |item| item.number(value)))
                    .collect();
                for item in group.iter_mut() {
                    let read = |item: &mut Item<'_>| {
                        item.number(from).and_then(|from| item.inside(from, GROUP))
                    };
                    let from = item.step(statement.0, read);
                    item.variables[*variable] = parts[from];
                }
            }
            _ => group
                .iter_mut()
                .for_each(|item| item.step(statement.0, |item| item.statement(statement))),
        }
    }
}

macro_rules! in_type {
    ($ty:expr, $operands:expr, |$a:ident, $b:ident| $body:expr) => {
        in_type!($ty, $operands, $a, $b, $body, U8 u8, I32 i32, U32 u32, I64 i64, U64 u64)
    };
    ($ty:expr, $operands:expr, $a:ident, $b:ident, $body:expr, $($Type:ident $rust:ty),*) => {
        match ($ty, $operands) {
            $((Type::$Type, [a, b]) => {
                let ($a, $b) = (a as $rust, b as $rust);
                $body
            })*
        }
    };
}

impl Item<'_> {
    fn step<T: Default>(
        &mut self,
        line: u32,
        work: impl FnOnce(&mut Self) -> Result<T, Exit>,
    ) -> T {
        if self.ended.is_some() {
            return T::default();
        }
        self.line = line;
        work(self).map_err(|exit| self.ended = Some(exit)).unwrap_or_default()
    }

    fn fault(&self, message: String) -> Exit {
        Exit::Fault(format!("random:{}: {message}", self.line))
    }

    fn inside(&self, index: u64, len: usize) -> Result<usize, Exit> {
        let fault = || {
            self.fault(format!("index out of bounds: the len is {len} but the index is {index}"))
        };
        Some(index as usize).filter(|&index| index < len).ok_or_else(fault)
    }

    fn block(&mut self, block: &[Statement]) -> Result<(), Exit> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, (line, action): &Statement) -> Result<(), Exit> {
        self.line = *line;
        match action {
            Action::Assign(variable, value) => self.variables[*variable] = self.number(value)?,
            Action::Add(at, value) => {
                let (value, at) = (self.number(value)?, self.inside(self.number(at)?, ROW)?);
                self.row[at] = self.row[at].wrapping_add(value);
            }
            Action::If(condition, arms) => {
                self.block(&arms[usize::from(!self.holds(condition)?)])?
            }
            Action::For([start, end], body) => {
                for counter in self.number(start)?..self.number(end)? {
                    self.variables.push(counter);
                    let turn = self.block(body);
                    self.variables.pop();
                    match turn {
                        Err(Exit::Break) => break,
                        Ok(()) | Err(Exit::Continue) => {}
                        exit => return exit,
                    }
                }
            }
            Action::Break => return Err(Exit::Break),
            Action::Continue => return Err(Exit::Continue),
            Action::Return => return Err(Exit::Return),
            Action::Exchange(..) | Action::Rounds(..) => {
                unreachable!("a group takes these in step")
            }
        }
        Ok(())
    }

    fn both(&self, [a, b]: &[Number; 2]) -> Result<[u64; 2], Exit> {
        Ok([self.number(a)?, self.number(b)?])
    }

    #[allow(clippy::unnecessary_cast)]
    fn number(&self, number: &Number) -> Result<u64, Exit> {
        Ok(match number {
            Number::Constant(constant) => *constant,
            Number::Variable(variable) => self.variables[*variable],
            Number::Argument(k) => self.inputs.numbers[*k],
            Number::Index => self.index,
            Number::Len => self.inputs.table.len() as u64,
            Number::Load(at) => {
                self.inputs.table[self.inside(self.number(at)?, self.inputs.table.len())?]
            }
            Number::Choice(condition, arms) => {
                self.number(&arms[usize::from(!self.holds(condition)?)])?
            }
            Number::Binary(name, ty, operands) => in_type!(ty, self.both(operands)?, |a, b| {
                let fault = |by_zero: String, overflow: String| {
                    self.fault(if b == 0 { by_zero } else { overflow + " by -1, which overflows" })
                };
                let (divide, remainder) = (
                    format!("attempt to divide {a}"),
                    format!("attempt to calculate the remainder of {a}"),
                );
                (match *name {
                    "add" => a.wrapping_add(b),
                    "sub" => a.wrapping_sub(b),
                    "mul" => a.wrapping_mul(b),
                    "div" => a
                        .checked_div(b)
                        .ok_or_else(|| fault(format!("{divide} by zero"), divide))?,
                    "rem" => a.checked_rem(b).ok_or_else(|| {
                        fault(format!("{remainder} with a divisor of zero"), remainder)
                    })?,
                    "bitand" => a & b,
                    "bitor" => a | b,
                    "bitxor" => a ^ b,
                    "shl" => a.wrapping_shl(b as u32),
                    "shr" => a.wrapping_shr(b as u32),
                    "min" => a.min(b),
                    _ => a.max(b),
                }) as u64
            }),
        })
    }

    #[allow(clippy::unnecessary_cast)]
    fn holds(&self, condition: &Condition) -> Result<bool, Exit> {
        Ok(match condition {
            Condition::And(both) => self.holds(&both[0])? && self.holds(&both[1])?,
            Condition::Or(both) => self.holds(&both[0])? || self.holds(&both[1])?,
            Condition::Compare(name, ty, operands) => {
                in_type!(ty, self.both(operands)?, |a, b| match *name {
                    "lt" => a < b,
                    "le" => a <= b,
                    "gt" => a > b,
                    "eq" => a == b,
                    _ => a != b,
                })
            }
        })
    }
}
