//! The OpenCL C text that declares a Rust struct.

use std::fmt;

use super::{FieldInfo, FieldType, TypeInfo, builtin};

impl TypeInfo {
    /// The OpenCL C that declares this struct, after the structs that it holds. It is empty for a
    /// scalar or a vector.
    pub fn declaration(&'static self) -> String {
        let mut declarations = Declarations::default();
        declarations.add(self);
        declarations.to_string()
    }
}

/// Structs in an order that C accepts, each once. It displays as their declarations.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declarations(Vec<&'static TypeInfo>);

impl Declarations {
    pub(crate) fn add(&mut self, info: &'static TypeInfo) {
        // A transparent wrapper has the declaration of what it wraps.
        let is_same = |known: &&TypeInfo| known.name == info.name && body(known) == body(info);
        if info.is_struct() && !self.0.iter().any(is_same) {
            info.fields.iter().for_each(|field| self.add(field.ty.element()));
            self.0.push(info);
        }
    }

    fn uses(&self, scalar: &str) -> bool {
        let mut fields = self.0.iter().flat_map(|info| info.fields);
        fields.any(|field| field.ty.element().name.trim_end_matches(char::is_numeric) == scalar)
    }
}

impl fmt::Display for Declarations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (scalar, extension) in [("half", "cl_khr_fp16"), ("double", "cl_khr_fp64")] {
            if self.uses(scalar) {
                writeln!(f, "#pragma OPENCL EXTENSION {extension} : enable")?;
            }
        }
        self.0.iter().try_for_each(|info| writeln!(f, "typedef {} {};", body(info), info.name))
    }
}

/// `struct Name { .. }`, with the attributes that give it Rust's layout.
fn body(info: &TypeInfo) -> String {
    let in_rust = |field: &FieldInfo| field.ty.element().align.min(info.align);
    let in_c = |field: &FieldInfo| {
        let element = field.ty.element();
        builtin(element.name).filter(|_| !element.is_struct()).unwrap_or(element).align
    };
    let is_packed = info.fields.iter().any(|field| in_rust(field) < in_c(field));
    let aligned = |bytes: usize| format!("__attribute__((aligned({bytes})))");

    let mut text = "struct ".to_owned();
    if is_packed {
        text += "__attribute__((packed)) ";
    }
    if info.fields.iter().all(|field| in_rust(field) < info.align) {
        text += &format!("{} ", aligned(info.align));
    }
    text += &format!("{} {{\n", info.name);
    for field in info.fields {
        text += &format!("    {} {}", field.ty.element().name, field.name);
        let mut ty = &field.ty;
        while let FieldType::Array(element, len) = ty {
            text += &format!("[{len}]");
            ty = element;
        }
        if is_packed && in_rust(field) > 1 {
            text += &format!(" {}", aligned(in_rust(field)));
        }
        text += ";\n";
    }
    text + "}"
}
