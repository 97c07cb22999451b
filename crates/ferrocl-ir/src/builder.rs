//! Making a function statement by statement.

use std::collections::HashMap;

use crate::analysis::Range;
use crate::{
    AtomicOp, Block, Check, Definition, Function, Label, Op, Param, Place, Sampling, Scalar, Space,
    Statement, Storage, Type, Value, Variable,
};

/// Makes a [`Function`]. Statements go to the innermost open block.
///
/// An operation that is repeated where its first result is visible gives that result, and so does
/// reading a private scalar whose value is known. Mistakes are found by [`Function::validate`].
#[derive(Default)]
pub struct Builder {
    function: Function,
    current: Open,
    enclosing: Vec<Open>,
    constants: HashMap<(Type, u64), Value>,
    labels: usize,
}

#[derive(Default)]
struct Open {
    block: Block,
    computed: HashMap<(Op, Vec<Value>), Value>,
    /// What private scalars hold at this point.
    known: HashMap<Variable, Value>,
    stored: Vec<Variable>,
}

impl Builder {
    /// An empty function.
    pub fn new() -> Self {
        Self::default()
    }

    /// The function so far, for the types of its values. It has no body yet.
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// How many values it has so far.
    pub fn size(&self) -> usize {
        self.function.values.len()
    }

    /// The function, which gives `results`. A kernel has none.
    pub fn finish(self, results: &[Value]) -> Function {
        assert!(self.enclosing.is_empty(), "a block is still open");
        Function { body: self.current.block, results: results.to_vec(), ..self.function }
    }

    /// The next parameter, passed by value.
    pub fn param(&mut self, ty: Type) -> Value {
        let value = self.function.add_value(ty, Definition::Param);
        self.function.params.push(Param::Value(value));
        value
    }

    /// Memory that is not private. A buffer or an image is the next parameter.
    pub fn memory(&mut self, ty: Type, space: Space) -> Variable {
        let (storage, all) = (Storage { ty, space }, &mut self.function.variables);
        let variable = Variable(all.len());
        match storage.space {
            Space::Global { .. } | Space::Image(_) => {
                self.function.params.push(Param::Memory(variable));
            }
            Space::Constant(_) if let Some(same) = all.iter().position(|it| *it == storage) => {
                return Variable(same);
            }
            _ => {}
        }
        all.push(storage);
        variable
    }

    /// A private variable.
    pub fn declare(&mut self, first: Value) -> Variable {
        let variable = self.declare_at(self.depth(), first);
        self.note_store(&variable.into(), first);
        variable
    }

    /// A private variable of the open block at `depth`, where `first` must be visible.
    pub fn declare_at(&mut self, depth: usize, first: Value) -> Variable {
        let variable = self.memory(self.function.type_of(first), Space::Private);
        let open = self.enclosing.get_mut(depth).unwrap_or(&mut self.current);
        open.block.push(Statement::Declare(variable, first));
        variable
    }

    /// Keeps a variable until the open block at `depth` ends, if an open block inside that declares it.
    pub fn hoist(&mut self, variable: Variable, depth: usize) {
        let zero = self.zero(self.function.storage(variable).ty);
        let mut blocks = self.enclosing.iter_mut().chain([&mut self.current]).skip(depth);
        let Some(outer) = blocks.next() else { return };
        for statement in blocks.flat_map(|inner| &mut inner.block) {
            if let Statement::Declare(declared, first) = *statement
                && declared == variable
            {
                *statement = Statement::Store(variable.into(), first);
                outer.block.push(Statement::Declare(variable, zero));
            }
        }
    }

    /// The scalar with the low bits of `bits`.
    pub fn constant(&mut self, ty: Scalar, bits: u64) -> Value {
        self.constant_of(ty.into(), ty.unsigned().integer(bits) as u64)
    }

    /// The value whose bits are all 0.
    pub fn zero(&mut self, ty: Type) -> Value {
        self.constant_of(ty, 0)
    }

    fn constant_of(&mut self, ty: Type, bits: u64) -> Value {
        let new = || self.function.add_value(ty, Definition::Constant(bits));
        *self.constants.entry((ty, bits)).or_insert_with(new)
    }

