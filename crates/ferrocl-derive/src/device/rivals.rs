//! Refusing a user's trait method that has a standard name, on a built-in type.
//!
//! Device code knows such a type's methods by name, so it would run the standard one. To find out
//! which one rustc takes, the copy declares a *rival* trait with a method of that name. An inherent
//! method still wins over it, but another trait's is then ambiguous, which is an error at the call.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Ident;
use syn::ext::IdentExt;

use super::calls::{KNOWN, is_among};

/// These come from the standard library's traits, which a rival would tie with. An array's `map`
/// cannot be named without its closure.
const OF_STANDARD_TRAITS: &str = "clamp clone from index into into_iter map max min neg not";
/// These come from `Real` on floats, and from no trait on other types.
const OF_REAL: &str = "from_f64 to_f32 to_f64";

/// A function's calls of methods with standard names, by name and number of arguments.
#[derive(Default)]
pub(super) struct Rivals(BTreeMap<(Ident, usize), Vec<TokenStream>>);

fn has_rival(name: &Ident) -> bool {
    let name = name.unraw().to_string();
    is_among(KNOWN, &name) && !is_among(OF_STANDARD_TRAITS, &name)
}

fn declaration(
    library: &TokenStream,
    name: &Ident,
    params: TokenStream,
    is_sized: bool,
) -> TokenStream {
    let is_of_real = is_among(OF_REAL, &name.unraw().to_string());
    let (of_trait, of_type) = match is_sized {
        true => (quote!(: ::core::marker::Sized), quote!()),
        false => (quote!(), quote!(+ ?::core::marker::Sized)),
    };
    quote! {
        trait DeviceCodeHasOnlyTheStandardMethodOfThisName #of_trait { fn #name(#params) {} }
        impl<__T: #library::Rival<#is_of_real> #of_type> DeviceCodeHasOnlyTheStandardMethodOfThisName for __T {}
    }
}

/// The path of an associated function, with its rival in scope.
pub(super) fn beside_rival(library: &TokenStream, name: &Ident, path: &syn::Expr) -> TokenStream {
    let rival = has_rival(name).then(|| declaration(library, name, quote!(), true));
    quote!({ #rival #path })
}

impl Rivals {
    /// `receiver` gives the place to try the call on.
    pub fn add(
        &mut self,
        library: &TokenStream,
        receiver: TokenStream,
        name: &Ident,
        arguments: usize,
    ) {
        if has_rival(name) {
            let anything = std::iter::repeat_n(quote!(loop {}), arguments);
            let mut call = quote_spanned!(name.span()=> #receiver.#name(#(#anything),*););
            if name == "contains" {
                // It would also pass over an element's own `==`.
                call.extend(quote_spanned!(name.span()=> #library::searched(&#receiver);));
            }
            self.0.entry((name.clone(), arguments)).or_default().push(call);
        }
    }

    /// Each call beside a rival for each way to take `self`, since only those of one way can tie.
    pub fn statements(&self, library: &TokenStream) -> TokenStream {
        let mut all = TokenStream::new();
        for ((name, arguments), calls) in &self.0 {
            for (receiver, is_sized) in
                [(quote!(self), true), (quote!(&self), false), (quote!(&mut self), false)]
            {
                let params = std::iter::repeat_n(quote!(_: ()), *arguments);
                let rival = declaration(library, name, quote!(#receiver #(, #params)*), is_sized);
                all.extend(quote!({ #rival #(#calls)* }));
            }
        }
        all
    }
}
