//! Writes the trait implementations.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericParam, Generics, Ident, Type, TypeArray, parse_quote};

use crate::input::{Field, Struct};

/// The implementations are sound because they compile only if every field is a `ClField`, which
/// is valid for any bit pattern, and because the compiler supplies every size and offset.
pub(crate) fn impls(input: &Struct) -> TokenStream {
    let Struct { ident, library, markers, .. } = input;
    let types = quote!(#library::types);
    let generics = bounded_generics(input);
    let (params, arguments, bounds) = generics.split_for_impl();
    let this = quote!(#ident #arguments);
    let members: Vec<_> = input.fields.iter().map(|field| &field.member).collect();
    let field_types: Vec<_> = input.fields.iter().map(|field| &field.ty).collect();
    let bit_patterns = if input.pod {
        let padded = format!("`{ident}` has padding, so it cannot be #[cl(pod)]");
        // Whether a generic struct has padding is known only for each use of it, so there the
        // compiler's guarantee for transparent structs must do.
        let check = (!input.is_transparent).then(|| match generics.params.is_empty() {
            true => quote!(::core::assert!(
                ::core::mem::size_of::<#this>() == #(::core::mem::size_of::<#field_types>())+*,
                #padded
            );),
            false => quote!(::core::compile_error!("a generic struct cannot be #[cl(pod)]");),
        });
        let mut generics = generics.clone();
        let predicates = &mut generics.make_where_clause().predicates;
        predicates.extend(
            field_types
                .iter()
                .map(|ty| -> syn::WherePredicate { parse_quote!(#ty: #types::bytemuck::Pod) }),
        );
        let bounds = &generics.where_clause;
        quote!(#check unsafe impl #params #types::bytemuck::Pod for #this #bounds {})
    } else {
        quote!(unsafe impl #params #types::bytemuck::AnyBitPattern for #this #bounds {})
    };
    let info = type_info(input, &types);
    quote! {
        const _: () = {
            // Another macro may rewrite the struct after this one has seen it. This fails to
            // compile unless the fields are still the ones that are vouched for below.
            #[allow(dead_code)]
            fn has_these_fields #params (value: #this) -> #this #bounds {
                #(let _: #field_types = value.#members;)*
                #ident {
                    #(#members: value.#members,)*
                    #(#markers: ::core::marker::PhantomData,)*
                }
            }
            unsafe impl #params #types::bytemuck::Zeroable for #this #bounds {}
            #bit_patterns
            unsafe impl #params #types::ClType for #this #bounds {
                const INFO: &'static #types::TypeInfo = &#info;
            }
            impl #params #library::Arg for &#this #bounds {
                fn value(&self) -> #library::ArgValue<'_> {
                    <#this as #library::Arg>::value(self)
                }
            }
        };
    }
}

fn type_info(input: &Struct, types: &TokenStream) -> TokenStream {
    let rust_name = name(input, &input.ident.to_string(), quote!(rust_name), ["<", ", ", ">"]);
    let measured = quote! {
        rust_name: #rust_name,
        size: ::core::mem::size_of::<Self>(),
        align: ::core::mem::align_of::<Self>(),
    };
    if input.is_transparent {
        // Any other field has no bytes, and so is no `ClField`.
        let Field { rust_name, ty, .. } = &input.fields[0];
        let (inner, others) =
            (quote!(<#ty as #types::ClType>::INFO), input.fields[1..].iter().map(|f| &f.ty));
        return quote!({
            #(let _ = <#others as #types::ClField>::TYPE;)*
            #types::TypeInfo { #measured wrapped: ::core::option::Option::Some((#rust_name, #inner)), ..*#inner }
        });
    }
    let c_name = name(input, &input.c_name, quote!(name), ["_", "_", ""]);
    let fields = input.fields.iter().map(|Field { member, rust_name, c_name, ty }| {
        let ty = field_type(ty, types);
        quote!(#types::FieldInfo {
            name: #c_name,
            rust_name: #rust_name,
            offset: ::core::mem::offset_of!(Self, #member),
            ty: #ty,
        })
    });
    quote!(#types::TypeInfo { name: #c_name, #measured fields: &[#(#fields),*], wrapped: ::core::option::Option::None })
}

/// Arrays are taken apart here, since one of padded structs is a valid field but no `ClType`.
fn field_type(ty: &Type, types: &TokenStream) -> TokenStream {
    let Some(array) = as_array(ty) else { return quote!(<#ty as #types::ClField>::TYPE) };
    let (element, len) = (field_type(&array.elem, types), &array.len);
    quote!(#types::FieldType::array(const { &#element }, #len))
}

fn as_array(ty: &Type) -> Option<&TypeArray> {
    match ty {
        Type::Array(array) => Some(array),
        Type::Group(group) => as_array(&group.elem),
        _ => None,
    }
}

/// `base`, then each generic argument that shapes the layout: `Pair<f32>` or `Pair_float`.
fn name(input: &Struct, base: &str, which: TokenStream, marks: [&str; 3]) -> TokenStream {
    let (library, [open, between, close]) = (&input.library, marks);
    let arguments: Vec<_> = (input.generics.params.iter())
        .filter_map(|param| match param {
            GenericParam::Type(syn::TypeParam { ident, .. }) if is_in_a_field(input, ident) => {
                Some(quote!(text(<#ident as #library::types::ClType>::INFO.#which)))
            }
            GenericParam::Const(syn::ConstParam { ident, .. }) => {
                Some(quote!(number(#ident as ::core::primitive::u64)))
            }
            _ => None,
        })
        .collect();
    let Some((first, rest)) = arguments.split_first() else { return quote!(#base) };
    quote!((const {
        &#library::types::Name::of(#base).text(#open).#first #(.text(#between).#rest)* .text(#close)
    }).as_str())
}

/// The struct's generics, with what `ClType` needs of them.
fn bounded_generics(input: &Struct) -> Generics {
    let Struct { ident, library, .. } = input;
    let mut generics = input.generics.clone();
    if generics.params.is_empty() {
        return generics;
    }
    let predicates = &mut generics.make_where_clause().predicates;
    for param in input.generics.type_params().map(|param| &param.ident) {
        if is_in_a_field(input, param) {
            predicates.push(parse_quote!(#param: #library::types::ClType));
        }
    }
    for field in &input.fields {
        let mut ty = &field.ty;
        while let Some(array) = as_array(ty).filter(|_| !input.is_transparent) {
            ty = &array.elem;
        }
        predicates.push(parse_quote!(#ty: #library::types::ClType));
    }
    let arguments = input.generics.split_for_impl().1;
    predicates.push(parse_quote!(
        #ident #arguments: ::core::marker::Copy + ::core::marker::Send + ::core::marker::Sync + 'static
    ));
    generics
}

fn is_in_a_field(input: &Struct, param: &Ident) -> bool {
    fn mentions(tokens: TokenStream, param: &Ident) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Ident(ident) => ident == *param,
            TokenTree::Group(group) => mentions(group.stream(), param),
            _ => false,
        })
    }
    input.fields.iter().any(|field| mentions(field.ty.to_token_stream(), param))
}
