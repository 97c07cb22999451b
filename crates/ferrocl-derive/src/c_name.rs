//! The names of a struct and its fields in OpenCL C.

use proc_macro2::Span;
use syn::{Error, LitStr, Result};

/// What no struct or field can be called: keywords, and the macros that look like names.
const RESERVED: &str = "asm auto bool break case char const constant continue default do double \
    else enum extern false float for generic global goto half if inline int kernel local long pipe \
    private read_only read_write register restrict return short signed sizeof static struct switch \
    true typedef typeof union unsigned vec_step void volatile while write_only \
    image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image2d_depth_t \
    image2d_array_depth_t image3d_t INFINITY MAXFLOAT NAN NULL";

const SCALARS: &str = "char uchar short ushort int uint long ulong half float double";

pub(crate) fn of_field(rust_name: &str, span: Span, given: Option<LitStr>) -> Result<String> {
    choose(rust_name, span, given, is_reserved)
}

/// Unlike a field, a struct also shares its namespace with the built-in types.
pub(crate) fn of_struct(rust_name: &str, span: Span, given: Option<LitStr>) -> Result<String> {
    choose(rust_name, span, given, |name| {
        let scalar = name.trim_end_matches(|c: char| c.is_ascii_digit());
        is_reserved(name) || SCALARS.split(' ').any(|word| word == scalar)
    })
}

fn is_reserved(name: &str) -> bool {
    RESERVED.split(' ').any(|word| word == name)
}

/// The name goes into kernel source, so it must be an identifier there and nothing more.
fn choose(
    rust_name: &str,
    span: Span,
    given: Option<LitStr>,
    is_taken: impl Fn(&str) -> bool,
) -> Result<String> {
    let (name, span) = match given {
        Some(literal) => (literal.value(), literal.span()),
        None if is_taken(rust_name) => (format!("{rust_name}_"), span),
        None if rust_name.parse::<usize>().is_ok() => (format!("_{rust_name}"), span),
        None => (rust_name.to_owned(), span),
    };
    let starts_well = name.starts_with(|c: char| !c.is_ascii_digit());
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if starts_well && is_plain && !is_taken(&name) {
        return Ok(name);
    }
    let why = format!("{name:?} is no OpenCL C identifier; give one with #[cl(name = \"..\")]");
    Err(Error::new(span, why))
}
