//! Each kind of expression.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprCast, Lit, Member, RangeLimits, Result, Type, UnOp};

use super::body::{Body, at, optional, refuse, renamed_self};

pub(super) fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(position) => position.index.to_string(),
    }
}

/// What is inside parentheses, and the invisible ones of `macro_rules!`.
pub(super) fn bare(expression: &Expr) -> &Expr {
    match expression {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        _ => expression,
    }
}

/// A literal, perhaps negated. It is one constant, as its type depends on what surrounds it.
fn is_literal(expression: &Expr) -> bool {
    match bare(expression) {
        Expr::Unary(unary) => {
            matches!(unary.op, UnOp::Neg(_)) && matches!(bare(&unary.expr), Expr::Lit(_))
        }
        other => matches!(other, Expr::Lit(_)),
    }
}

/// The name of the operator's method, and whether it assigns.
fn operator(op: BinOp) -> (&'static str, bool) {
    let symbol = op.to_token_stream().to_string();
    let operators = [
        ("+", "add"),
        ("-", "sub"),
        ("*", "mul"),
        ("/", "div"),
        ("%", "rem"),
        ("&", "bitand"),
        ("|", "bitor"),
        ("^", "bitxor"),
        ("<<", "shl"),
        (">>", "shr"),
        ("==", "eq"),
        ("!=", "ne"),
        ("<", "lt"),
        ("<=", "le"),
        (">", "gt"),
        (">=", "ge"),
    ];
    let find = |symbol: &str| operators.iter().find(|known| known.0 == symbol).map(|known| known.1);
    find(&symbol).map_or_else(
        || (find(symbol.trim_end_matches('=')).unwrap_or_default(), true),
        |name| (name, false),
    )
}

