//! Writes the trait implementations.

use proc_macro2::TokenStream;
use quote::quote;

use crate::input::{Field, Struct};

/// The implementations are sound because they compile only if every field is a `ClField`, which
/// is valid for any bit pattern, and because the compiler supplies every size and offset.
pub(crate) fn impls(input: &Struct) -> TokenStream {
    let Struct { ident, c_name, library, .. } = input;
    let types = quote!(#library::types);
    let rust_name = ident.to_string();
    let names: Vec<_> = input.fields.iter().map(|field| &field.ident).collect();
    let field_types: Vec<_> = input.fields.iter().map(|field| &field.ty).collect();
    let fields = input.fields.iter().map(|Field { ident: field, c_name, ty }| {
        quote!(#types::FieldInfo {
            name: #c_name,
            offset: ::core::mem::offset_of!(#ident, #field),
            ty: <#ty as #types::ClField>::TYPE,
        })
    });
    let bit_patterns = if input.pod {
        let padded = format!("`{ident}` has padding, so it cannot be #[cl(pod)]");
        quote! {
            const fn has_no_padding<T: #types::bytemuck::Pod>() -> ::core::primitive::usize {
                ::core::mem::size_of::<T>()
            }
            ::core::assert!(
                ::core::mem::size_of::<#ident>() == #(has_no_padding::<#field_types>())+*,
                #padded
            );
            unsafe impl #types::bytemuck::Pod for #ident {}
        }
    } else {
        quote!(unsafe impl #types::bytemuck::AnyBitPattern for #ident {})
    };
    quote! {
        const _: () = {
            // Another macro may rewrite the struct after this one has seen it. This fails to
            // compile unless the fields are still the ones that are vouched for below.
            let _ = |value: #ident| -> #ident {
                #(let _: #field_types = value.#names;)*
                #ident { #(#names: value.#names),* }
            };
            unsafe impl #types::bytemuck::Zeroable for #ident {}
            #bit_patterns
            unsafe impl #types::ClType for #ident {
                const INFO: &'static #types::TypeInfo = &#types::TypeInfo {
                    name: #c_name,
                    rust_name: #rust_name,
                    size: ::core::mem::size_of::<#ident>(),
                    align: ::core::mem::align_of::<#ident>(),
                    fields: &[#(#fields),*],
                };
            }
        };
    }
}
