//! `#[device]` on a function and on an `impl` block.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, FnArg, ImplItem, ImplItemFn, ItemFn, ItemImpl, PathArguments, Result, Signature,
    Type, parse_quote,
};

use super::body::{Body, TargetKind, allowances, definition, refuse};
use super::calls::{associated_name, hash};
use super::real::Real;

/// The traits whose methods take a right operand.
const OPERATORS: &str = "Add Sub Mul Div Rem BitAnd BitOr BitXor Shl Shr PartialEq";

pub(super) fn function(mut function: ItemFn, library: &TokenStream) -> Result<TokenStream> {
    if super::calls::is_capitalised(&function.sig.ident) {
        return refuse(
            &function.sig.ident,
            "a device function's name starts in lower case, as one with a capital is taken for a struct",
        );
    }
    if let Some(receiver) = function.sig.receiver() {
        return refuse(receiver, "put #[device] on the whole `impl` block");
    }
    let (signature, real) =
        (with_named_generics(&function.sig), Real::of(&function.sig.generics, library));
    let mut body = Body::new(library, real.clone());
    body.function = Some(signature.ident.clone());
    let definition =
        definition(&function.attrs, &signature, &function.block, body, TargetKind::Function)?;
    Real::rewrite_block(real.as_ref(), &mut function.block);
    let (name, visibility, conditions) =
        (&signature.ident, &function.vis, conditions(&function.attrs));
    let callee = callee(&format_ident!("__device"), &signature, definition, library);
    Ok(quote! {
        #function

        #conditions
        #[doc(hidden)]
        #[allow(non_camel_case_types, dead_code)]
        #visibility struct #name {}

        #conditions
        impl #name {
            #callee
        }
    })
}

pub(super) fn implementation(mut block: ItemImpl, library: &TokenStream) -> Result<TokenStream> {
    let (original, mut extras) = (block.clone(), TokenStream::new());
    for item in &mut block.items {
        let ImplItem::Fn(method) = item else { continue };
        let real = Real::of(&method.sig.generics, library)
            .or_else(|| Real::of(&original.generics, library));
        let mut resolved = method.clone();
        AssociatedTypes(&original).visit_impl_item_fn_mut(&mut resolved);
        extras.extend(links_of(&original, &resolved, Body::new(library, real.clone()))?);
        Real::rewrite_block(real.as_ref(), &mut method.block);
    }
    Ok(quote!(#block #extras))
}

/// What lets device code find one function of an `impl` block.
fn links_of(block: &ItemImpl, method: &ImplItemFn, mut body: Body<'_>) -> Result<TokenStream> {
    match method.sig.ident.to_string().as_str() {
        "into_iter" => {
            return refuse(
                &method.sig.ident,
                "device code loops over ranges, slices and arrays; give one from a method of another name",
            );
        }
        "index_mut" => {
            return refuse(
                &method.sig.ident,
                "device code has no `IndexMut`; write a method that takes `&mut self`",
            );
        }
        _ => {}
    }
    if let Type::Reference(owner) = &*block.self_ty {
        body.plain_self = if owner.mutability.is_some() { quote!(Mutable) } else { quote!(Shared) };
    }
    let (library, signature, owner) =
        (body.library, with_named_generics(&method.sig), &block.self_ty);
    let definition =
        definition(&method.attrs, &signature, &method.block, body, TargetKind::Function)?;
    let (conditions, clause) = (conditions(&method.attrs), &block.generics.where_clause);
    let generics = block.generics.split_for_impl().0;
    let trait_name = block
        .trait_
        .as_ref()
        .and_then(|it| it.0.segments.last())
        .map(|last| last.ident.to_string());
    if signature.receiver().is_none() {
        if let Some((path, _)) = &block.trait_ {
            return refuse(
                path,
                "in device code, a trait's functions take `self`; move this one to the type's own `impl` block",
            );
        }
        let callee = callee(&associated_name(&signature.ident), &signature, definition, library);
        return Ok(quote!(#conditions impl #generics #owner #clause { #callee }));
    }
    if let Some(param) = signature
        .generics
        .params
        .iter()
        .find(|param| !matches!(param, syn::GenericParam::Lifetime(_)))
    {
        let tokens = if method.sig.generics.params.is_empty() {
            method.sig.ident.to_token_stream()
        } else {
            param.to_token_stream()
        };
        return refuse(
            tokens,
            "a device method has no generic parameters of its own; put them on the `impl` block, or write a function",
        );
    }
    let is_operator = trait_name
        .as_ref()
        .is_some_and(|name| OPERATORS.split(' ').any(|it| it == name.trim_end_matches("Assign")));
    let right = match signature.inputs.iter().nth(1) {
        Some(FnArg::Typed(right)) if is_operator => match &*right.ty {
            Type::Reference(borrowed) if signature.ident == "eq" => (*borrowed.elem).clone(),
            ty => ty.clone(),
        },
        _ => parse_quote!(()),
    };
    let right = SelfType(owner).replaced(right);
    let mut generics = block.generics.clone();
    generics.params.push(parse_quote!(const __IS_KNOWN: bool));
    let (generics, lifetimes) = (generics.split_for_impl().0, signature.generics.lifetimes());
    let (hash, allowances) = (hash(&signature.ident.unraw().to_string()), allowances());
    let lifetimes = lifetimes.collect::<Vec<_>>();
    if let Some(lifetime) = lifetimes.first() {
        return refuse(
            lifetime,
            "a device method names no lifetimes of its own; leave them out, or put them on the `impl` block",
        );
    }
    // A call takes an inherent method of that name first, so rustc is made to refuse one.
    let unshadowed = block.trait_.as_ref().filter(|_| !is_operator).map(|(path, _)| {
        let (name, mut import) = (&signature.ident, path.clone());
        import.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
        quote_spanned!(name.span()=> {
            use #import as _;
            #library::same(<Self as #path>::#name, Self::#name);
        })
    });
    Ok(quote! {
        #conditions
        #allowances
        const _: () = {
            pub struct __Marker;

            impl #generics #library::Method<#hash, __IS_KNOWN, #right, __Marker> for #owner #clause {
                type StandIn = #library::NoMethods;

                fn link() -> #library::Link {
                    #unshadowed
                    #library::Link::Function(|| #definition)
                }
            }
        };
    })
}

/// A function with the same generic parameters, which gives the signature and the definition.
fn callee(
    name: &syn::Ident,
    signature: &Signature,
    definition: TokenStream,
    library: &TokenStream,
) -> TokenStream {
    let (generics, _, clause) = signature.generics.split_for_impl();
    let types = signature
        .inputs
        .iter()
        .filter_map(|input| if let FnArg::Typed(it) = input { Some(&it.ty) } else { None });
    let (output, allowances) = (&signature.output, allowances());
    quote! {
        #[doc(hidden)]
        #allowances
        pub fn #name #generics() -> #library::Callee<fn(#(#types),*) #output> #clause {
            #library::Callee::new(|| #library::Link::Function(|| #definition))
        }
    }
}

pub(super) fn conditions(attributes: &[Attribute]) -> TokenStream {
    attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("cfg"))
        .map(ToTokens::to_token_stream)
        .collect()
}

