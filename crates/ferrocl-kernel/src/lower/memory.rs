//! Making, reading and writing variables.

use ferrocl_ir::{AtomicOp, Op, Statement, Step, Type, Value};

use super::value::{Location, Permission, Place, Slice, Val};
use super::{Flow, Lowerer, Stop};

const NO_ROW: &str = "a work-item past the end of the launch, which fills up its group, has no mutable row to read; test `in_launch()`";

/// A variable of an enclosing block, which is declared there at its first assignment.
pub(super) struct Later {
    depth: usize,
    /// Whether every way to a read passes an assignment. Only then may it hold a reference, as its
    /// first contents refer to nothing.
    is_always_assigned: bool,
    location: Option<Location>,
}

impl Lowerer {
    /// A mutable variable.
    pub(super) fn allocate(&mut self, val: Val) -> Location {
        self.allocate_with(val, &mut |this, first| this.code.declare(first))
    }

    fn allocate_with(
        &mut self,
        mut val: Val,
        declare: &mut dyn FnMut(&mut Self, Value) -> ferrocl_ir::Variable,
    ) -> Location {
        match val {
            Val::Data(first) => {
                Location::Place(Place::new(declare(self, first), Permission::Write))
            }
            Val::Record(fields) => Location::Record(
                fields
                    .into_iter()
                    .map(|(name, it)| (name, self.allocate_with(it, declare)))
                    .collect(),
            ),
            Val::Reference(_) | Val::Range(_) => {
                let values = self.take_values(&mut val);
                Location::Reference(
                    val,
                    values.into_iter().map(|first| declare(self, first)).collect(),
                )
            }
            _ => Location::Fixed(val),
        }
    }

    /// Takes the values out, and leaves zeros, so that only what cannot vary is left.
    fn take_values(&mut self, val: &mut Val) -> Vec<Value> {
        if let Val::Reference(location) = val
            && let Location::Place(place) | Location::Slice(Slice { whole: place, .. }) =
                &mut **location
        {
            self.let_indices_vary(place);
        }
        let mut values = Vec::new();
        val.for_each_value(&mut |value| {
            values.push(std::mem::replace(value, self.code.zero(self.ty(*value))))
        });
        values
    }

    /// Makes each known element of the path an index, so that another element can take its place.
    fn let_indices_vary(&mut self, place: &mut Place) {
        let mut memory = ferrocl_ir::Place::from(place.memory.variable);
        for &step in &place.memory.path {
            let step = match (step, self.code.function().type_at(&memory)) {
                (Step::Part(index), Some(Type::Array(_) | Type::Vector(..))) => {
                    Step::Index(self.size(index))
                }
                _ => step,
            };
            memory = memory.then(step);
        }
        (place.memory, place.known) = (memory, None);
    }

    /// An immutable variable. One that may be indexed is put in memory here, and not in some loop.
    pub(super) fn settle(&mut self, val: Val) -> Location {
        match val {
            Val::Data(value) if self.ty(value).scalar().is_none() => {
                Location::Place(self.spill(value))
            }
            Val::Record(fields) => Location::Record(
                fields.into_iter().map(|(name, it)| (name, self.settle(it))).collect(),
            ),
            _ => Location::Fixed(val),
        }
    }

    pub(super) fn spill(&mut self, value: Value) -> Place {
        Place { known: Some(value), ..Place::new(self.code.declare(value), Permission::Read) }
    }

    /// A variable of the current block, which inner ones will assign.
    pub(super) fn later(&mut self, is_always_assigned: bool) -> Location {
        self.later.push(Later { depth: self.code.depth(), is_always_assigned, location: None });
        Location::Later(self.later.len() - 1)
    }

    /// A variable that nothing has assigned is only read where control does not come.
    pub(super) fn resolved(&self, location: Location) -> Flow<Location> {
        match location {
            Location::Later(index) => self.later[index].location.clone().ok_or(Stop::Diverged),
            _ => Ok(location),
        }
    }

    pub(super) fn read(&mut self, location: Location) -> Flow {
        Ok(match self.resolved(location)? {
            Location::Place(place) => self.load(place)?.into(),
            Location::Slice(slice) => {
                let elements =
                    self.elements(&slice)?.into_iter().map(|place| self.load(place).map(Val::Data));
                let elements = elements.collect::<Flow<_>>()?;
                self.array(elements)?.into()
            }
            Location::Record(fields) => Val::Record(
                fields
                    .into_iter()
                    .map(|(name, it)| Ok((name, self.read(it)?)))
                    .collect::<Flow<_>>()?,
            ),
            Location::Reference(mut val, variables) => {
                let mut values =
                    variables.into_iter().map(|variable| self.code.load(variable.into()));
                val.for_each_value(&mut |value| *value = values.next().unwrap_or(*value));
                val
            }
            Location::Fixed(val) => val,
            Location::Later(_) => unreachable!("it was resolved"),
        })
    }

