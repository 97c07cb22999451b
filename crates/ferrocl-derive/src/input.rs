//! Reads a struct's definition, and refuses what OpenCL C cannot mirror.

use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{
    Attribute, Data, DeriveInput, Error, Generics, Ident, Member, Meta, Path, Result, Token,
};

use crate::c_name;

pub(crate) struct Struct {
    pub(crate) ident: Ident,
    pub(crate) generics: Generics,
    pub(crate) c_name: String,
    pub(crate) library: Path,
    pub(crate) pod: bool,
    /// Kernels see it as its one field.
    pub(crate) is_transparent: bool,
    pub(crate) fields: Vec<Field>,
    /// The fields of type `PhantomData`, which have no bytes.
    pub(crate) markers: Vec<Member>,
}

pub(crate) struct Field {
    pub(crate) member: Member,
    pub(crate) rust_name: String,
    pub(crate) c_name: String,
    pub(crate) ty: syn::Type,
}

impl Struct {
    pub(crate) fn parse(input: DeriveInput) -> Result<Self> {
        let (ident, generics) = (input.ident, input.generics);
        let refuse = |why: &str| Err(Error::new(ident.span(), why));
        let Data::Struct(data) = input.data else {
            return refuse(
                "only a struct can be a ClType: a kernel may write any bit pattern; for a C enum, \
                 derive it for `#[repr(transparent)] struct Kind(u32)` and give that constants",
            );
        };
        let representation = representation(&input.attrs)?;
        let has = |hint: &str| representation.iter().any(|meta| meta.path().is_ident(hint));
        let is_transparent = has("transparent");
        if !has("C") && !is_transparent {
            return refuse(
                "a ClType needs #[repr(C)], or Rust may reorder its fields; a wrapper of one \
                 value takes #[repr(transparent)]",
            );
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
        if is_transparent && name.is_some() {
            return refuse("a transparent ClType has the OpenCL C name of its field's type");
        }

        let (mut fields, mut markers) = (Vec::<Field>::new(), Vec::new());
        for (field, member) in data.fields.iter().zip(data.fields.members()) {
            if is_marker(&field.ty) {
                markers.push(member);
                continue;
            }
            let field = Field::parse(field, member)?;
            if fields.iter().any(|earlier| earlier.c_name == field.c_name) {
                let why = format!(
                    "two fields are `{}` in OpenCL C; rename one with #[cl(name = \"..\")]",
                    field.c_name
                );
                return Err(Error::new(field.member.span(), why));
            }
            fields.push(field);
        }
        if fields.is_empty() {
            return refuse("a ClType needs a field: OpenCL C has no empty structs");
        }
        let c_name = c_name::of_struct(&ident.unraw().to_string(), ident.span(), name)?;
        Ok(Self { ident, generics, c_name, library, pod, is_transparent, fields, markers })
    }
}

impl Field {
    fn parse(field: &syn::Field, member: Member) -> Result<Self> {
        let mut name = None;
        for_each_setting(&field.attrs, |setting| {
            if !setting.path.is_ident("name") {
                return Err(setting.error("expected `name = \"..\"`"));
            }
            name = Some(setting.value()?.parse()?);
            Ok(())
        })?;
        let rust_name = match &member {
            Member::Named(ident) => ident.unraw().to_string(),
            Member::Unnamed(index) => index.index.to_string(),
        };
        let c_name = c_name::of_field(&rust_name, member.span(), name)?;
        Ok(Self { member, rust_name, c_name, ty: field.ty.clone() })
    }
}

fn is_marker(ty: &syn::Type) -> bool {
    let syn::Type::Path(ty) = ty else { return false };
    ty.path.segments.last().is_some_and(|last| last.ident == "PhantomData")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_opencl_c_cannot_mirror_is_refused_with_the_reason() {
        for (definition, reason) in [
            ("struct S { a: u32 }", "needs #[repr(C)]"),
            ("#[repr(align(16))] struct S { a: u32 }", "needs #[repr(C)]"),
            ("#[repr(C)] enum E { A }", "only a struct"),
            ("#[repr(C)] union U { a: u32 }", "only a struct"),
            ("#[repr(packed)] struct S { a: u32 }", "needs #[repr(C)]"),
            ("#[repr(C)] struct S {}", "needs a field"),
            ("#[repr(C)] struct S { #[cl(name = \"long\")] a: u32 }", "no OpenCL C identifier"),
            ("#[repr(C)] struct S { long: u32, long_: u32 }", "two fields are `long_`"),
            ("#[repr(transparent)] #[cl(name = \"s\")] struct S(u32);", "name of its field"),
            ("#[repr(C)] struct S { größe: u32 }", "no OpenCL C identifier"),
            ("#[repr(C)] struct S { #[cl(name = \"a; int b\")] a: u32 }", "no OpenCL C identifier"),
            ("#[repr(C)] #[cl(rename = \"T\")] struct S { a: u32 }", "expected `name"),
        ] {
            let error = Struct::parse(syn::parse_str(definition).unwrap()).err().expect(definition);
            assert!(error.to_string().contains(reason), "{definition}: {error}");
        }
    }
}