/// The signature with a type parameter for each `impl Trait` among its inputs.
fn with_named_generics(signature: &Signature) -> Signature {
    struct Namer(Vec<syn::GenericParam>);
    impl VisitMut for Namer {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            visit_mut::visit_type_mut(self, ty);
            if let Type::ImplTrait(it) = ty {
                let (name, bounds) = (format_ident!("__Impl{}", self.0.len()), &it.bounds);
                self.0.push(parse_quote!(#name: #bounds));
                *ty = parse_quote!(#name);
            }
        }
    }
    let (mut signature, mut namer) = (signature.clone(), Namer(Vec::new()));
    signature.inputs.iter_mut().for_each(|input| namer.visit_fn_arg_mut(input));
    signature.generics.params.extend(namer.0);
    signature
}

/// Writes out `Self::Output` and the like, which mean nothing outside their trait's `impl` block.
struct AssociatedTypes<'a>(&'a ItemImpl);

impl VisitMut for AssociatedTypes<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let written = ty.to_token_stream().to_string();
        let defined = self.0.items.iter().find_map(|item| match item {
            ImplItem::Type(it) if written == format!("Self :: {}", it.ident) => Some(it.ty.clone()),
            _ => None,
        });
        match defined {
            Some(defined) => *ty = defined,
            None => visit_mut::visit_type_mut(self, ty),
        }
    }
}

/// Writes out `Self`.
struct SelfType<'a>(&'a Type);

impl SelfType<'_> {
    fn replaced(mut self, mut ty: Type) -> Type {
        self.visit_type_mut(&mut ty);
        ty
    }
}

impl VisitMut for SelfType<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::Path(it) if it.path.is_ident("Self") => *ty = self.0.clone(),
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }
}