    pub(super) fn write(&mut self, location: Location, mut val: Val) -> Flow<()> {
        match location {
            Location::Place(place) => {
                let value = self.coerce(val, self.type_at(&place)?)?;
                self.store(place, value)
            }
            Location::Slice(slice) => {
                let array = self.data(val)?;
                self.elements(&slice)?.into_iter().enumerate().try_for_each(|(k, place)| {
                    let element = self.op(Op::Extract(k), [array]);
                    self.write(Location::Place(place), element.into())
                })
            }
            Location::Record(fields) => fields.into_iter().try_for_each(|(name, location)| {
                let field = self.field_of(val.clone(), name)?;
                self.write(location, field)
            }),
            Location::Reference(shape, variables) => {
                let values = self.take_values(&mut val);
                if val != shape {
                    return self.refuse(
                        "a device cannot choose between references into different buffers or \
                         variables; choose between the values, or between the indices",
                    );
                }
                variables
                    .into_iter()
                    .zip(values)
                    .for_each(|(variable, value)| self.code.store(variable.into(), value));
                Ok(())
            }
            Location::Later(index) => {
                let location = match self.later[index].location.clone() {
                    Some(location) => location,
                    None => self.declare_later(index, &val)?,
                };
                self.write(location, val)
            }
            Location::Fixed(Val::Image(image)) if val == Val::Image(image) => Ok(()),
            Location::Fixed(_) => {
                self.unsupported("choosing or reassigning a closure, an iterator, an image, or a reference that a closure has captured")
            }
        }
    }

    fn declare_later(&mut self, index: usize, first: &Val) -> Flow<Location> {
        fn is_data(val: &Val) -> bool {
            matches!(val, Val::Data(_))
                || matches!(val, Val::Record(fields) if fields.iter().all(|it| is_data(&it.1)))
        }
        let Later { depth, is_always_assigned, .. } = self.later[index];
        if !is_always_assigned && !is_data(first) {
            return self.refuse("a variable that holds a reference needs its value in its `let`");
        }
        // Rust keeps the temporary of `let r = if c { &mut [a, b] } else { return }` as long as `r`.
        first.referents().into_iter().for_each(|variable| self.code.hoist(variable, depth));
        let location = self.allocate_with(first.clone(), &mut |this, first| {
            let zero = this.code.zero(this.ty(first));
            this.code.declare_at(depth, zero)
        });
        Ok(self.later[index].location.insert(location).clone())
    }

    /// The places of a slice that stands for an array.
    fn elements(&mut self, slice: &Slice) -> Flow<Vec<Place>> {
        let Some(len @ ..=4096) = self.integer(slice.len) else {
            return self.unsupported("a whole slice as a value; loop over its elements");
        };
        let indices: Vec<_> = (0..len as usize).map(|k| self.size(k)).collect();
        Ok(indices.into_iter().map(|index| self.element(slice, index)).collect())
    }

    pub(super) fn type_at(&self, place: &Place) -> Flow<Type> {
        self.code
            .function()
            .type_at(&place.memory)
            .map_or_else(|| self.unsupported("this place"), Ok)
    }

    pub(super) fn load(&mut self, place: Place) -> Flow<Value> {
        match place {
            Place { known: Some(known), .. } => Ok(known),
            Place { permission: Permission::Atomic, .. } => {
                self.unsupported("copying an atomic; write `.load()`")
            }
            _ => {
                place.guard.inspect(|&guard| self.check(guard, NO_ROW, &[]));
                Ok(self.code.load(place.memory))
            }
        }
    }

    fn store(&mut self, place: Place, value: Value) -> Flow<()> {
        if place.permission != Permission::Write {
            return self.unsupported(
                "writing through `IndexMut`; write a #[device] method that takes `&mut self`",
            );
        }
        self.only_if(place.guard, |this| this.code.store(place.memory, value));
        Ok(())
    }

    /// A surplus work-item only loads, so that a loop on the result ends for it too.
    pub(super) fn atomic(&mut self, op: AtomicOp, place: Place, operands: &[Value]) -> Flow<Value> {
        let Some(condition) = place.guard else {
            return Ok(self.code.atomic(op, place.memory, operands));
        };
        let zero = self.code.zero(self.type_at(&place)?);
        let result = self.code.declare(zero);
        let [then, otherwise] = [(op, operands), (AtomicOp::Load, &[])].map(|(op, operands)| {
            self.code.open();
            let old = self.code.atomic(op, place.memory.clone(), operands);
            self.code.store(result.into(), old);
            self.code.close()
        });
        self.code.push(Statement::If { condition, then, otherwise });
        Ok(self.code.load(result.into()))
    }

    pub(super) fn only_if(&mut self, condition: Option<Value>, body: impl FnOnce(&mut Self)) {
        let Some(condition) = condition else { return body(self) };
        self.code.open();
        body(self);
        let then = self.code.close();
        self.code.push(Statement::If { condition, then, otherwise: Vec::new() });
    }
}
