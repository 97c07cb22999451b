//! Reads a struct's definition, and refuses what OpenCL C cannot mirror.

use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Error, Fields, Ident, LitStr, Meta, Path, Result, Token};

pub(crate) struct Struct {
    pub(crate) ident: Ident,
    pub(crate) c_name: String,
    pub(crate) library: Path,
    pub(crate) pod: bool,
    pub(crate) fields: Vec<Field>,
}

pub(crate) struct Field {
    pub(crate) ident: Ident,
    pub(crate) c_name: String,
    pub(crate) ty: syn::Type,
}

impl Struct {
    pub(crate) fn parse(input: DeriveInput) -> Result<Self> {
        let ident = input.ident;
        let refuse = |why: &str| Err(Error::new(ident.span(), why));
        let Data::Struct(data) = input.data else {
            return refuse("only a struct can be a ClType: a kernel may write any bit pattern");
        };
        if !matches!(data.fields, Fields::Named(_)) || data.fields.is_empty() {
            return refuse("a ClType needs named fields, which are matched with the kernel's");
        }
        if !input.generics.params.is_empty() {
            return refuse("a ClType cannot be generic: it stands for one OpenCL C struct");
        }
        let representation = representation(&input.attrs)?;
        let has = |hint: &str| representation.iter().any(|meta| meta.path().is_ident(hint));
        if !has("C") {
            return refuse("a ClType needs #[repr(C)], or Rust may reorder its fields");
        }
        if has("packed") {
            return refuse("a ClType cannot be packed: devices need aligned fields");
        }

        let (mut name, mut pod, mut library) = (None, false, syn::parse_quote!(::ferrocl));
        for_each_setting(&input.attrs, |setting| {
            if setting.path.is_ident("name") {
                name = Some(setting.value()?.parse()?);
            } else if setting.path.is_ident("pod") {
                pod = true;
            } else if setting.path.is_ident("crate") {
                library = setting.value()?.parse()?;
            } else {
                return Err(setting.error("expected `name = \"..\"`, `pod` or `crate = path`"));
            }
            Ok(())
        })?;
        let fields = data.fields.into_iter().map(Field::parse).collect::<Result<_>>()?;
        Ok(Self { c_name: c_name(&ident, name)?, ident, library, pod, fields })
    }
}

impl Field {
    fn parse(field: syn::Field) -> Result<Self> {
        let mut name = None;
        for_each_setting(&field.attrs, |setting| {
            if !setting.path.is_ident("name") {
                return Err(setting.error("expected `name = \"..\"`"));
            }
            name = Some(setting.value()?.parse()?);
            Ok(())
        })?;
        let ident = field.ident.ok_or_else(|| Error::new_spanned(&field.ty, "expected a name"))?;
        Ok(Self { c_name: c_name(&ident, name)?, ident, ty: field.ty })
    }
}

fn representation(attributes: &[Attribute]) -> Result<Vec<Meta>> {
    let mut hints = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("repr")) {
        hints.extend(attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)?);
    }
    Ok(hints)
}

fn for_each_setting(
    attributes: &[Attribute],
    mut visit: impl FnMut(ParseNestedMeta) -> Result<()>,
) -> Result<()> {
    let mut ours = attributes.iter().filter(|attribute| attribute.path().is_ident("cl"));
    ours.try_for_each(|attribute| attribute.parse_nested_meta(&mut visit))
}

/// The name goes into kernel source, so it must be an identifier there and nothing more.
fn c_name(ident: &Ident, given: Option<LitStr>) -> Result<String> {
    let (name, span) = match given {
        Some(literal) => (literal.value(), literal.span()),
        None => (ident.unraw().to_string(), ident.span()),
    };
    let starts_well = name.starts_with(|c: char| !c.is_ascii_digit());
    if starts_well && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Ok(name);
    }
    let why = format!("{name:?} is no OpenCL C identifier; give one with #[cl(name = \"..\")]");
    Err(Error::new(span, why))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_opencl_c_cannot_mirror_is_refused_with_the_reason() {
        for (definition, reason) in [
            ("struct S { a: u32 }", "needs #[repr(C)]"),
            ("#[repr(align(16))] struct S { a: u32 }", "needs #[repr(C)]"),
            ("#[repr(C)] #[repr(packed(2))] struct S { a: u32 }", "cannot be packed"),
            ("#[repr(C)] enum E { A }", "only a struct"),
            ("#[repr(C)] union U { a: u32 }", "only a struct"),
            ("#[repr(C)] struct S(u32);", "named fields"),
            ("#[repr(C)] struct S {}", "named fields"),
            ("#[repr(C)] struct S<T> { a: T }", "cannot be generic"),
            ("#[repr(C)] struct S { größe: u32 }", "no OpenCL C identifier"),
            ("#[repr(C)] struct S { #[cl(name = \"a; int b\")] a: u32 }", "no OpenCL C identifier"),
            ("#[repr(C)] #[cl(rename = \"T\")] struct S { a: u32 }", "expected `name"),
        ] {
            let error = Struct::parse(syn::parse_str(definition).unwrap()).err().expect(definition);
            assert!(error.to_string().contains(reason), "{definition}: {error}");
        }
    }
}
