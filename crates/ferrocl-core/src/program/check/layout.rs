//! What must hold of a C struct for it to match a Rust one.

use crate::types::{BUILTINS, FieldType, TypeInfo};

/// A C expression, and the value that the Rust struct implies for it.
struct Fact {
    expression: String,
    expected: usize,
    /// The path of the field that it is about, or empty for the whole struct.
    field: String,
    aspect: Aspect,
}

#[derive(PartialEq)]
enum Aspect {
    Offset,
    Size,
    Type,
    /// That no field of the C struct lies in the Rust struct's padding.
    FieldCount,
}

pub(super) struct Layout<'a> {
    c_type: &'a str,
    info: &'static TypeInfo,
    facts: Vec<Fact>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(c_type: &'a str, info: &'static TypeInfo) -> Self {
        let mut layout = Self { c_type, info, facts: Vec::new() };
        layout.add("", Aspect::Size, format!("sizeof({c_type})"), info.size);
        layout.add_struct(info, "", 0);
        layout
    }

    /// The same facts, less those that compile only if the fields have the right types.
    pub(super) fn without_field_counts(mut self) -> Self {
        self.facts.retain(|fact| fact.aspect != Aspect::FieldCount);
        self
    }

    /// Two expressions: the number of the first fact that fails, from 1, and the value found.
    pub(super) fn question(&self) -> [String; 2] {
        let first_failure = |outcome: &dyn Fn(usize, &Fact) -> String| {
            let arms = self.facts.iter().enumerate().map(|(index, fact)| {
                format!("{} != {} ? {} : ", fact.expression, fact.expected, outcome(index, fact))
            });
            arms.collect::<String>() + "0"
        };
        [
            first_failure(&|index, _| (index + 1).to_string()),
            first_failure(&|_, fact| fact.expression.clone()),
        ]
    }

    /// Reads the answer to [`question`](Self::question).
    pub(super) fn difference(&self, answer: &[usize]) -> Option<String> {
        let &[number, found] = answer else { return None };
        let Fact { expected, field, aspect, .. } = self.facts.get(number.checked_sub(1)?)?;
        let subject = if field.is_empty() { "it".to_owned() } else { format!("field `{field}`") };
        let difference = match aspect {
            Aspect::Offset => {
                format!("{subject} is at byte {found} there and at byte {expected} in Rust")
            }
            Aspect::Size => format!("{subject} has {found} bytes there and {expected} in Rust"),
            Aspect::Type => {
                let name =
                    |number| builtin_numbered(number).map_or("a struct or array", |info| info.name);
                format!("{subject} is {} there and {} in Rust", name(found), name(*expected))
            }
            Aspect::FieldCount => format!("{subject} has more fields there than in Rust"),
        };
        Some(self.mismatch(&difference))
    }

    pub(super) fn mismatch(&self, difference: &str) -> String {
        let Self { c_type, info: TypeInfo { rust_name, .. }, .. } = self;
        format!(
            "{rust_name} differs from the kernel's `{c_type}`: {difference}; \
             `declare::<{rust_name}>()` on the program's builder declares a struct that matches"
        )
    }

    fn add(&mut self, field: &str, aspect: Aspect, expression: String, expected: usize) {
        self.facts.push(Fact { expression, expected, field: field.to_owned(), aspect });
    }

    fn add_struct(&mut self, info: &TypeInfo, path: &str, start: usize) {
        for field in info.fields {
            let path = if path.is_empty() {
                field.name.to_owned()
            } else {
                format!("{path}.{}", field.name)
            };
            let offset = format!("__builtin_offsetof({}, {path})", self.c_type);
            self.add(&path, Aspect::Offset, offset, start + field.offset);
            self.add_field(&field.ty, &path, start + field.offset);
        }
        if info.fields.iter().map(|field| field.ty.size()).sum::<usize>() < info.size {
            // One initialiser more than there are fields spills over into a second element.
            let ty = if path.is_empty() { self.c_type.to_owned() } else { self.type_of(path) };
            let zeros: Vec<_> = info.fields.iter().map(|field| zero(&field.ty)).collect();
            let (first, scalar) = (info.fields[0].name, first_scalar(info));
            let list = format!("({ty}[]){{[0].{first} = {}, {scalar}}}", zeros.join(", "));
            self.add(path, Aspect::FieldCount, format!("sizeof({list}) / sizeof({ty})"), 2);
        }
    }

    fn add_field(&mut self, ty: &FieldType, path: &str, start: usize) {
        let c_type = self.type_of(path);
        match ty {
            FieldType::Single(info) if !info.is_struct() => {
                let number = BUILTINS.iter().position(|builtin| builtin.name == info.name);
                self.add(
                    path,
                    Aspect::Type,
                    format!("FERROCL_BUILTIN({c_type})"),
                    number.map_or(0, |i| i + 1),
                );
                return;
            }
            FieldType::Single(info) => self.add_struct(info, path, start),
            FieldType::Array(element, _) => self.add_field(element, &format!("{path}[0]"), start),
        }
        self.add(path, Aspect::Size, format!("sizeof({c_type})"), ty.size());
    }

    fn type_of(&self, path: &str) -> String {
        format!("__typeof__((({}*)0)->{path})", self.c_type)
    }
}

/// The type that `FERROCL_BUILTIN` in `probe.cl` gives this number for.
pub(super) fn builtin_numbered(number: usize) -> Option<&'static TypeInfo> {
    BUILTINS.get(number.checked_sub(1)?).copied()
}

/// An initialiser for exactly one value of `ty`.
fn zero(ty: &FieldType) -> String {
    match ty {
        FieldType::Single(info) if !info.is_struct() => first_scalar(info),
        _ => format!("{{{}}}", first_scalar(ty.element())),
    }
}

fn first_scalar(info: &TypeInfo) -> String {
    match info.fields.first() {
        Some(field) => first_scalar(field.ty.element()),
        None => format!("({})(0)", info.name),
    }
}
