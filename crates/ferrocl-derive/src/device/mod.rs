//! `#[kernel]` and `#[device]`.
//!
//! Each function is written out three times: as the user's own code, for the host and for rustc's
//! errors; as a tree of syntax, which ferrocl-kernel translates at the first launch; and as a copy
//! that never runs, from which inference gives the tree its constants, types and callees.

mod body;
mod calls;
mod control;
mod expressions;
mod functions;
mod kernels;
mod macros;
mod patterns;
mod real;
mod rivals;

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::Parser;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, Item, Path, Result};

/// What is between an attribute's parentheses.
struct Settings {
    /// The module that has all that the generated code names.
    library: TokenStream,
    group: Option<Expr>,
}

impl Settings {
    fn parse(tokens: TokenStream, is_kernel: bool) -> Result<Self> {
        let (mut library, mut group): (Path, _) = (syn::parse_quote!(::ferrocl), None);
        let parser = syn::meta::parser(|setting| {
            if setting.path.is_ident("crate") {
                library = setting.value()?.parse()?;
            } else if setting.path.is_ident("group") && is_kernel {
                group = Some(setting.value()?.parse()?);
            } else {
                let expected =
                    if is_kernel { "`group = size` or `crate = path`" } else { "`crate = path`" };
                return Err(setting.error(format!("expected {expected}")));
            }
            Ok(())
        });
        parser.parse2(tokens)?;
        Ok(Self { library: quote!(#library::__macros), group })
    }
}

/// rustc forgets the invisible parentheses around an `$expression` of `macro_rules!` once they have
/// passed through a procedural macro, so they are made real.
fn parse_item(tokens: TokenStream) -> Result<Item> {
    struct Parenthesise;
    impl VisitMut for Parenthesise {
        fn visit_expr_mut(&mut self, expression: &mut Expr) {
            visit_mut::visit_expr_mut(self, expression);
            if let Expr::Group(group) = expression {
                let inner = &group.expr;
                *expression = syn::parse_quote!((#inner));
            }
        }
    }
    let mut item = syn::parse2(tokens)?;
    Parenthesise.visit_item_mut(&mut item);
    Ok(item)
}

pub(crate) fn kernel(settings: TokenStream, item: TokenStream) -> TokenStream {
    let expanded = Settings::parse(settings, true).and_then(|settings| match parse_item(item)? {
        Item::Fn(function) => kernels::expand(function, &settings),
        other => Err(Error::new_spanned(other, "#[kernel] goes on a function")),
    });
    expanded.unwrap_or_else(Error::into_compile_error)
}

pub(crate) fn device(settings: TokenStream, item: TokenStream) -> TokenStream {
    let expanded = Settings::parse(settings, false).and_then(|settings| match parse_item(item)? {
        Item::Fn(function) => functions::function(function, &settings.library),
        Item::Impl(block) => functions::implementation(block, &settings.library),
        other => Err(Error::new_spanned(other, "#[device] goes on a function or an `impl` block")),
    });
    expanded.unwrap_or_else(Error::into_compile_error)
}
