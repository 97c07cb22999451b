//! The standard library's macros that assert, panic and print.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Ident, Lit, Macro, Result, Token, parse_quote_spanned};

use super::body::{Body, at, refuse};
use super::expressions::bare;

pub(super) fn arguments(call: &Macro) -> Result<Punctuated<Expr, Token![,]>> {
    call.parse_body_with(Punctuated::parse_terminated)
}

/// A message in the making.
#[derive(Default)]
struct Message {
    pieces: Vec<(String, Expr)>,
    end: String,
}

impl Message {
    fn push(&mut self, argument: Expr) {
        self.pieces.push((std::mem::take(&mut self.end), argument));
    }

    /// Adds a format string and its arguments. Numbers are shown plainly, whatever follows a `:`.
    fn format(&mut self, arguments: &[Expr]) -> Result<()> {
        let Some((format, arguments)) = arguments.split_first() else { return Ok(()) };
        let Expr::Lit(syn::ExprLit { lit: Lit::Str(format), .. }) = bare(format) else {
            return refuse(format, "a message in device code starts with a string literal");
        };
        let (text, mut next) = (format.value(), 0..);
        let mut characters = text.chars().peekable();
        while let Some(character) = characters.next() {
            if character != '{' && character != '}' || characters.next_if_eq(&character).is_some() {
                self.end.push(character);
                continue;
            }
            let inside: String = characters.by_ref().take_while(|&c| c != '}').collect();
            let name = inside.split(':').next().unwrap_or_default().trim();
            let position = if name.is_empty() { next.next() } else { name.parse().ok() };
            let is_named = |it: &&Expr| matches!(it, Expr::Assign(named) if named.left.to_token_stream().to_string() == name);
            self.push(
                match position.map_or_else(|| arguments.iter().find(is_named), |k| arguments.get(k))
                {
                    Some(Expr::Assign(named)) => (*named.right).clone(),
                    Some(argument) => argument.clone(),
                    None if syn::parse_str::<Ident>(name).is_ok() => {
                        let name = Ident::new(name, format.span());
                        parse_quote_spanned!(format.span()=> #name)
                    }
                    None => {
                        return refuse(
                            format,
                            "this format string names an argument that is not there",
                        );
                    }
                },
            );
        }
        Ok(())
    }
}

impl Body<'_> {
    pub fn macro_call(&mut self, expression: &mut Expr) -> Result<TokenStream> {
        let Expr::Macro(syn::ExprMacro { mac: call, .. }) = &*expression else { unreachable!() };
        let (span, name) = (
            call.path.span(),
            call.path.segments.last().map(|it| it.ident.to_string()).unwrap_or_default(),
        );
        let known = "assert assert_eq assert_ne panic unreachable todo unimplemented print println";
        if !known.split(' ').any(|known| name.trim_start_matches("debug_") == known) {
            let advice = "device code has only the macros that assert, panic and print; write the code out, or call a #[device] function";
            return refuse(&call.path, advice);
        }
        if let Some(name) = name.strip_prefix("debug_") {
            let (name, arguments) = (Ident::new(name, span), &call.tokens);
            *expression =
                parse_quote_spanned!(span=> if cfg!(debug_assertions) { #name!(#arguments); });
            return self.expression(expression);
        }
        let (arguments, mut message) = (Vec::from_iter(arguments(call)?), Message::default());
        let (condition, rest) = match (name.as_str(), &arguments[..]) {
            ("assert", [condition, rest @ ..]) => {
                if rest.is_empty() {
                    message.end = format!("assertion failed: {}", call.tokens);
                }
                (Some(condition.clone()), rest)
            }
            ("assert_eq" | "assert_ne", [left, right, rest @ ..]) => {
                *expression = comparison(span, name == "assert_eq", left, right, rest)?;
                return self.expression(expression);
            }
            ("print" | "println", all) | ("panic", all @ [_, ..]) => (None, all),
            (_, all) => {
                let what = if name == "panic" {
                    "explicit panic"
                } else if name == "unreachable" {
                    "entered unreachable code"
                } else {
                    "not implemented"
                };
                message.end = format!("{what}{}", if all.is_empty() { "" } else { ": " });
                (None, all)
            }
        };
        message.format(rest)?;
        if name == "println" {
            message.end.push('\n');
        }
        let (mut condition, Message { pieces, end }) = (condition, message);
        let (words, mut shown): (Vec<_>, Vec<_>) = pieces.into_iter().unzip();
        let (holds, values) =
            (self.optional_child(condition.as_mut())?, self.all(shown.iter_mut())?);
        let (message, is_print) =
            (quote!(__M(&[#((#words, #values)),*], #end)), name.starts_with("print"));
        let ending = (condition.is_none() && !is_print).then(|| quote!(loop {}));
        let condition = condition.into_iter();
        *expression = Expr::Verbatim(
            quote_spanned!(span=> { #(let _: bool = #condition;)* #(let _ = &(#shown);)* #ending }),
        );
        Ok(at(
            span,
            if is_print {
                quote!(__N::Print(#message))
            } else {
                quote!(__N::Assert(#holds, #message))
            },
        ))
    }
}

/// `assert_eq!` or `assert_ne!` as an `assert!`, with each operand evaluated once.
fn comparison(
    span: Span,
    is_equal: bool,
    left: &Expr,
    right: &Expr,
    rest: &[Expr],
) -> Result<Expr> {
    let op = if is_equal { quote!(==) } else { quote!(!=) };
    let mut format = format!("assertion `left {op} right` failed for {{__left}} and {{__right}}");
    if let Some(Expr::Lit(syn::ExprLit { lit: Lit::Str(own), .. })) = rest.first().map(bare) {
        format = format!("{format}: {}", own.value());
    }
    let (format, arguments) = (syn::LitStr::new(&format, span), rest.iter().skip(1));
    syn::parse2(quote_spanned!(span=> {
        let (__left, __right) = (#left, #right);
        assert!(__left #op __right, #format #(, #arguments)*);
    }))
}
