//! The names and declarations of types, and their literals.

use super::{Module, list};
use crate::{Scalar, Struct, Type};

impl Module {
    /// The type's name in this module, which declares it if need be.
    pub fn type_name(&mut self, ty: Type) -> String {
        self.needs.f64 |= ty.lane() == Some(Scalar::F64);
        self.needs.f16 |= ty.lane() == Some(Scalar::F16);
        if let Some(known) = self.types.iter().position(|&known| known == ty) {
            return format!("Type{known}");
        }
        let (members, attributes) = match ty {
            Type::Scalar(scalar) => return scalar.name().into(),
            Type::Vector(lane, lanes) => return format!("{}{lanes}", lane.name()),
            Type::Struct(Struct { declared_as: Some(name), .. }) => return (*name).into(),
            // Inside a struct, so that it can be assigned.
            Type::Array(array) => {
                (format!("{} e[{}]; ", self.type_name(array.element), array.len), String::new())
            }
            Type::Struct(definition) => self.members(definition),
        };
        let name = format!("Type{}", self.types.len());
        self.types.push(ty);
        self.declare(format!("typedef struct {attributes}{{ {members}}} {name};\n"));
        name
    }

    /// The host's structs have C's layout, but for their packing and their own alignment.
    fn members(&mut self, definition: &Struct) -> (String, String) {
        let fields = definition.fields.iter().enumerate();
        let members = fields.map(|(k, field)| {
            let is_packed = field.ty.align() > definition.align;
            self.needs.unaligned_fields |= is_packed;
            let packing = match is_packed {
                true => format!(" __attribute__((packed, aligned({})))", definition.align),
                false => String::new(),
            };
            format!("{} f{k}{packing}; ", self.type_name(field.ty))
        });
        (members.collect(), format!("__attribute__((aligned({}))) ", definition.align))
    }

    /// The initialiser of a table, from the bits of its scalars.
    pub(super) fn initialiser(&mut self, ty: Type, bits: &mut impl Iterator<Item = u64>) -> String {
        let parts = list(ty.parts().map(|(part, _)| self.initialiser(part, bits)));
        match ty {
            Type::Scalar(scalar) => literal(scalar, bits.next().unwrap_or(0)),
            Type::Vector(..) => format!("({})({parts})", self.type_name(ty)),
            Type::Array(_) => format!("{{{{{parts}}}}}"),
            Type::Struct(_) => format!("{{{parts}}}"),
        }
    }
}

/// Text that needs no parentheses, and has the scalar's type.
pub(super) fn literal(ty: Scalar, bits: u64) -> String {
    let number = ty.integer(bits);
    let (name, least) = (ty.name(), ty.limits().0);
    match ty {
        Scalar::F16 => format!("as_half((ushort){bits})"),
        Scalar::F32 => float(
            f32::from_bits(bits as u32).into(),
            name,
            format!("{:?}f", f32::from_bits(bits as u32)),
        ),
        Scalar::F64 => float(f64::from_bits(bits), name, format!("{:?}", f64::from_bits(bits))),
        Scalar::U32 => format!("{number}u"),
        Scalar::U64 => format!("{number}ul"),
        Scalar::Bool | Scalar::I32 if number >= 0 => number.to_string(),
        Scalar::I32 | Scalar::I64 if number == least => format!("(({name}){}l - 1)", number + 1),
        _ => format!("(({name}){number})"),
    }
}

fn float(number: f64, name: &str, digits: String) -> String {
    let sign = if number.is_sign_negative() { "-" } else { "" };
    match number {
        _ if number.is_nan() => format!("({sign}({name})NAN)"),
        _ if number.is_infinite() => format!("({sign}({name})INFINITY)"),
        _ if number.is_sign_negative() => format!("({digits})"),
        _ => digits,
    }
}
