//! Random programs on `u64`s, whose indices are mostly just inside their bounds.

use ferrocl_tests::Rng;

pub const VARIABLES: usize = 3;
pub const ROW: usize = 3;
pub const GROUP: usize = 4;

#[derive(Clone, Copy)]
pub enum Type {
    U8,
    I32,
    U32,
    I64,
    U64,
}

#[derive(Clone)]
pub enum Number {
    Constant(u64),
    /// The mutable ones, and then the counters of the open loops.
    Variable(usize),
    Argument(usize),
    Index,
    Len,
    Load(Box<Number>),
    /// The operands are cast to the type, and the result back.
    Binary(&'static str, Type, Box<[Number; 2]>),
    Choice(Box<Condition>, Box<[Number; 2]>),
}

#[derive(Clone)]
pub enum Condition {
    Compare(&'static str, Type, [Number; 2]),
    And(Box<[Condition; 2]>),
    Or(Box<[Condition; 2]>),
}

#[derive(Clone)]
pub enum Action {
    Assign(usize, Number),
    /// Adds a value to the row, at an index.
    Add(Number, Number),
    If(Condition, [Vec<Statement>; 2]),
    For([Number; 2], Vec<Statement>),
    Break,
    Continue,
    Return,
    /// Sets a variable to what another work-item shares: a value, and that one's index.
    Exchange(usize, Number, Number),
    /// A loop that the whole group goes through, so many times.
    Rounds(u64, Vec<Statement>),
}

/// With its line.
pub type Statement = (u32, Action);

#[derive(Clone)]
pub struct Program {
    pub body: Vec<Statement>,
    pub has_groups: bool,
}

impl Program {
    pub fn random(rng: &mut Rng, has_groups: bool) -> Self {
        let mut maker = Maker { rng, lines: 0, counters: 0, has_groups };
        let mut body = maker.together(has_groups);
        for k in 0..VARIABLES {
            body.push((0, Action::Add(Number::Constant((k % ROW) as u64), Number::Variable(k))));
        }
        Self { body, has_groups }
    }
}

struct Maker<'a> {
    rng: &'a mut Rng,
    lines: u32,
    counters: usize,
    has_groups: bool,
}

fn binary(name: &'static str, a: Number, b: Number) -> Number {
    Number::Binary(name, Type::U64, Box::new([a, b]))
}

impl Maker<'_> {
    fn ty(&mut self) -> Type {
        *self.rng.pick(&[
            Type::U8,
            Type::I32,
            Type::U32,
            Type::I64,
            Type::U64,
            Type::U64,
            Type::U64,
        ])
    }

    fn leaf(&mut self) -> Number {
        match self.rng.range(0..9) {
            0 | 1 => Number::Constant(*self.rng.pick(&[
                0,
                1,
                1,
                2,
                3,
                7,
                (1 << 31) - 1,
                1 << 32,
                u64::MAX,
            ])),
            2 => Number::Variable(self.rng.range(0..VARIABLES)),
            3 | 4 if self.counters > 0 => {
                Number::Variable(VARIABLES + self.rng.range(0..self.counters))
            }
            5 => Number::Argument(self.rng.range(0..2)),
            6 => Number::Len,
            _ => Number::Index,
        }
    }

