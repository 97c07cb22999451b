//! Branches, loops, closures, and the ways out of them.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::spanned::Spanned;
use syn::{Expr, ExprClosure, ExprMatch, Lifetime, Pat, Result};

use super::body::{Body, Target, TargetKind, refuse};
use super::expressions::wrap;

impl Body<'_> {
    pub fn control(&mut self, expression: &mut Expr) -> Result<TokenStream> {
        Ok(match expression {
            Expr::Block(it) if it.label.is_none() => self.block(&mut it.block)?,
            Expr::Block(it) => {
                let (Target { number, .. }, body) =
                    self.targeted(TargetKind::Block, it.label.as_ref(), |this| {
                        this.block(&mut it.block)
                    })?;
                quote!(__N::Labelled(#number, &#body))
            }
            Expr::If(it) => {
                let (condition, then) =
                    (self.expression(&mut it.cond)?, self.block(&mut it.then_branch)?);
                let otherwise =
                    self.optional_child(it.else_branch.as_mut().map(|branch| &mut *branch.1))?;
                quote!(__N::If(&#condition, &#then, #otherwise))
            }
            Expr::Match(it) => self.arms(it)?,
            Expr::Loop(it) => {
                let (Target { number, .. }, body) =
                    self.targeted(TargetKind::Loop, it.label.as_ref(), |this| {
                        this.block(&mut it.body)
                    })?;
                quote!(__N::Loop(#number, ::core::option::Option::None, &#body))
            }
            Expr::While(it) => {
                let parts = |this: &mut Self| {
                    Ok((this.optional_child(Some(&mut it.cond))?, this.block(&mut it.body)?))
                };
                let (Target { number, .. }, (condition, body)) =
                    self.targeted(TargetKind::Loop, it.label.as_ref(), parts)?;
                quote!(__N::Loop(#number, #condition, &#body))
            }
            Expr::ForLoop(it) => {
                let (span, items) = (it.expr.span(), self.expression(&mut it.expr)?);
                let (site, _) = self.site(span, "into_iter", true);
                wrap(&mut it.expr, |items| quote!(#site.left(#items)));
                let parts = |this: &mut Self| {
                    Ok((this.pattern(&mut it.pat, false)?, this.block(&mut it.body)?))
                };
                let (Target { number, .. }, (pattern, body)) =
                    self.targeted(TargetKind::Loop, it.label.as_ref(), parts)?;
                quote!(__N::For(#number, #pattern, &#items, &#body))
            }
            Expr::Break(it) => {
                let (number, value) = (
                    self.loop_number(it.break_token.span, it.label.as_ref())?,
                    self.optional_child(it.expr.as_deref_mut())?,
                );
                quote!(__N::Break(#number, #value))
            }
            Expr::Continue(it) => {
                let number = self.loop_number(it.continue_token.span, it.label.as_ref())?;
                quote!(__N::Continue(#number))
            }
            Expr::Return(it) => {
                let value = self.optional_child(it.expr.as_deref_mut())?;
                let is_function = |target: &&mut Target| {
                    matches!(target.kind, TargetKind::Kernel | TargetKind::Function)
                };
                let target =
                    self.targets.iter_mut().rfind(is_function).expect("a function is open");
                let number = target.number;
                target.is_used = true;
                match target.kind {
                    TargetKind::Kernel => {
                        quote!(__N::Block(&[__N::Block(&[], #value), __N::Return], ::core::option::Option::None))
                    }
                    _ => quote!(__N::Break(#number, #value)),
                }
            }
            Expr::Let(it) => {
                return refuse(
                    it.let_token,
                    "device code has no `if let` or `while let`; write a comparison or a `match`",
                );
            }
            Expr::Try(it) => {
                return refuse(
                    it.question_token,
                    "device code has no `?`; write `assert!`, which fails the launch, or `return`",
                );
            }
            Expr::Unsafe(it) => {
                return refuse(
                    it.unsafe_token,
                    "device code has no `unsafe`; write that kernel in OpenCL C",
                );
            }
            Expr::Infer(it) => {
                return refuse(it, "device code has no `_` on the left of `=`; write `let`");
            }
            other => return refuse(other, "device code does not have this kind of expression"),
        })
    }

    fn loop_number(&self, span: Span, label: Option<&Lifetime>) -> Result<usize> {
        let is_it = |target: &&Target| {
            label.map_or(target.kind == TargetKind::Loop, |label| {
                target.label.as_ref() == Some(label)
            })
        };
        self.targets
            .iter()
            .rfind(is_it)
            .map(|target| target.number)
            .ok_or_else(|| syn::Error::new(span, "there is no such loop here"))
    }

    fn arms(&mut self, it: &mut ExprMatch) -> Result<TokenStream> {
        let value = self.expression(&mut it.expr)?;
        let arms = it.arms.iter_mut().map(|arm| {
            super::body::no_conditions(&arm.attrs)?;
            self.scoped(|this| {
                let (pattern, guard) = match &mut arm.pat {
                    Pat::Guard(guarded) => (&mut *guarded.pat, Some(&mut *guarded.guard)),
                    plain => (plain, None),
                };
                let (pattern, guard, body) = (
                    this.pattern(pattern, true)?,
                    this.optional_child(guard)?,
                    this.expression(&mut arm.body)?,
                );
                arm.comma = Some(Default::default());
                Ok(quote!((#pattern, #guard, #body)))
            })
        });
        let arms = arms.collect::<Result<Vec<_>>>()?;
        Ok(quote!(__N::Match(&#value, &[#(#arms),*])))
    }

    pub fn closure(&mut self, it: &mut ExprClosure) -> Result<TokenStream> {
        if let Some(word) = it.capture {
            return refuse(word, "a closure in device code borrows what it uses; leave out `move`");
        }
        let mut params = Vec::new();
        let body = self.returning(TargetKind::Function, |this| {
            params = it
                .inputs
                .iter_mut()
                .map(|param| this.pattern(param, false))
                .collect::<Result<_>>()?;
            this.expression(&mut it.body)
        })?;
        wrap(&mut it.body, |body| quote!({ loop {} #body }));
        Ok(quote!(__N::Closure(&[#(#params),*], &#body)))
    }
}
