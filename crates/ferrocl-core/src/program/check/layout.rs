//! What must hold of a C struct for it to match a Rust one.

use super::shape::{ANSWER_MASK, builtin_numbered, number_of};
use crate::types::{FieldType, TypeInfo};

/// Something that the compiler can work out, and the value that the Rust struct implies for it.
pub(super) struct Fact {
    /// The path of the field that it is about, or empty for the whole struct.
    pub field: String,
    pub aspect: Aspect,
    pub expected: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aspect {
    Offset,
    Size,
    Type,
    IsStruct,
    IsArray,
    /// That no field of the C struct lies in the Rust struct's padding.
    FieldCount,
}

/// The facts of one struct, in the order that they are tested.
pub(super) struct Layout<'a> {
    id: &'a str,
    facts: Vec<Fact>,
    counts_fields: bool,
    /// The OpenCL C that tests them, through the macros of `probe.cl`.
    pub text: String,
}

impl<'a> Layout<'a> {
    /// `id` is a typedef of the C struct that `FERROCL_DESCRIBE` has seen. Counting its fields may not
    /// compile if it has more than `info`; without `counts_fields`, the count is taken to be right.
    pub fn new(id: &'a str, info: &'static TypeInfo, counts_fields: bool) -> Self {
        let mut layout = Self { id, facts: Vec::new(), counts_fields, text: String::new() };
        layout.add_struct(id, info, "");
        layout
    }

    pub fn last_fact(&self) -> String {
        match self.facts.len() {
            0 => "ferrocl_start".to_owned(),
            number => format!("{}_fact{number}", self.id),
        }
    }

    /// Puts the compiler's answer into words: the number of the fact that fails, and its value.
    pub fn difference(&self, answer: &[usize]) -> Option<String> {
        let &[number, found, ..] = answer else { return None };
        Some(self.facts.get(number.checked_sub(1)?)?.difference(found))
    }

    fn add(&mut self, field: &str, aspect: Aspect, expression: &str, expected: usize) {
        let before = self.last_fact();
        self.facts.push(Fact { field: field.to_owned(), aspect, expected });
        let (this, number) = (self.last_fact(), self.facts.len());
        self.text +=
            &format!("FERROCL_FACT({this}, {before}, {number}, {expression}, {expected}) ");
    }

    /// A new name for `ty`, or for `stand_in` if a fact has failed and `ty` may not suit what follows.
    fn guarded(&mut self, ty: &str, stand_in: &str) -> String {
        let last = self.last_fact();
        self.text +=
            &format!("typedef FERROCL_PICK({last}_failed, {stand_in}, {ty}) {last}_type; ");
        format!("{last}_type")
    }

    fn add_struct(&mut self, ty: &str, info: &TypeInfo, path: &str) {
        self.add(path, Aspect::IsStruct, &format!("{ty}_is_struct"), 1);
        self.add(path, Aspect::Size, &format!("sizeof({ty})"), info.size);
        let stand_in = format!("{ty}_stand_in");
        let dimension = |ty| if is_scalar(ty) { "" } else { "[1]" };
        let members: String =
            info.fields.iter().map(|f| format!("char {}{}; ", f.name, dimension(&f.ty))).collect();
        self.text += &format!("typedef struct {{ {members}}} {stand_in}; ");

        let whole = self.guarded(ty, &stand_in);
        for field in info.fields {
            let (name, dot) = (field.name, if path.is_empty() { "" } else { "." });
            let path = format!("{path}{dot}{name}");
            self.add(
                &path,
                Aspect::Offset,
                &format!("__builtin_offsetof({whole}, {name})"),
                field.offset,
            );
            self.add_field(&format!("__typeof__((({whole}*)0)->{name})"), &field.ty, &path);
        }
        if info.fields.iter().map(|field| field.ty.size()).sum::<usize>() < info.size {
            // One initialiser more than there are fields spills over into a second element.
            let whole = self.guarded(ty, &stand_in);
            let zeros: String =
                info.fields.iter().map(|f| if is_scalar(&f.ty) { "0, " } else { "{}, " }).collect();
            let list =
                format!("(FERROCL_DECAY({whole})[]){{[0].{} = {zeros}{{0}}}}", info.fields[0].name);
            let count = format!("sizeof({list}) / sizeof({whole})");
            self.add(path, Aspect::FieldCount, if self.counts_fields { &count } else { "2" }, 2);
        }
    }

    fn add_field(&mut self, c_type: &str, expected: &FieldType, path: &str) {
        let ty = format!("{}_field", self.last_fact());
        self.text += &format!("typedef {c_type} {ty}; FERROCL_DESCRIBE({ty}) ");
        match expected {
            FieldType::Single(info) if info.is_struct() => self.add_struct(&ty, info, path),
            FieldType::Single(info) => {
                self.add(path, Aspect::Type, &format!("{ty}_number"), number_of(info))
            }
            FieldType::Array(element, _) => {
                self.add(path, Aspect::IsArray, &format!("{ty}_has_elements"), 1);
                self.add_field(&format!("{ty}_element"), element, &format!("{path}[0]"));
                self.add(path, Aspect::Size, &format!("sizeof({ty})"), expected.size());
            }
        }
    }
}

impl Fact {
    pub fn difference(&self, found: usize) -> String {
        let Self { field, aspect, expected } = self;
        let subject = if field.is_empty() { "it".to_owned() } else { format!("field `{field}`") };
        let name = |number| builtin_numbered(number).map_or("a struct or array", |info| info.name);
        let found = found & ANSWER_MASK;
        match aspect {
            Aspect::Offset => {
                format!("{subject} is at byte {found} there and at byte {expected} in Rust")
            }
            Aspect::Size => format!("{subject} has {found} bytes there and {expected} in Rust"),
            Aspect::Type => {
                format!("{subject} is {} there and {} in Rust", name(found), name(*expected))
            }
            Aspect::IsStruct => format!("{subject} is a struct only in Rust"),
            Aspect::IsArray => format!("{subject} is an array only in Rust"),
            Aspect::FieldCount => format!("{subject} has more fields there than in Rust"),
        }
    }
}

fn is_scalar(ty: &FieldType) -> bool {
    matches!(ty, FieldType::Single(info) if !info.is_struct() && !info.name.ends_with(char::is_numeric))
}

/// The C names of a struct's fields, and of those of the structs in it.
pub(super) fn field_names(info: &TypeInfo) -> Vec<&'static str> {
    let with_nested = |field: &crate::types::FieldInfo| {
        [vec![field.name], field_names(field.ty.element())].concat()
    };
    info.fields.iter().flat_map(with_nested).collect()
}
