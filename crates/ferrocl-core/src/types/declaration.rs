//! The OpenCL C text that declares a Rust struct.

use std::fmt::{self, Write};

use super::{FieldType, TypeInfo};

impl TypeInfo {
    /// The OpenCL C that declares this struct, after the structs that it holds. It is empty for a
    /// scalar or a vector.
    pub fn declaration(&'static self) -> String {
        let mut declarations = Declarations::default();
        declarations.add(self);
        declarations.text
    }
}

/// Structs in an order that C accepts, each once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declarations {
    structs: Vec<&'static TypeInfo>,
    pub text: String,
}

impl Declarations {
    pub(crate) fn add(&mut self, info: &'static TypeInfo) {
        if !info.is_struct() || self.structs.contains(&info) {
            return;
        }
        info.fields.iter().for_each(|field| self.add(field.ty.element()));
        for (scalar, extension) in [("half", "cl_khr_fp16"), ("double", "cl_khr_fp64")] {
            if uses(info, scalar) && !self.structs.iter().any(|earlier| uses(earlier, scalar)) {
                self.text
                    .insert_str(0, &format!("#pragma OPENCL EXTENSION {extension} : enable\n"));
            }
        }
        let _ = write_struct(&mut self.text, info);
        self.structs.push(info);
    }
}

fn uses(info: &TypeInfo, scalar: &str) -> bool {
    let mut names = info.fields.iter().map(|field| field.ty.element().name);
    names.any(|name| name.trim_end_matches(char::is_numeric) == scalar)
}

fn write_struct(f: &mut String, info: &TypeInfo) -> fmt::Result {
    f.write_str("typedef struct ")?;
    if info.fields.iter().all(|field| field.ty.element().align < info.align) {
        write!(f, "__attribute__((aligned({}))) ", info.align)?;
    }
    writeln!(f, "{} {{", info.name)?;
    for field in info.fields {
        write!(f, "    {} {}", field.ty.element().name, field.name)?;
        let mut ty = &field.ty;
        while let FieldType::Array(element, len) = ty {
            write!(f, "[{len}]")?;
            ty = element;
        }
        writeln!(f, ";")?;
    }
    writeln!(f, "}} {};", info.name)
}
