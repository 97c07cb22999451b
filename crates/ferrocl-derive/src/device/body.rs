//! The definition of one function: its syntax, and the code that finds its links.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Attribute, Block, Error, Expr, FnArg, Ident, Item, Lifetime, Pat, ReceiverKind, Result, Safety,
    Signature, Stmt,
};

use super::real::Real;
use super::rivals::Rivals;

/// Walks a function. Each method gives a piece's syntax, and rewrites the piece for the copy that
/// never runs.
pub(super) struct Body<'a> {
    pub library: &'a TokenStream,
    pub real: Option<Real>,
    /// Its name, if it is a free function that device code can call.
    pub function: Option<Ident>,
    /// How a plain `self` is passed: borrowed, if `Self` is a reference.
    pub plain_self: TokenStream,
    pub rivals: Rivals,
    /// The `let` statements of the variables that the copy mentions.
    setup: Vec<TokenStream>,
    links: Vec<TokenStream>,
    /// The variables in scope, with their numbers.
    scope: Vec<(Ident, usize)>,
    numbers: usize,
    pub targets: Vec<Target>,
}

/// What `break`, `continue` or `return` can lead to.
pub(super) struct Target {
    pub kind: TargetKind,
    pub label: Option<Lifetime>,
    pub number: usize,
    pub is_used: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TargetKind {
    Kernel,
    Function,
    Loop,
    Block,
}

pub(super) fn refuse<T>(tokens: impl ToTokens, message: &str) -> Result<T> {
    Err(Error::new_spanned(tokens, message))
}

pub(super) fn line(span: Span) -> u32 {
    span.unwrap().line() as u32
}

pub(super) fn optional(tokens: Option<impl ToTokens>) -> TokenStream {
    tokens.map_or(
        quote!(::core::option::Option::None),
        |it| quote!(::core::option::Option::Some(#it)),
    )
}

/// `self` cannot name a closure's parameter.
pub(super) fn renamed_self(span: Span) -> Ident {
    Ident::new("__self", Span::call_site().located_at(span))
}

/// A block whose value is the function's `Definition`, where its generic parameters are in scope.
pub(super) fn definition(
    attributes: &[Attribute],
    signature: &Signature,
    block: &Block,
    mut body: Body<'_>,
    kind: TargetKind,
) -> Result<TokenStream> {
    if signature.asyncness.is_some() || !matches!(signature.safety, Safety::Default) {
        return refuse(&signature.ident, "device code is neither `async` nor `unsafe`");
    }
    let (mut receiver, mut params, mut patterns) = (quote!(Value), Vec::new(), Vec::new());
    for input in &signature.inputs {
        let (mut pattern, ty) = match input {
            FnArg::Typed(typed) => ((*typed.pat).clone(), typed.ty.to_token_stream()),
            FnArg::Receiver(it) => {
                let (name, mutability) = (renamed_self(it.self_token.span), it.mutability);
                let (mode, ty) = match it.kind {
                    ReceiverKind::Value => (body.plain_self.clone(), quote!(Self)),
                    ReceiverKind::Reference(_, _, None) => (quote!(Shared), quote!(&Self)),
                    ReceiverKind::Reference(..) => (quote!(Mutable), quote!(&mut Self)),
                    _ => return refuse(it, "a device method takes `self`, `&self` or `&mut self`"),
                };
                receiver = mode;
                (syn::parse::Parser::parse2(Pat::parse_single, quote!(#mutability #name))?, ty)
            }
        };
        patterns.push(body.pattern(&mut pattern, false)?);
        params.push(quote!(#pattern: #ty));
    }
    let mut block = block.clone();
    let items: Vec<_> = block
        .stmts
        .extract_if(.., |it| matches!(it, Stmt::Item(Item::Const(_) | Item::Use(_))))
        .collect();
    let syntax = body.returning(kind, |body| body.block(&mut block))?;

    let Body { library, setup, links, rivals, .. } = body;
    let rivals = rivals.statements(library);
    let (name, line, output) =
        (signature.ident.unraw().to_string(), line(signature.ident.span()), &signature.output);
    let tracks_caller =
        attributes.iter().any(|attribute| attribute.path().is_ident("track_caller"));
    let output =
        if matches!(output, syn::ReturnType::Default) { quote!(-> ()) } else { quote!(#output) };
    Ok(quote!({
        use #library::{AnyConstant as _, Message as __M, Node as __N, Pattern as __P};
        #(#items)*
        static __ROUTINE: #library::Routine = #library::Routine {
            name: #name,
            file: ::core::file!(),
            line: #line,
            tracks_caller: #tracks_caller,
            receiver: #library::Receiver::#receiver,
            params: &[#(#patterns),*],
            body: #syntax,
        };
        #(#setup)*
        // What follows the loop is type-checked, but neither borrow-checked nor compiled.
        let _ = |#(#params),*| #output {
            loop {}
            #block
        };
        let _ = || {
            loop {}
            #rivals
        };
        #library::Definition { routine: &__ROUTINE, links: ::std::vec![#(#links),*] }
    }))
}

/// Quiets what the user's own copy is there to be told.
pub(super) fn allowances() -> TokenStream {
    quote!(#[allow(warnings, unused, unreachable_code, deprecated, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)])
}

impl<'a> Body<'a> {
    pub fn new(library: &'a TokenStream, real: Option<Real>) -> Self {
        let (function, rivals, setup, links, scope, targets) = Default::default();
        let plain_self = quote!(Value);
        Self {
            library,
            real,
            function,
            plain_self,
            rivals,
            setup,
            links,
            scope,
            numbers: 0,
            targets,
        }
    }

    fn number(&mut self) -> usize {
        self.numbers += 1;
        self.numbers
    }

    /// A variable outside the copy, whose type the copy decides.
    pub fn variable(&mut self, span: Span, value: impl ToTokens) -> Ident {
        let name = format_ident!("__v{}", self.number(), span = span);
        self.setup.push(quote!(let #name = #value;));
        name
    }

    pub fn link(&mut self, link: TokenStream) -> usize {
        self.links.push(link);
        self.links.len() - 1
    }

    /// Has the host evaluate an expression, and gives the variable that holds it, and its link.
    pub fn constant(&mut self, value: impl ToTokens) -> (Ident, usize) {
        let (span, library) = (value.span(), self.library);
        let variable = self.variable(span, value);
        let link = self.link(quote_spanned!(span=> #library::Constant(#variable).link()));
        (variable, link)
    }

    pub fn bind(&mut self, name: &Ident) -> usize {
        let slot = self.number();
        self.scope.push((name.unraw(), slot));
        slot
    }

    /// `macro_rules!` can make two variables of one name, so the one from the same expansion wins.
    /// Stable Rust shows a span's expansion only in its `Debug` text.
    pub fn local(&self, name: &Ident) -> Option<usize> {
        let text = |span: Span| format!("{span:?}");
        let is_related = |known: &&(Ident, usize)| {
            text(name.span().resolved_at(known.0.span())) == text(name.span())
        };
        let mut named = self.scope.iter().rev().filter(|known| known.0 == name.unraw());
        named.clone().find(is_related).or_else(|| named.next()).map(|known| known.1)
    }

    pub fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        let result = inner(self);
        self.scope.truncate(outer);
        result
    }

    /// Runs `inner` with a target open, and gives the target back.
    pub fn targeted<T>(
        &mut self,
        kind: TargetKind,
        label: Option<&syn::Label>,
        inner: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Target, T)> {
        let number = self.number();
        self.targets.push(Target {
            kind,
            label: label.map(|label| label.name.clone()),
            number,
            is_used: false,
        });
        let result = self.scoped(inner)?;
        Ok((self.targets.pop().expect("it was pushed"), result))
    }

    /// The body of a function or closure, which is a labelled block if `return` leaves it.
    pub fn returning(
        &mut self,
        kind: TargetKind,
        inner: impl FnOnce(&mut Self) -> Result<TokenStream>,
    ) -> Result<TokenStream> {
        let (Target { number, is_used, .. }, body) = self.targeted(kind, None, inner)?;
        Ok(if is_used && kind == TargetKind::Function {
            quote!(__N::Labelled(#number, &#body))
        } else {
            body
        })
    }

    pub fn block(&mut self, block: &mut Block) -> Result<TokenStream> {
        let has_value = match block.stmts.last() {
            Some(Stmt::Macro(last)) => last.semi_token.is_none(),
            last => matches!(last, Some(Stmt::Expr(_, None))),
        };
        let mut statements = self.scoped(|this| {
            block.stmts.iter_mut().map(|it| this.statement(it)).collect::<Result<Vec<_>>>()
        })?;
        let tail = optional(statements.pop_if(|_| has_value).map(|tail| quote!(&#tail)));
        Ok(quote!(__N::Block(&[#(#statements),*], #tail)))
    }

    fn statement(&mut self, statement: &mut Stmt) -> Result<TokenStream> {
        let span = statement.span();
        let syntax = match statement {
            Stmt::Local(local) => {
                no_conditions(&local.attrs)?;
                let value = match &mut local.init {
                    Some(syn::LocalInit { diverge: Some((word, _)), .. }) => {
                        return refuse(
                            word,
                            "device code has no `let ... else`; write `if` or `match`",
                        );
                    }
                    init => self.optional_child(init.as_mut().map(|init| &mut *init.expr))?,
                };
                let pattern = self.pattern(&mut local.pat, false)?;
                quote!(__N::Let(#pattern, #value))
            }
            Stmt::Expr(expression, _) => self.expression(expression)?,
            Stmt::Macro(call) => {
                let mut expression = Expr::Macro(syn::ExprMacro {
                    attrs: call.attrs.clone(),
                    mac: call.mac.clone(),
                });
                let syntax = self.expression(&mut expression)?;
                *statement = Stmt::Expr(expression, call.semi_token);
                syntax
            }
            Stmt::Item(item) => {
                return refuse(
                    item,
                    "only `const` and `use` can stand in a device function, and only in its outermost block; move this out",
                );
            }
        };
        Ok(at(span, syntax))
    }
}

pub(super) fn at(span: Span, syntax: TokenStream) -> TokenStream {
    let line = line(span);
    quote!(__N::At(#line, &#syntax))
}

/// The syntax would hold what `#[cfg]` takes out of the user's code.
pub(super) fn no_conditions(attributes: &[Attribute]) -> Result<()> {
    match attributes.iter().find(|it| it.path().is_ident("cfg") || it.path().is_ident("cfg_attr")) {
        Some(attribute) => {
            refuse(attribute, "device code has no #[cfg] inside a function; write `if cfg!(..)`")
        }
        None => Ok(()),
    }
}
