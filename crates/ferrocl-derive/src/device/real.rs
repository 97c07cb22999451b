//! Plain literals and `as` in code that is generic over `f32` and `f64`, which Rust does not have.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Generics, Ident, Item, Lit, Macro, Pat, TypeParamBound, WherePredicate};

/// The first type parameter that has the bound `Real`.
#[derive(Clone)]
pub(super) struct Real {
    param: Ident,
    library: TokenStream,
}

impl Real {
    pub fn of(generics: &Generics, library: &TokenStream) -> Option<Self> {
        let is_real = |bound: &TypeParamBound| matches!(bound, TypeParamBound::Trait(it) if it.path.segments.last().is_some_and(|last| last.ident == "Real"));
        let param = generics.type_params().find(|param| {
            let mut clauses = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
            param.bounds.iter().any(is_real)
                || clauses.any(|clause| {
                    matches!(clause, WherePredicate::Type(it)
                        if param.ident == it.bounded_ty.to_token_stream().to_string() && it.bounds.iter().any(is_real))
                })
        })?;
        Some(Self { param: param.ident.clone(), library: library.clone() })
    }

    pub fn rewrite_block(real: Option<&Self>, block: &mut Block) {
        real.inspect(|real| Rewriter(real).visit_block_mut(block));
    }

    pub fn rewrite(&self, expression: &mut Expr) {
        Rewriter(self).visit_expr_mut(expression);
    }

    pub fn rewrite_cast(&self, expression: &mut Expr) {
        let Self { param, library } = self;
        if let Expr::Cast(cast) = &*expression
            && *param == cast.ty.to_token_stream().to_string()
        {
            let value = &cast.expr;
            *expression = Expr::Verbatim(
                quote_spanned!(cast.as_token.span=> #library::CastTo::<#param>::cast(#value)),
            );
        }
    }
}

struct Rewriter<'a>(&'a Real);

impl VisitMut for Rewriter<'_> {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        let Real { param, library } = self.0;
        match &*expression {
            Expr::Lit(syn::ExprLit { lit: Lit::Float(literal), .. })
                if literal.suffix().is_empty() =>
            {
                // Each is rounded once, from the digits.
                let single = literal.base10_parse::<f32>().unwrap_or_default().to_bits();
                let single = quote!(::core::primitive::f32::from_bits(#single));
                *expression = Expr::Verbatim(
                    quote_spanned!(literal.span()=> <#param as #library::Real>::either(#single, #literal)),
                );
            }
            Expr::Const(_) => {}
            Expr::Cast(cast) if matches!(super::expressions::bare(&cast.expr), Expr::Lit(_)) => {
                self.0.rewrite_cast(expression)
            }
            _ => {
                visit_mut::visit_expr_mut(self, expression);
                self.0.rewrite_cast(expression);
            }
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        if let Ok(mut arguments) = super::macros::arguments(call) {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            call.tokens = arguments.into_token_stream();
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_pat_mut(&mut self, _: &mut Pat) {}
}