impl Body<'_> {
    pub fn expression(&mut self, expression: &mut Expr) -> Result<TokenStream> {
        if let Some(attribute) =
            expression.to_token_stream().into_iter().next().filter(|first| first.to_string() == "#")
        {
            return refuse(
                attribute,
                "device code has no attributes on expressions; for #[cfg], write `if cfg!(..)`",
            );
        }
        if self.is_constant(expression)? {
            self.real.as_ref().inspect(|real| real.rewrite(expression));
            let (variable, link) = self.constant(&*expression);
            *expression = Expr::Verbatim(quote!(#variable));
            return Ok(quote!(__N::Constant(#link)));
        }
        Ok(match expression {
            Expr::Paren(it) => self.expression(&mut it.expr)?,
            Expr::Group(it) => self.expression(&mut it.expr)?,
            Expr::Path(it) => {
                let name = &mut it.path.segments[0].ident;
                if name == "self" {
                    *name = renamed_self(name.span());
                }
                let Some(slot) = self.local(name) else {
                    return refuse(name, "`self` needs a method");
                };
                quote!(__N::Local(#slot))
            }
            Expr::Binary(it) => self.binary(it)?,
            Expr::Unary(it) => {
                let operand = self.expression(&mut it.expr)?;
                let name = match it.op {
                    UnOp::Deref(_) => return Ok(quote!(__N::Deref(&#operand))),
                    UnOp::Neg(_) => "neg",
                    _ => "not",
                };
                let (site, link) = self.site(it.op.span(), name, true);
                wrap(&mut it.expr, |operand| quote!(#site.left(#operand)));
                quote!(__N::Unary(#name, #link, &#operand))
            }
            Expr::Assign(it) => {
                let (target, value) =
                    (self.expression(&mut it.left)?, self.expression(&mut it.right)?);
                quote!(__N::Assign(&#target, &#value))
            }
            Expr::Cast(it) => {
                let syntax = self.cast(it)?;
                self.real.as_ref().inspect(|real| real.rewrite_cast(expression));
                syntax
            }
            Expr::Reference(it) => {
                let (is_mutable, target) =
                    (it.mutability.is_some(), self.expression(&mut it.expr)?);
                quote!(__N::Borrow(#is_mutable, &#target))
            }
            Expr::Field(it) => {
                let (whole, name) = (self.expression(&mut it.base)?, member_name(&it.member));
                quote!(__N::Field(&#whole, #name))
            }
            Expr::Index(it) => {
                let (span, whole, index) = (
                    it.bracket_token.span.open(),
                    self.expression(&mut it.expr)?,
                    self.expression(&mut it.index)?,
                );
                let (site, link) = self.site(span, "index", true);
                wrap(&mut it.expr, |whole| through(&site, whole));
                at(span, quote!(__N::Index(#link, &#whole, &#index)))
            }
            Expr::Tuple(it) => self.numbered(it.elems.iter_mut())?,
            Expr::Struct(it) => {
                let fields = it.fields.iter_mut().map(|field| {
                    let (name, value) =
                        (member_name(&field.member), self.expression(&mut field.expr)?);
                    field.colon_token = Some(Default::default());
                    super::body::no_conditions(&field.attrs).map(|()| quote!((#name, #value)))
                });
                let (fields, rest) = (
                    fields.collect::<Result<Vec<_>>>()?,
                    self.optional_child(it.rest.as_deref_mut())?,
                );
                self.about_type(expression.span(), "constructed", expression);
                quote!(__N::Record(&[#(#fields),*], #rest))
            }
            Expr::Array(it) => {
                let elements = self.all(it.elems.iter_mut())?;
                quote!(__N::Array(&[#(#elements),*]))
            }
            Expr::Repeat(it) => {
                let (element, len) = (self.expression(&mut it.expr)?, &it.len);
                let (_, link) = self.constant(
                    quote_spanned!(len.span()=> ::core::convert::identity::<usize>(#len)),
                );
                quote!(__N::Repeat(&#element, #link))
            }
            Expr::Range(it) => {
                let (start, end) = (
                    self.optional_child(it.start.as_deref_mut())?,
                    self.optional_child(it.end.as_deref_mut())?,
                );
                let is_inclusive = matches!(it.limits, RangeLimits::Closed(_));
                quote!(__N::Range(#start, #end, #is_inclusive))
            }
            Expr::Call(_) => self.call(expression)?,
            Expr::MethodCall(_) => self.method(expression)?,
            Expr::Closure(it) => self.closure(it)?,
            Expr::Macro(_) => self.macro_call(expression)?,
            _ => self.control(expression)?,
        })
    }

    /// Whether the host evaluates it.
    fn is_constant(&self, expression: &Expr) -> Result<bool> {
        Ok(match expression {
            Expr::Lit(it) if matches!(it.lit, Lit::Str(_) | Lit::CStr(_) | Lit::Char(_)) => {
                return refuse(it, "device code has no text; write bytes, as in b'a' or b\"abc\"");
            }
            Expr::Path(it) if it.path.is_ident("None") => {
                return refuse(it, super::calls::NO_OPTION);
            }
            Expr::Path(it) => !it.path.get_ident().is_some_and(|name| {
                it.qself.is_none() && (name == "self" || self.local(name).is_some())
            }),
            Expr::Cast(it) => is_literal(&it.expr),
            Expr::Call(it) => super::calls::is_constant(it),
            Expr::Macro(it) => it.mac.path.is_ident("cfg"),
            Expr::Const(_) | Expr::Lit(_) => true,
            Expr::Unary(_) => is_literal(expression),
            _ => false,
        })
    }

    pub fn all<'e>(
        &mut self,
        expressions: impl Iterator<Item = &'e mut Expr>,
    ) -> Result<Vec<TokenStream>> {
        expressions.map(|expression| self.expression(expression)).collect()
    }

    /// A tuple, or a tuple struct.
    pub fn numbered<'e>(
        &mut self,
        fields: impl Iterator<Item = &'e mut Expr>,
    ) -> Result<TokenStream> {
        let fields = self.all(fields)?;
        let names = (0..fields.len()).map(|position| position.to_string());
        Ok(quote!(__N::Record(&[#((#names, #fields)),*], ::core::option::Option::None)))
    }

    pub fn optional_child(&mut self, expression: Option<&mut Expr>) -> Result<TokenStream> {
        Ok(optional(
            expression.map(|it| self.expression(it)).transpose()?.map(|child| quote!(&#child)),
        ))
    }

    fn binary(&mut self, it: &mut ExprBinary) -> Result<TokenStream> {
        let (span, left, right) =
            (it.op.span(), self.expression(&mut it.left)?, self.expression(&mut it.right)?);
        let (name, assigns) = match it.op {
            BinOp::And(_) => return Ok(quote!(__N::And(&#left, &#right))),
            BinOp::Or(_) => return Ok(quote!(__N::Or(&#left, &#right))),
            op => operator(op),
        };
        let method = if assigns { format!("{name}_assign") } else { name.replace("ne", "eq") };
        let (site, link) = self.site(span, &method, false);
        wrap(
            &mut it.left,
            |left| {
                if assigns { through(&site, left) } else { quote!(#site.left(#left)) }
            },
        );
        wrap(&mut it.right, |right| quote!(#site.right(#right)));
        let kind = if assigns { quote!(Update) } else { quote!(Binary) };
        Ok(at(span, quote!(__N::#kind(#name, #link, &#left, &#right))))
    }

    fn cast(&mut self, it: &mut ExprCast) -> Result<TokenStream> {
        if let Type::Infer(ty) = &*it.ty {
            return refuse(ty, "name the type that this is cast to");
        }
        let (value, library, ty) = (self.expression(&mut it.expr)?, self.library, &it.ty);
        let link = self.link(quote_spanned!(ty.span()=> #library::Link::of_type::<#ty, _>()));
        Ok(quote!(__N::Cast(&#value, #link)))
    }
}

/// Puts other code around an expression of the copy.
pub(super) fn wrap(expression: &mut Expr, around: impl FnOnce(&Expr) -> TokenStream) {
    let span = expression.span();
    let located = around(expression).into_iter().map(|mut token| {
        // Errors about the operand then point at it, and not at the attribute.
        token.set_span(token.span().located_at(span));
        token
    });
    *expression = Expr::Verbatim(located.collect());
}

/// The same place, by way of a site. A field may be of a packed struct, and then has no reference.
pub(super) fn through(site: &syn::Ident, place: &Expr) -> TokenStream {
    fn is_place(expression: &Expr) -> bool {
        match bare(expression) {
            Expr::Field(it) => is_place(&it.base),
            Expr::Unary(it) => matches!(it.op, UnOp::Deref(_)),
            other => matches!(other, Expr::Path(_) | Expr::Index(_)),
        }
    }
    let borrow = if is_place(place) { quote!(&raw const) } else { quote!(&) };
    quote!((*#site.place(#borrow (#place))))
}
