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

/// A function's calls of methods with standard names, by name and number of arguments.
#[derive(Default)]
pub(super) struct Rivals(BTreeMap<(Ident, usize), Vec<TokenStream>>);

/// The module `rivalled`'s name for the types that get a rival of this method. A standard trait's
/// method would tie with one too, so the types that have it from such a trait are left out.
fn rivalled(name: &Ident) -> Option<TokenStream> {
    match name.unraw().to_string().as_str() {
        // A user's method of these names ties with the standard one, or the launch refuses it.
        "from" | "into" | "index" | "neg" | "not" => None,
        "from_f64" | "to_f32" | "to_f64" => Some(quote!(WithoutReal)),
        "clamp" | "max" | "min" => Some(quote!(WithoutOrd)),
        "into_iter" => Some(quote!(WithoutIntoIterator)),
        name => is_among(KNOWN, name).then(|| quote!(All)),
    }
}

fn declaration(
    library: &TokenStream,
    name: &Ident,
    params: TokenStream,
    is_sized: bool,
) -> TokenStream {
    let Some(types) = rivalled(name) else { return quote!() };
    let (of_trait, of_type) = match is_sized {
        true => (quote!(: ::core::marker::Sized), quote!()),
        false => (quote!(), quote!(+ ?::core::marker::Sized)),
    };
    quote! {
        trait DeviceCodeHasOnlyTheStandardMethodOfThisName #of_trait { fn #name(#params) {} }
        impl<__T: #library::Rival<#library::rivalled::#types> #of_type> DeviceCodeHasOnlyTheStandardMethodOfThisName for __T {}
    }
}

/// The path of an associated function, with its rival in scope.
pub(super) fn beside_rival(library: &TokenStream, name: &Ident, path: &syn::Expr) -> TokenStream {
    let rival = (name != "clone").then(|| declaration(library, name, quote!(), true));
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
        if rivalled(name).is_none() {
            return;
        }
        // An array's `map` cannot infer its closure's type from nothing.
        let anything = if name == "map" { quote!(|_| loop {}) } else { quote!(loop {}) };
        let all = std::iter::repeat_n(anything, arguments);
        let mut call = quote_spanned!(name.span()=> #receiver.#name(#(#all),*););
        if name == "contains" {
            // It would also pass over an element's own `==`.
            call.extend(quote_spanned!(name.span()=> #library::searched(&#receiver);));
        }
        self.0.entry((name.clone(), arguments)).or_default().push(call);
    }

    /// Each call beside a rival for each way to take `self`, since only those of one way can tie.
    pub fn statements(&self, library: &TokenStream) -> TokenStream {
        let mut all = TokenStream::new();
        for ((name, arguments), calls) in &self.0 {
            let mut ways = vec![(quote!(self), true), (quote!(&mut self), false)];
            // `Clone` takes `&self`, and so is that way's rival itself.
            ways.extend((name != "clone").then(|| (quote!(&self), false)));
            let param = if name == "map" { quote!(_: fn(())) } else { quote!(_: ()) };
            for (receiver, is_sized) in ways {
                let params = std::iter::repeat_n(&param, *arguments);
                let rival = declaration(library, name, quote!(#receiver #(, #params)*), is_sized);
                all.extend(quote!({ #rival #(#calls)* }));
            }
        }
        all
    }
}
