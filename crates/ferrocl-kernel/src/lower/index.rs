//! Fields, elements and ranges of elements.

use ferrocl_ir::{Op, Space, Step, Type, Value};

use super::value::{Location, Permission, Place, Range, Slice, Val};
use super::{Flow, Lowerer};

impl Lowerer {
    /// Follows references, as Rust does before a field, an index or a method.
    pub(super) fn peel(&mut self, location: Location) -> Flow<Location> {
        match self.referent(location)? {
            range @ Location::Reference(..) => self.read(range).map(Location::Fixed),
            other => Ok(other),
        }
    }

    /// As `peel`, but a variable that holds a range stays one.
    fn referent(&mut self, location: Location) -> Flow<Location> {
        match self.resolved(location)? {
            Location::Fixed(Val::Reference(target)) => self.referent(*target),
            variable @ Location::Reference(Val::Reference(_), _) => {
                self.read(variable).and_then(|val| self.referent(Location::Fixed(val)))
            }
            other => Ok(other),
        }
    }

    pub(super) fn field_of(&mut self, whole: Val, name: &str) -> Flow {
        self.field(Location::Fixed(whole), name).and_then(|field| self.read(field))
    }

    pub(super) fn field(&mut self, whole: Location, name: &str) -> Flow<Location> {
        let whole = self.referent(whole)?;
        let position = |ty: Type| match ty {
            Type::Struct(definition) => {
                definition.fields.iter().position(|field| field.name == name)
            }
            _ => None,
        };
        let field = match &whole {
            Location::Record(fields) => {
                fields.iter().find(|it| it.0 == name).map(|it| it.1.clone())
            }
            Location::Fixed(Val::Record(fields)) => {
                fields.iter().find(|it| it.0 == name).map(|it| Location::Fixed(it.1.clone()))
            }
            Location::Fixed(Val::Range(Range { start, end, .. })) => {
                (if name == "start" { start } else { end })
                    .map(|limit| Location::Fixed(limit.into()))
            }
            Location::Reference(_, limits) => {
                (if name == "start" { limits.first() } else { limits.last() })
                    .map(|&limit| Location::Place(Place::new(limit, Permission::Write)))
            }
            Location::Fixed(Val::Data(value)) => position(self.ty(*value))
                .map(|k| Location::Fixed(self.op(Op::Extract(k), [*value]).into())),
            Location::Place(place) => {
                position(self.type_at(place)?).map(|k| Location::Place(self.part(place.clone(), k)))
            }
            _ => None,
        };
        // As a struct's field, a transparent wrapper of an array is described as that array.
        let ty = match &whole {
            Location::Place(place) => Some(self.type_at(place)?),
            Location::Fixed(Val::Data(value)) => Some(self.ty(*value)),
            _ => None,
        };
        match field {
            Some(field) => Ok(field),
            None if matches!(ty, Some(Type::Array(_))) => Ok(whole),
            None => self.unsupported(format_args!(
                "the field `{name}` through `Deref`; name the way to it"
            )),
        }
    }

    fn part(&mut self, whole: Place, index: usize) -> Place {
        let known = whole.known.map(|known| self.op(Op::Extract(index), [known]));
        Place { memory: whole.memory.then(Step::Part(index)), known, ..whole }
    }

    pub(super) fn as_slice(&mut self, location: Location) -> Flow<Slice> {
        let whole = match self.peel(location)? {
            Location::Slice(slice) => return Ok(slice),
            Location::Place(place) => place,
            Location::Fixed(Val::Data(value)) => self.spill(value),
            _ => return self.unsupported("this as a slice"),
        };
        match self.type_at(&whole)? {
            ty @ (Type::Array(_) | Type::Vector(..)) => {
                Ok(Slice { whole, start: self.size(0), len: self.size(ty.part_count()) })
            }
            _ => self.unsupported("this as a slice"),
        }
    }

    /// The caller has seen to it that `index` is in range.
    pub(super) fn element(&mut self, slice: &Slice, index: Value) -> Place {
        let (whole, index) = (slice.whole.clone(), self.op(Op::Add, [slice.start, index]));
        let function = self.code.function();
        let is_buffer = whole.memory.path.is_empty()
            && matches!(function.storage(whole.memory.variable).space, Space::Global { .. });
        let parts = function.type_at(&whole.memory).map_or(0, Type::part_count);
        match self.integer(index) {
            Some(index) if !is_buffer && index < parts as i128 => self.part(whole, index as usize),
            _ => Place { memory: whole.memory.then(Step::Index(index)), known: None, ..whole },
        }
    }

    /// The caller has seen to it that the part is in range.
    pub(super) fn part_of(&mut self, slice: &Slice, start: Value, len: Value) -> Slice {
        Slice { whole: slice.whole.clone(), start: self.op(Op::Add, [slice.start, start]), len }
    }

    pub(super) fn usize(&mut self, val: Val) -> Flow<Value> {
        let value = self.data(val)?;
        if self.ty(value) == Type::INDEX {
            Ok(value)
        } else {
            self.unsupported("an index that is no `usize`")
        }
    }

    pub(super) fn checked_element(&mut self, slice: &Slice, index: Val) -> Flow<Place> {
        let index = self.usize(index)?;
        let is_inside = self.op(Op::Lt, [index, slice.len]);
        self.check(
            is_inside,
            "index out of bounds: the len is {} but the index is {}",
            &[slice.len, index],
        );
        Ok(self.element(slice, index))
    }

    pub(super) fn index(&mut self, whole: Location, index: Val) -> Flow<Location> {
        let slice = self.as_slice(whole)?;
        match index {
            Val::Range(range) => self.checked_part(&slice, range).map(Location::Slice),
            index => self.checked_element(&slice, index).map(Location::Place),
        }
    }

    pub(super) fn checked_part(&mut self, slice: &Slice, range: Range) -> Flow<Slice> {
        let start = range.start.unwrap_or_else(|| self.size(0));
        let (start, mut end) =
            (self.usize(start.into())?, self.usize(range.end.unwrap_or(slice.len).into())?);
        if range.end.is_some() {
            let is_inside =
                self.op(if range.is_inclusive { Op::Lt } else { Op::Le }, [end, slice.len]);
            self.check(
                is_inside,
                "range end index {} out of range for slice of length {}",
                &[end, slice.len],
            );
            end = self.op_with(Op::Add, end, range.is_inclusive.into());
        }
        if range.start.is_some() {
            let is_ordered = self.op(Op::Le, [start, end]);
            self.check(is_ordered, "slice index starts at {} but ends at {}", &[start, end]);
        }
        let len = self.op(Op::Sub, [end, start]);
        Ok(self.part_of(slice, start, len))
    }
}
