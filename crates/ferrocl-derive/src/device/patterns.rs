//! Patterns.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Pat, RangeLimits, Result};

use super::body::{Body, optional, refuse};
use super::calls::is_capitalised;
use super::expressions::member_name;

impl Body<'_> {
    /// Brings the pattern's variables into scope. In a `match`, it may fail to match.
    pub fn pattern(&mut self, pattern: &mut Pat, in_match: bool) -> Result<TokenStream> {
        Ok(match pattern {
            Pat::Wild(_) => quote!(__P::Wild),
            Pat::Paren(it) => self.pattern(&mut it.pat, in_match)?,
            Pat::Type(it) => self.pattern(&mut it.pat, in_match)?,
            Pat::Ident(it) if !(in_match && it.subpat.is_none() && is_capitalised(&it.ident)) => {
                let inner = it
                    .subpat
                    .as_mut()
                    .map(|inner| self.pattern(&mut inner.1, in_match))
                    .transpose()?;
                if in_match {
                    // rustc then refuses a constant in lower case, which is taken for a variable here.
                    it.subpat.get_or_insert_with(|| {
                        (Default::default(), Box::new(Pat::Verbatim(quote!(_))))
                    });
                }
                let (is_mutable, by_reference, inner) = (
                    it.mutability.is_some(),
                    it.by_ref.is_some(),
                    optional(inner.map(|it| quote!(&#it))),
                );
                let slot = self.bind(&it.ident);
                quote!(__P::Bind { slot: #slot, is_mutable: #is_mutable, by_reference: #by_reference, inner: #inner })
            }
            Pat::Ident(_) | Pat::Path(_) | Pat::Lit(_) => {
                let link = self.compared(pattern);
                quote!(__P::Equal(#link))
            }
            Pat::Range(it) => {
                let [start, end] = [&it.start, &it.end]
                    .map(|limit| optional(limit.as_ref().map(|limit| self.compared(limit))));
                let is_inclusive = matches!(it.limits, RangeLimits::Closed(_));
                quote!(__P::Range(#start, #end, #is_inclusive))
            }
            Pat::Reference(it) => {
                let inner = self.pattern(&mut it.pat, in_match)?;
                quote!(__P::Reference(&#inner))
            }
            Pat::Struct(_) | Pat::TupleStruct(_) if in_match => {
                return refuse(
                    pattern,
                    "device code matches numbers, `bool`s, and tuples and arrays of them; match the fields",
                );
            }
            Pat::Tuple(syn::PatTuple { elems, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => {
                let count = elems.len() - usize::from(matches!(elems.last(), Some(Pat::Rest(_))));
                let fields = self.patterns(elems.iter_mut().take(count), in_match)?;
                let names = (0..count).map(|position| position.to_string());
                quote!(__P::Fields(&[#((#names, #fields)),*]))
            }
            Pat::Struct(it) => {
                let names: Vec<_> =
                    it.fields.iter().map(|field| member_name(&field.member)).collect();
                let fields =
                    self.patterns(it.fields.iter_mut().map(|field| &mut *field.pat), in_match)?;
                quote!(__P::Fields(&[#((#names, #fields)),*]))
            }
            Pat::Slice(it) => {
                let elements = self.patterns(it.elems.iter_mut(), in_match)?;
                quote!(__P::Elements(&[#(#elements),*]))
            }
            Pat::Or(it) => {
                let cases = self.patterns(it.cases.iter_mut(), in_match)?;
                if cases.iter().any(|case| case.to_string().contains("Bind")) {
                    return refuse(
                        it,
                        "in device code, the cases of a `|` pattern bind no variables; write an arm for each",
                    );
                }
                quote!(__P::Or(&[#(#cases),*]))
            }
            Pat::Rest(it) => {
                return refuse(
                    it,
                    "in device code, `..` stands only at the end of a tuple or struct; write `_` for each part",
                );
            }
            _ => return refuse(pattern, "device code does not have this kind of pattern"),
        })
    }

    fn patterns<'p>(
        &mut self,
        patterns: impl Iterator<Item = &'p mut Pat>,
        in_match: bool,
    ) -> Result<Vec<TokenStream>> {
        patterns.map(|pattern| self.pattern(pattern, in_match)).collect()
    }

    /// The link to a constant of a pattern. Nothing gives an integer literal its type there, so it
    /// is as wide as any, and the lowering narrows it.
    fn compared(&mut self, constant: &impl ToTokens) -> usize {
        match syn::parse2::<syn::LitInt>(constant.to_token_stream()) {
            Ok(literal) if literal.suffix().is_empty() => {
                let bits = literal.base10_parse::<i128>().unwrap_or_default() as u64;
                self.constant(quote!(#bits)).1
            }
            _ => self.constant(constant).1,
        }
    }
}