    fn number(&mut self, depth: usize) -> Number {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf() };
        match self.rng.range(0..10) {
            0 => self.leaf(),
            1 => Number::Choice(
                self.condition(depth).into(),
                [self.number(depth), self.number(depth)].into(),
            ),
            2 | 3 => self.load(depth),
            _ => {
                let name = *self.rng.pick(&[
                    "add", "add", "sub", "mul", "div", "rem", "bitand", "bitor", "bitxor", "shl",
                    "shr", "min", "max",
                ]);
                let (a, mut b) = (self.number(depth), self.number(depth));
                if matches!(name, "div" | "rem") && !self.rng.one_in(12) {
                    b = binary("bitor", b, Number::Constant(1));
                }
                Number::Binary(name, self.ty(), [a, b].into())
            }
        }
    }

    fn load(&mut self, depth: usize) -> Number {
        let (at, step) = (self.number(depth), Number::Constant(self.rng.range(0..3) as u64));
        let index = match self.rng.range(0..8) {
            0 | 1 => binary("rem", at, Number::Len),
            2 => binary("min", at, binary("sub", Number::Len, Number::Constant(1))),
            3 | 4 if self.counters > 0 => {
                let counter = Number::Variable(VARIABLES + self.counters - 1);
                Number::Binary(
                    "add",
                    self.ty(),
                    [binary("mul", counter, Number::Argument(0)), Number::Index].into(),
                )
            }
            5 => binary("add", Number::Index, step),
            _ => {
                let name = if self.rng.one_in(8) { "le" } else { "lt" };
                let moved =
                    if self.rng.one_in(8) { binary("sub", at.clone(), step) } else { at.clone() };
                let guard = Condition::Compare(name, Type::U64, [at, Number::Len]);
                return Number::Choice(
                    guard.into(),
                    [Number::Load(moved.into()), self.leaf()].into(),
                );
            }
        };
        Number::Load(index.into())
    }

    fn condition(&mut self, depth: usize) -> Condition {
        match self.rng.range(0..6) {
            0 if depth > 0 => {
                Condition::And([self.condition(depth - 1), self.condition(depth - 1)].into())
            }
            1 if depth > 0 => {
                Condition::Or([self.condition(depth - 1), self.condition(depth - 1)].into())
            }
            _ => Condition::Compare(
                ["lt", "le", "gt", "eq", "ne"][self.rng.range(0..5)],
                self.ty(),
                [self.number(depth), self.leaf()],
            ),
        }
    }

    fn line(&mut self, action: Action) -> Statement {
        self.lines += 1;
        (self.lines, action)
    }

    /// Statements that a whole group comes to.
    fn together(&mut self, may_repeat: bool) -> Vec<Statement> {
        let statements = (0..4).map(|_| match self.rng.range(0..4) {
            0 if may_repeat => Action::Rounds(self.rng.range(1..4) as u64, self.together(false)),
            1 if self.has_groups => {
                let bound = Number::Constant((GROUP + usize::from(self.rng.one_in(10))) as u64);
                Action::Exchange(
                    self.rng.range(0..VARIABLES),
                    self.number(1),
                    binary("rem", self.number(1), bound),
                )
            }
            _ => self.action(2),
        });
        statements.collect::<Vec<_>>().into_iter().map(|action| self.line(action)).collect()
    }

    fn block(&mut self, depth: usize) -> Vec<Statement> {
        let actions = (0..self.rng.range(0..3)).map(|_| self.action(depth)).collect::<Vec<_>>();
        actions.into_iter().map(|action| self.line(action)).collect()
    }

    fn action(&mut self, depth: usize) -> Action {
        match self.rng.range(0..10) {
            0..3 if depth > 0 => {
                let start = if self.rng.one_in(3) { self.leaf() } else { Number::Constant(0) };
                let end = binary(
                    "add",
                    start.clone(),
                    binary("min", self.number(1), Number::Constant(5)),
                );
                self.counters += 1;
                let sum = Action::Assign(0, binary("add", Number::Variable(0), self.load(0)));
                let body = [self.block(depth - 1), vec![self.line(sum)]].concat();
                self.counters -= 1;
                Action::For([start, end], body)
            }
            3 | 4 if depth > 0 => {
                Action::If(self.condition(1), [self.block(depth - 1), self.block(depth - 1)])
            }
            5 if self.counters > 0 || !self.has_groups => {
                let exit = match self.rng.range(0..3) {
                    0 if !self.has_groups => Action::Return,
                    _ if self.counters == 0 => Action::Return,
                    1 => Action::Continue,
                    _ => Action::Break,
                };
                Action::If(self.condition(1), [vec![self.line(exit)], Vec::new()])
            }
            6 | 7 => {
                let bound = Number::Constant((ROW + usize::from(self.rng.one_in(10))) as u64);
                Action::Add(binary("rem", self.number(1), bound), self.number(2))
            }
            _ => Action::Assign(self.rng.range(0..VARIABLES), self.number(2)),
        }
    }
}
