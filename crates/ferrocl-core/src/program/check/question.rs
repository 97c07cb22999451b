//! What the compiler can be asked about a type's name, and how that is put in OpenCL C.

use ferrocl_info::constants::{AccessQualifier, MemObjectType};

use super::layout::Layout;
use super::shape::{QUEUE, SAMPLER, VOID};
use crate::program::codec::{Digest, Reader, Writer};
use crate::program::signature::IMAGE_TYPES;
use crate::types::{FieldType, TypeInfo};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Question {
    /// A typedef, or a tag such as `struct Point`.
    pub name: String,
    pub topic: Topic,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Topic {
    /// The [`Shape`](super::shape::Shape) of a type that a parameter points to.
    Pointee,
    /// The same for a parameter's own type, which may be one that nothing can point to.
    Value,
    /// The first difference from this struct, if there is one, and the type's alignment.
    Layout(&'static TypeInfo),
    /// The type's place in [`IMAGE_TYPES`], counted from 1.
    Image(AccessQualifier),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Answer {
    /// The question's numbers, for each kind of device.
    Values(Vec<Vec<usize>>),
    /// The question does not compile, for this reason.
    Refused(String),
    /// There is no source or no compiler, or the type is incomplete.
    Unavailable,
}

impl Question {
    /// What its answer is stored under. Exported binaries hold these, so an answer's meaning is
    /// part of their format.
    pub fn key(&self, scope: &str) -> Digest {
        fn describe(ty: &FieldType, out: &mut Writer) {
            match ty {
                FieldType::Array(element, len) => describe(element, out.text("[").number(*len)),
                FieldType::Single(info) if !info.is_struct() => _ = out.text(info.name),
                FieldType::Single(info) => {
                    out.text("{").number(info.size).list(info.fields, |field, out| {
                        describe(&field.ty, out.text(field.name).number(field.offset));
                    });
                }
            }
        }
        let mut out = Writer::default();
        out.text(scope).text(&self.name);
        match self.topic {
            Topic::Pointee | Topic::Value => _ = out.text("shape"),
            Topic::Layout(info) => describe(&FieldType::Single(info), out.text("layout")),
            Topic::Image(_) => _ = out.text("image"),
        }
        out.digest()
    }

    /// How many bytes each number of the answer has.
    pub fn widths(&self) -> &'static [usize] {
        match self.topic {
            Topic::Pointee | Topic::Value => &[1, 3, 3],
            Topic::Layout(_) => &[2, 3, 1],
            Topic::Image(_) => &[1],
        }
    }

    /// Declarations on one line, whose names start with `id`, and an expression for each number.
    pub fn in_c(&self, id: &str, counts_fields: bool) -> (String, Vec<String>) {
        let name = &self.name;
        let pointee = format!("FERROCL_POINTEE({id}, {name}) ");
        match self.topic {
            Topic::Pointee => {
                let number = format!("FERROCL_SAME({name}, void) ? {VOID} : {id}_number");
                let size = format!("sizeof({id})");
                (
                    pointee,
                    vec![number, size.clone(), format!("{size} ? sizeof({id}_all) / {size} : 1")],
                )
            }
            Topic::Value => {
                let number = format!(
                    "FERROCL_SAME({name}, sampler_t) ? {SAMPLER} : FERROCL_IS_QUEUE({name}) ? {QUEUE} : \
                     FERROCL_BUILTIN({name})"
                );
                (String::new(), vec![number, format!("sizeof({name})"), "1".to_owned()])
            }
            Topic::Layout(info) => {
                let layout = Layout::new(id, info, counts_fields);
                let last = layout.last_fact();
                (
                    pointee + &layout.text,
                    vec![
                        format!("{last}_failed"),
                        format!("{last}_found"),
                        format!("__alignof__({id})"),
                    ],
                )
            }
            Topic::Image(access) => image_in_c(id, name, access),
        }
    }
}

/// Depth images, and 3-D ones that are written, are types that a compiler may not know. Those are
/// not asked for: a name that matches nothing else is one of them.
fn image_in_c(id: &str, name: &str, access: AccessQualifier) -> (String, Vec<String>) {
    let qualifier = match access {
        AccessQualifier::WriteOnly => "__write_only",
        AccessQualifier::ReadWrite => "__read_write",
        _ => "__read_only",
    };
    let (mut text, mut number) = (String::new(), String::new());
    for (&(type_name, kind), place) in IMAGE_TYPES.iter().zip(1..) {
        if is_always_known(type_name, kind, access) {
            text += &format!("typedef {qualifier} {type_name} {id}_{type_name}; ");
            number += &format!("FERROCL_SAME({name}, {id}_{type_name}) ? {place} : ");
        }
    }
    (text, vec![number + "0"])
}

pub(super) fn is_always_known(
    type_name: &str,
    kind: MemObjectType,
    access: AccessQualifier,
) -> bool {
    !type_name.contains("depth")
        && (kind != MemObjectType::Image3d || access == AccessQualifier::ReadOnly)
}

impl Answer {
    pub fn write(&self, out: &mut Writer) {
        match self {
            Self::Values(all) => out.number(0).list(all, |values, out| {
                out.list(values, |&value, out| _ = out.number(value));
            }),
            Self::Refused(reason) => out.number(1).text(reason),
            Self::Unavailable => out.number(2),
        };
    }

    pub fn read(bytes: &mut Reader<'_>) -> Option<Self> {
        match bytes.number()? {
            0u8 => bytes.list(|bytes| bytes.list(Reader::number::<usize>)).map(Self::Values),
            1 => bytes.text().map(Self::Refused),
            _ => Some(Self::Unavailable),
        }
    }

    /// The numbers for each kind of device; nothing if there are none.
    pub fn values(&self) -> &[Vec<usize>] {
        if let Self::Values(all) = self { all } else { &[] }
    }
}
