//! Between Rust's values and the IR's: constants, arrays and structs.

use ferrocl_ir::{Op, Space, Type, Value};

use super::value::{Location, Permission, Place, Val};
use super::{Flow, Lowerer};
use crate::link::Link;

/// Up to so many scalars, an array is written out. A longer one is a table, or filled by a loop.
pub(super) const LONGEST_LITERAL: usize = 32;

impl Lowerer {
    /// The value, or what it refers to, as one value of the IR.
    pub(super) fn data(&mut self, val: Val) -> Flow<Value> {
        match val {
            Val::Data(value) => Ok(value),
            Val::Reference(location) => self.read(*location).and_then(|val| self.data(val)),
            Val::Record(fields) if !fields.is_empty() => {
                let (names, vals): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
                let values =
                    vals.into_iter().map(|val| self.owned(val)).collect::<Flow<Vec<_>>>()?;
                let ty =
                    Type::record(names.into_iter().zip(values.iter().map(|&value| self.ty(value))));
                Ok(self.code.apply(Op::Construct(ty), &values))
            }
            _ => self.unsupported(
                "this value here; it takes numbers, and arrays, tuples and structs of them",
            ),
        }
    }

    /// A value to be stored. A copy in place of a reference would lose what is written through it.
    pub(super) fn owned(&mut self, val: Val) -> Flow<Value> {
        match val {
            Val::Reference(_) => self
                .unsupported("references in an array or in shared memory; store values or indices"),
            _ => self.data(val),
        }
    }

    /// The value as a `ty`. A struct literal has no layout until it is stored, so fields are
    /// matched by name.
    pub(super) fn coerce(&mut self, val: Val, ty: Type) -> Flow<Value> {
        let names: Vec<_> = match ty {
            Type::Struct(definition) => definition.fields.iter().map(|field| field.name).collect(),
            _ => Vec::new(),
        };
        let parts = match val {
            Val::Data(value) if self.ty(value) == ty => return Ok(value),
            Val::Reference(_) => {
                return self.data(val).and_then(|value| self.coerce(value.into(), ty));
            }
            // A transparent wrapper of an array.
            Val::Record(mut fields) if fields.len() == 1 && names.is_empty() => {
                return self.coerce(fields.remove(0).1, ty);
            }
            Val::Data(value)
                if !matches!(ty, Type::Struct(_))
                    && matches!(self.ty(value), Type::Struct(it) if it.fields.len() == 1) =>
            {
                let field = self.op(Op::Extract(0), [value]);
                return self.coerce(field.into(), ty);
            }
            Val::Data(value)
                if names.is_empty()
                    && ty.part_count() == self.ty(value).part_count()
                    && ty.scalar().is_none() =>
            {
                (0..ty.part_count()).map(|k| self.op(Op::Extract(k), [value]).into()).collect()
            }
            _ if names.is_empty() => return self.unsupported("this conversion"),
            _ => names
                .iter()
                .map(|name| self.field_of(val.clone(), name))
                .collect::<Flow<Vec<_>>>()?,
        };
        let parts = parts.into_iter().zip(ty.parts()).map(|(part, (ty, _))| self.coerce(part, ty));
        let parts = parts.collect::<Flow<Vec<_>>>()?;
        Ok(self.code.apply(Op::Construct(ty), &parts))
    }

    pub(super) fn array(&mut self, elements: Vec<Val>) -> Flow<Value> {
        let Some(first) = elements.first() else { return self.unsupported("arrays of length 0") };
        let first = self.owned(first.clone())?;
        let ty = self.ty(first);
        let values =
            elements.into_iter().map(|it| self.coerce(it, ty)).collect::<Flow<Vec<_>>>()?;
        Ok(self.code.apply(Op::Construct(Type::array(ty, values.len())), &values))
    }

    /// `[val; len]`
    pub(super) fn repeated(&mut self, val: Val, len: usize) -> Flow<Value> {
        let element = self.owned(val)?;
        let ty = self.ty(element);
        let zeros = self.code.zero(Type::array(ty, len));
        if len > 0 && element == self.code.zero(ty) {
            return Ok(zeros);
        }
        if len <= LONGEST_LITERAL {
            return self.array(vec![element.into(); len]);
        }
        let array = self.allocate(zeros.into());
        let slice = self.as_slice(array.clone())?;
        self.fill(&slice, element.into())?;
        self.read(array).and_then(|val| self.data(val))
    }

    pub(super) fn constant(&mut self, link: usize) -> Flow<Location> {
        self.with_link(link, |this, link| {
            let Link::Constant { ty, bits, is_reference } = link else {
                return this.unsupported("this constant");
            };
            if bits.is_empty() {
                return this.unsupported("arrays of length 0");
            }
            let known = (bits.len() <= LONGEST_LITERAL)
                .then(|| this.literal(*ty, &mut bits.iter().copied()));
            let location = match known {
                Some(scalar) if ty.scalar().is_some() => Location::Fixed(scalar.into()),
                _ => {
                    let table = this.code.memory(*ty, Space::Constant(bits.clone()));
                    Location::Place(Place { known, ..Place::new(table, Permission::Read) })
                }
            };
            Ok(if *is_reference { Location::Fixed(location.borrowed()) } else { location })
        })
    }

    pub(super) fn constant_value(&mut self, link: usize) -> Flow<Value> {
        self.constant(link).and_then(|location| self.data(location.borrowed()))
    }

    fn literal(&mut self, ty: Type, bits: &mut impl Iterator<Item = u64>) -> Value {
        if let Type::Scalar(scalar) = ty {
            return self.code.constant(scalar, bits.next().unwrap_or(0));
        }
        let parts: Vec<_> = ty.parts().map(|(part, _)| self.literal(part, bits)).collect();
        self.code.apply(Op::Construct(ty), &parts)
    }
}