    /// The result of an operation.
    pub fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        let key = (op, operands.to_vec());
        let find = |open: &Open| open.computed.get(&key).copied();
        let earlier = find(&self.current).or_else(|| self.enclosing.iter().find_map(find));
        earlier
            .or_else(|| self.simplified(op, operands))
            .or_else(|| self.folded(op, operands))
            .unwrap_or_else(|| {
                let value = self.function.add_operation(op, operands);
                self.current.block.push(Statement::Define(value));
                self.current.computed.insert(key, value);
                value
            })
    }

    /// The result of an operation on integer constants, as far as their ranges tell it.
    fn folded(&mut self, op: Op, operands: &[Value]) -> Option<Value> {
        let function = &self.function;
        let mut ranges = [Range::only(0); 3];
        for (range, &operand) in ranges.iter_mut().zip(operands) {
            *range = Range::only(function.integer(operand)?);
        }
        let types: Vec<_> = operands.iter().map(|&operand| function.type_of(operand)).collect();
        let result = op.result_type(&types)?.scalar().filter(|ty| !ty.is_float())?;
        let range = Range::apply(op, types.first()?.scalar()?, ranges);
        (range.low == range.high && range.is_within(Range::of(result)))
            .then(|| self.constant(result, range.low as u64))
    }

    fn simplified(&self, op: Op, operands: &[Value]) -> Option<Value> {
        let function = &self.function;
        let leaves = |kept, other, neutral| {
            let is_neutral = function.integer(other) == Some(neutral);
            (is_neutral && function.type_of(kept) == function.type_of(other)).then_some(kept)
        };
        match (op, operands) {
            (Op::Add, &[a, b]) => leaves(a, b, 0).or(leaves(b, a, 0)),
            (Op::Mul, &[a, b]) => leaves(a, b, 1).or(leaves(b, a, 1)),
            (Op::Sub, &[a, b]) => leaves(a, b, 0),
            (Op::Cast(to), &[a]) => (function.type_of(a) == to.into()).then_some(a),
            (Op::Extract(index), &[whole]) => match function.definition(whole) {
                Definition::Apply(Op::Construct(_), parts) => parts.get(index).copied(),
                _ => None,
            },
            _ => None,
        }
    }

    /// What a place holds now.
    pub fn load(&mut self, place: Place) -> Value {
        if let Some(&known) = self.current.known.get(&place.variable) {
            return known;
        }
        let (variable, is_tracked) = (place.variable, self.is_tracked(&place));
        let value = self.define(self.type_at(&place), Definition::Load(place));
        if is_tracked {
            self.current.known.insert(variable, value);
        }
        value
    }

    /// Writes to a place.
    pub fn store(&mut self, place: Place, value: Value) {
        self.note_store(&place, value);
        self.push(Statement::Store(place, value));
    }

    fn note_store(&mut self, place: &Place, value: Value) {
        if self.is_tracked(place) {
            self.current.known.insert(place.variable, value);
            self.current.stored.push(place.variable);
        }
    }

    fn is_tracked(&self, place: &Place) -> bool {
        let storage = self.function.storage(place.variable);
        matches!(storage, Storage { ty: Type::Scalar(_), space: Space::Private })
    }

    fn type_at(&self, place: &Place) -> Type {
        self.function.type_at(place).unwrap_or(Type::BOOL)
    }

    /// The old value of a place that is changed atomically.
    pub fn atomic(&mut self, op: AtomicOp, place: Place, operands: &[Value]) -> Value {
        self.define(self.type_at(&place), Definition::Atomic(op, place, operands.to_vec()))
    }

    /// The four channels of an image at some coordinates.
    pub fn sample(&mut self, image: Variable, sampling: Sampling, coordinates: Value) -> Value {
        let ty = self.function.storage(image).ty;
        self.define(ty, Definition::Sample(image, sampling, coordinates))
    }

    fn define(&mut self, ty: Type, definition: Definition) -> Value {
        let value = self.function.add_value(ty, definition);
        self.push(Statement::Define(value));
        value
    }

    /// Fails the launch unless the check's condition holds.
    pub fn check(&mut self, check: Check) {
        if self.function.integer(check.condition) != Some(1) {
            self.push(Statement::Check(self.function.checks.len()));
            self.function.checks.push(check);
        }
    }

    /// Adds a statement of control flow. Loads, stores and checks have methods of their own.
    pub fn push(&mut self, statement: Statement) {
        self.current.block.push(statement);
    }

    /// A new name for a loop or scope.
    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    /// A new counter for a [`Statement::For`].
    pub fn counter(&mut self, ty: Type) -> Value {
        self.function.add_value(ty, Definition::Counter)
    }

    /// Whether an open block has declared this private variable.
    pub fn is_visible(&self, variable: Variable) -> bool {
        let mut statements =
            self.enclosing.iter().chain([&self.current]).flat_map(|open| &open.block);
        statements.any(|statement| matches!(statement, Statement::Declare(declared, _) if *declared == variable))
    }

    /// How many blocks are open.
    pub fn depth(&self) -> usize {
        self.enclosing.len()
    }

    /// Starts a block that runs at most once: a branch or a scope.
    pub fn open(&mut self) {
        let known = self.current.known.clone();
        self.open_loop();
        self.current.known = known;
    }

    /// Starts the body of a loop.
    pub fn open_loop(&mut self) {
        self.enclosing.push(std::mem::take(&mut self.current));
    }

    /// Whether the innermost block could run when it is not needed, with no effect and no fault.
    pub fn is_harmless(&self) -> bool {
        let function = &self.function;
        let is_harmless = |statement: &Statement| match statement {
            Statement::Define(value) => match function.definition(*value) {
                Definition::Apply(op, _) => !matches!(op, Op::Div | Op::Rem),
                Definition::Load(place) => {
                    function.storage(place.variable).space == Space::Private
                        && place.indices().next().is_none()
                }
                _ => false,
            },
            _ => matches!(statement, Statement::Declare(..)),
        };
        self.current.block.iter().all(is_harmless)
    }

    /// Ends the innermost block, which is harmless, and adds its statements to the enclosing one.
    pub fn merge(&mut self) {
        let outer = self.enclosing.pop().expect("no block is open");
        let inner = std::mem::replace(&mut self.current, outer);
        self.current.block.extend(inner.block);
        self.current.computed.extend(inner.computed);
        self.current.known = inner.known;
    }

    /// Ends the innermost block, for a statement to hold.
    pub fn close(&mut self) -> Block {
        let outer = self.enclosing.pop().expect("no block is open");
        let Open { block, stored, .. } = std::mem::replace(&mut self.current, outer);
        self.current.known.retain(|variable, _| !stored.contains(variable));
        self.current.stored.extend(stored);
        block
    }
}
