//! The OpenCL C text that declares a Rust struct.

use std::fmt;

use super::{FieldType, TypeInfo};

impl TypeInfo {
    /// The OpenCL C that declares this struct, after the structs that it holds. It is empty for a
    /// scalar or a vector.
    pub fn declaration(&'static self) -> String {
        let mut declarations = Declarations::default();
        declarations.add(self);
        declarations.to_string()
    }
}

/// Structs in an order that C accepts, each once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declarations(Vec<&'static TypeInfo>);

impl Declarations {
    pub(crate) fn add(&mut self, info: &'static TypeInfo) {
        if info.is_struct() && !self.0.contains(&info) {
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
        self.0.iter().try_for_each(|info| write_struct(f, info))
    }
}

fn write_struct(f: &mut fmt::Formatter<'_>, info: &TypeInfo) -> fmt::Result {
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
