//! The names and declarations of types, and their literals.

use super::{Module, list};
use crate::{Array, Scalar, Struct, Type};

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

    /// Declares a table from the bits of its scalars.
    pub(super) fn table(&mut self, name: &str, ty: Type, bits: &[u64]) {
        let type_name = self.type_name(ty);
        if let Type::Array(&Array { element: Type::Scalar(scalar), .. }) = ty {
            let elements = list(bits.iter().map(|&bits| literal(scalar, bits)));
            return self.declare(format!("constant {type_name} {name} = {{{{{elements}}}}};\n"));
        }
        // Anything else is laid out here, so that no compiler can pad its initialiser wrongly.
        let (mut words, mut bits) = (vec![0u32; ty.size().div_ceil(4)], bits.iter());
        ty.for_each_scalar(0, &mut |scalar, offset| {
            let bytes = bits.next().map_or([0; 8], |bits| bits.to_le_bytes());
            for (byte, at) in bytes.into_iter().take(scalar.size()).zip(offset..) {
                words[at / 4] |= u32::from(byte) << (at % 4 * 8);
            }
        });
        let (align, words) = (ty.align().max(4), list(words.iter().map(|word| format!("{word}u"))));
        self.declare(format!(
            "constant uint {name}_words[] __attribute__((aligned({align}))) = {{{words}}};\n\
             #define {name} (*(constant {type_name}*){name}_words)\n"
        ));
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
