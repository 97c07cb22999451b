//! `#[kernel]`: the function that launches it, and the type beside it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    FnArg, GenericArgument, Ident, ItemFn, Pat, PatType, PathArguments, Result, ReturnType, Type,
};

use super::Settings;
use super::body::{Body, TargetKind, allowances, definition, refuse};
use super::functions::conditions;
use super::real::Real;

/// One parameter as the host sees it.
struct Param {
    name: Ident,
    ty: TokenStream,
    argument: TokenStream,
}

pub(super) fn expand(mut kernel: ItemFn, settings: &Settings) -> Result<TokenStream> {
    let library = &settings.library;
    if let ReturnType::Type(_, ty) = &kernel.sig.output {
        return refuse(ty, "a kernel returns nothing; write its result to a `&mut` parameter");
    }
    let params = kernel.sig.inputs.iter_mut().enumerate().map(|(position, input)| match input {
        FnArg::Typed(typed) => Param::of(typed, position, library),
        FnArg::Receiver(receiver) => {
            refuse(receiver, "a kernel is a free function; call #[device] methods from it")
        }
    });
    let params = params.collect::<Result<Vec<_>>>()?;
    let real = Real::of(&kernel.sig.generics, library);
    let definition = definition(
        &[],
        &kernel.sig,
        &kernel.block,
        Body::new(library, real.clone()),
        TargetKind::Kernel,
    )?;
    Real::rewrite_block(real.as_ref(), &mut kernel.block);

    let ItemFn { attrs, vis, sig, block, .. } = &kernel;
    let (name, inputs, (generics, _, clause)) =
        (&sig.ident, &sig.inputs, sig.generics.split_for_impl());
    let types = sig.generics.params.iter().filter_map(|param| match param {
        syn::GenericParam::Type(it) => Some(&it.ident),
        syn::GenericParam::Const(it) => Some(&it.ident),
        syn::GenericParam::Lifetime(_) => None,
    });
    let (instance, text) = (quote!(::<#(#types),*>), name.unraw().to_string());
    let (names, arguments): (Vec<_>, Vec<_>) =
        params.iter().map(|param| (&param.name, &param.argument)).unzip();
    let params = params.iter().map(|Param { name, ty, .. }| quote!(#name: #ty)).collect::<Vec<_>>();
    let group = settings.group.as_ref().map_or(
        quote!(::core::option::Option::None),
        |group| quote_spanned!(group.span()=> #library::group_shape(#group)),
    );
    let call = quote!(#library::Call { name: #text, define: Self::__define #instance, group: #group, arguments: &[#(#arguments),*] });
    let (conditions, allowances) = (conditions(attrs), allowances());
    let lints = attrs.iter().filter(|it| {
        ["allow", "expect", "warn", "deny"].iter().any(|level| it.path().is_ident(level))
    });
    let others = attrs.iter().filter(|it| !it.path().is_ident("expect"));
    let how = quote!(__how: impl ::core::convert::Into<#library::Launch<'__how>>);
    let mut with_how = sig.generics.clone();
    with_how.params.insert(0, syn::parse_quote!('__how));
    let with_how = with_how.split_for_impl().0;
    let about = format!("Other ways to launch the kernel [`{text}()`].");
    Ok(quote! {
        #(#others)*
        #[allow(dead_code, clippy::too_many_arguments, clippy::used_underscore_binding)]
        #vis fn #name #generics(#(#params),*) -> #library::Result<()> #clause {
            #name::launch #instance(#library::Launch::new(), #(#names),*)
        }

        #conditions
        #[doc = #about]
        #[allow(non_camel_case_types, dead_code)]
        #[derive(Debug)]
        #vis struct #name {}

        #conditions
        #[allow(dead_code, clippy::too_many_arguments, clippy::used_underscore_binding)]
        impl #name {
            /// Launches it with a size, a queue, a recorder or a whole `Launch`.
            #vis fn launch #with_how(#how, #(#params),*) -> #library::Result<()> #clause {
                #call.launch(__how.into())
            }

            /// The OpenCL C that `launch` runs for these arguments.
            #vis fn source #with_how(#how, #(#params),*) -> #library::Result<::std::string::String> #clause {
                #call.source(__how.into())
            }

            #(#lints)*
            fn __as_written #generics(#inputs) #clause #block

            #allowances
            fn __define #generics() -> #library::Definition #clause #definition
        }
    })
}

/// What is inside the invisible parentheses of `macro_rules!`.
fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(inner) => bare(&inner.elem),
        Type::Paren(inner) => bare(&inner.elem),
        _ => ty,
    }
}

/// The name and the last type argument of a type such as `Atomic<u32>`.
fn wrapper(ty: &Type) -> Option<(String, &Type)> {
    let Type::Path(path) = bare(ty) else { return None };
    let last = path.path.segments.last()?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    let Some(GenericArgument::Type(inner)) = arguments.args.last() else { return None };
    Some((last.ident.to_string(), inner))
}

impl Param {
    /// Takes `#[own]` off the parameter.
    fn of(input: &mut PatType, position: usize, library: &TokenStream) -> Result<Self> {
        let own = input.attrs.extract_if(.., |attribute| attribute.path().is_ident("own")).last();
        let name = match &*input.pat {
            Pat::Ident(it) => it.ident.clone(),
            _ => format_ident!("argument{position}"),
        };
        let (text, span) = (name.unraw().to_string(), input.ty.span());
        let referent = if let Type::Reference(it) = bare(&input.ty) {
            Some((it.mutability, bare(&it.elem)))
        } else {
            None
        };
        if let Some(own) = own.as_ref().filter(|_| !matches!(referent, Some((_, Type::Slice(_))))) {
            return refuse(own, "#[own] goes on a slice, which it makes the work-item's own row");
        }
        let Some((mut mutability, referent)) = referent else {
            let (ty, argument) = match wrapper(&input.ty) {
                Some((kind, element))
                    if let Some(dimensions @ (2 | 3)) =
                        kind.strip_prefix("View").and_then(|it| it.parse::<usize>().ok()) =>
                {
                    (
                        quote!((&#library::BufferSlice<#element>, [usize; #dimensions])),
                        quote!(view(#text, &#library::FromStart(#name.0), #name.1)),
                    )
                }
                Some((kind, channel))
                    if let Some(dimensions @ (2 | 3)) =
                        kind.strip_prefix("Texture").and_then(|it| it.parse::<usize>().ok()) =>
                {
                    (
                        quote!(&#library::Image<impl #library::Pixel>),
                        quote!(texture::<#channel, #dimensions>(#text, &#name)),
                    )
                }
                _ => {
                    let ty = &input.ty;
                    (quote!(#ty), quote_spanned!(span=> value(#text, &#name)))
                }
            };
            return Ok(Self {
                name,
                ty,
                argument: quote_spanned!(span=> #library::Argument::#argument),
            });
        };
        let suffix = if mutability.is_some() { "_mut" } else { "" };
        let (constructor, element, len) = match referent {
            Type::Slice(slice) => match wrapper(&slice.elem) {
                Some((kind, number))
                    if kind == "Atomic" && mutability.is_none() && own.is_none() =>
                {
                    mutability = Some(Default::default());
                    ("atomics".into(), number, None)
                }
                _ if mutability.is_some() || own.is_some() => {
                    (format!("row{suffix}"), &*slice.elem, None)
                }
                _ => ("slice".into(), &*slice.elem, None),
            },
            Type::Array(array) => (format!("chunk{suffix}"), &*array.elem, Some(&array.len)),
            _ => (format!("element{suffix}"), referent, None),
        };
        match wrapper(element) {
            Some((kind, _)) if kind == "Atomic" => {
                return refuse(&input.ty, "a kernel takes atomics as `&[Atomic<T>]`");
            }
            Some((kind, _))
                if ["View2", "View3", "Texture2", "Texture3"].contains(&kind.as_str()) =>
            {
                return refuse(
                    &input.ty,
                    "a kernel takes a view or a texture by value; leave out the `&`",
                );
            }
            _ => {}
        }
        let (constructor, len) = (Ident::new(&constructor, span), len.into_iter());
        let argument = quote_spanned!(span=> #library::Argument::#constructor(#text, &#library::FromStart(#name) #(, #len)*));
        Ok(Self { name, ty: quote!(&#mutability #library::BufferSlice<#element>), argument })
    }
}
