//! Calls, and how each finds its callee.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, ExprCall, ExprPath, Ident, Result};

use super::body::{Body, at, optional, refuse};
use super::expressions::{bare, through, wrap};
use super::rivals::beside_rival;

pub(super) const NO_OPTION: &str =
    "device code has no `Option` or `Result`; test first, or give a tuple with a `bool`";

/// The methods and functions of built-in types that ferrocl-kernel's `lower` translates.
pub(super) const KNOWN: &str = "\
    abs abs_diff acos acosh all any as_mut_slice as_slice asin asinh atan atan2 atanh borrowing_sub carrying_add \
    carrying_mul carrying_mul_add cast_signed cast_unsigned cbrt ceil chunks_exact chunks_exact_mut clamp clone cloned \
    compare_and_swap contains copied copy_from_slice copysign cos cosh count_ones count_zeros div_ceil div_euclid \
    enumerate exp exp2 exp_m1 fetch_add fetch_and fetch_max fetch_min fetch_or fetch_sub fetch_xor fill floor fold \
    for_each fract from from_array from_be from_be_bytes from_bits from_f32 from_f64 from_le from_le_bytes hypot ilog2 \
    index into into_iter is_empty is_finite is_infinite is_multiple_of is_nan is_negative is_positive is_power_of_two \
    is_sign_negative is_sign_positive isqrt iter iter_mut leading_ones leading_zeros len ln ln_1p load log log10 log2 \
    map max min mul_add neg new next_multiple_of next_power_of_two not overflowing_add overflowing_mul overflowing_sub \
    pow powf powi product recip rem_euclid rev reverse_bits rotate_left rotate_right round round_ties_even \
    saturating_add saturating_mul saturating_sub signum sin sin_cos sinh skip splat split_at split_at_mut sqrt step_by \
    store sum swap swap_bytes take tan tanh to_array to_be to_be_bytes to_bits to_degrees to_f32 to_f64 to_le \
    to_le_bytes to_radians trailing_ones trailing_zeros trunc unsigned_abs w wrapping_abs wrapping_add \
    wrapping_add_signed wrapping_div wrapping_mul wrapping_neg wrapping_pow wrapping_rem wrapping_shl wrapping_shr \
    wrapping_sub x y z zip";

const PRIMITIVES: &str = "bool u8 u16 u32 u64 usize i8 i16 i32 i64 isize f32 f64";

pub(super) fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|known| known == name)
}

/// FNV-1a, since a trait cannot be generic over a string.
pub(super) fn hash(name: &str) -> u64 {
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// The function beside an associated one, which links to its definition.
pub(super) fn associated_name(name: &Ident) -> Ident {
    format_ident!("__device_{}", name.unraw(), span = name.span())
}

pub(super) fn is_capitalised(name: &Ident) -> bool {
    name.unraw().to_string().starts_with(char::is_uppercase)
}

/// Whether the host makes this call, as it has no arguments and gives the same every time.
pub(super) fn is_constant(call: &ExprCall) -> bool {
    let Expr::Path(callee) = bare(&call.func) else { return false };
    let name = callee.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
    call.args.is_empty() && is_among("default size_of align_of", &name)
}

/// Whether a chain of iterator adapters has a `map`.
fn follows_map(chain: &Expr) -> bool {
    let Expr::MethodCall(call) = bare(chain) else { return false };
    let name = call.method.to_string();
    name == "map"
        || is_among("cloned copied enumerate rev take zip", &name) && follows_map(&call.receiver)
}

impl Body<'_> {
    /// A variable that learns the operands' types, and the link to their method `name`.
    pub fn site(&mut self, span: Span, name: &str, is_method: bool) -> (Ident, usize) {
        let (library, is_known, hash) =
            (self.library, is_method && is_among(KNOWN, name), hash(name));
        let right = if is_method { quote!(()) } else { quote!(_) };
        let site = self.variable(span, quote!(#library::Site::<_, #right>::NEW));
        // Errors point at the arguments, so they get the user's span.
        let mut hash = Literal::u64_unsuffixed(hash);
        hash.set_span(span);
        let is_known = syn::LitBool::new(is_known, span);
        (site.clone(), self.link(quote_spanned!(span=> #site.method::<#hash, #is_known, _>())))
    }

    /// Links to what a site's function `ask` says of the type of an expression.
    pub fn about_type(&mut self, span: Span, ask: &str, expression: &mut Expr) -> usize {
        let (library, ask) = (self.library, Ident::new(ask, span));
        let site = self.variable(span, quote!(#library::Site::<_, ()>::NEW));
        wrap(expression, |value| quote!(#site.left(#value)));
        self.link(quote_spanned!(span=> #site.#ask()))
    }

    pub fn method(&mut self, expression: &mut Expr) -> Result<TokenStream> {
        let Expr::MethodCall(call) = expression else { unreachable!() };
        let (span, name) = (call.method.span(), call.method.unraw().to_string());
        if name.starts_with("checked_") || is_among("unwrap expect unwrap_or", &name) {
            return refuse(&call.method, NO_OPTION);
        }
        if is_among("skip step_by", &name) && follows_map(&call.receiver) {
            let problem =
                format!("put `{name}` before `map`, whose closure would miss items on a device");
            return refuse(&call.method, &problem);
        }
        let (receiver, arguments) =
            (self.expression(&mut call.receiver)?, self.all(call.args.iter_mut())?);
        let (site, link) = self.site(span, &name, true);
        let (hash, is_known) = (hash(&name), is_among(KNOWN, &name));
        let stand_in = quote_spanned!(span=> (*#site.stand_in::<#hash, #is_known, _>()));
        self.rivals.add(self.library, stand_in, &call.method, arguments.len());
        if name == "into" {
            self.link(quote_spanned!(span=> #site.converted()));
        }
        wrap(&mut call.receiver, |receiver| through(&site, receiver));
        let result = optional(
            is_among("into sum product", &name)
                .then(|| self.about_type(span, "builtin_type", expression)),
        );
        Ok(at(span, quote!(__N::Method(#name, #link, #result, &#receiver, &[#(#arguments),*]))))
    }

    pub fn call(&mut self, expression: &mut Expr) -> Result<TokenStream> {
        let Expr::Call(call) = expression else { unreachable!() };
        let Expr::Path(callee) = bare(&call.func).clone() else {
            return refuse(&call.func, "device code calls functions and closures by name");
        };
        let mut names = callee.path.segments.iter().rev().map(|segment| &segment.ident);
        let (last, owner) = (names.next().expect("a path has a segment"), names.next());
        let (span, name, library) = (last.span(), last.unraw().to_string(), self.library);
        if is_among("Some Ok Err", &name) {
            return refuse(last, NO_OPTION);
        }
        if is_capitalised(last) {
            let record = self.numbered(call.args.iter_mut())?;
            // rustc then refuses a function or an enum's variant, which are taken for a struct here.
            wrap(expression, |made| quote!((match #made { __made @ #callee(..) => __made })));
            self.about_type(span, "constructed", expression);
            return Ok(record);
        }
        let arguments = self.all(call.args.iter_mut())?;
        if let Some(slot) = callee.path.get_ident().and_then(|name| self.local(name)) {
            return Ok(at(span, quote!(__N::CallClosure(#slot, &[#(#arguments),*]))));
        }
        if self
            .function
            .as_ref()
            .is_some_and(|own| callee.qself.is_none() && owner.is_none() && own == last)
        {
            return refuse(last, "a device has no recursion; write a loop");
        }
        if let Some(first) = call.args.first_mut().filter(|_| name == "from") {
            self.about_type(span, "converted", first);
        }
        let link = match (owner.map(Ident::to_string).unwrap_or_default().as_str(), name.as_str()) {
            ("cmp", "min" | "max") | ("mem", "swap") | ("array", "from_fn") => {
                // rustc then refuses a module of the user's that has the same names.
                wrap(
                    &mut call.func,
                    |function| quote!(#library::same(#function, ::core::#owner::#last)),
                );
                match name.as_str() {
                    "from_fn" => self.about_type(span, "builtin_type", expression),
                    _ => self.builtin_call(call, span, &name),
                }
            }
            (module, _) => {
                let is_associated = callee.qself.is_some()
                    || owner.is_some_and(is_capitalised)
                    || is_among(PRIMITIVES, module);
                let found = if is_associated {
                    wrap(&mut call.func, |path| beside_rival(library, last, path));
                    associated(library, &callee)
                } else {
                    free(library, &callee)
                };
                let variable = self.variable(span, found);
                wrap(&mut call.func, |function| quote!(#variable.same(#function)));
                self.link(quote!(#variable.link()))
            }
        };
        Ok(at(span, quote!(__N::Call(#name, #link, &[#(#arguments),*]))))
    }

    /// A function of the standard library. `min` and `max` are their first operand's methods.
    fn builtin_call(&mut self, call: &mut ExprCall, span: Span, name: &str) -> usize {
        let library = self.library;
        if let Some(first) = call.args.first_mut().filter(|_| name != "swap") {
            let (site, link) = self.site(span, name, true);
            wrap(first, |first| quote!(#site.left(#first)));
            return link;
        }
        self.link(quote!(#library::Link::Builtin))
    }
}

/// `#[device]` puts a type beside a function, under its name. Where there is none, the import finds
/// only the function, and the outer name stands, whose bound explains.
fn free(library: &TokenStream, callee: &ExprPath) -> TokenStream {
    let mut path = callee.path.clone();
    let last = path.segments.last_mut().expect("a path has a segment");
    let (span, generics) = (last.ident.span(), std::mem::take(&mut last.arguments));
    quote_spanned!(span=> {
        use #library::Missing as __callee;
        {
            use #path as __callee;
            __callee::__device #generics()
        }
    })
}

/// `#[device]` puts an inherent function beside an associated one. Where there is none, the trait's
/// stands, which is for built-in types or else explains.
fn associated(library: &TokenStream, callee: &ExprPath) -> TokenStream {
    let mut callee = callee.clone();
    let last = &mut callee.path.segments.last_mut().expect("a path has a segment").ident;
    let (span, is_known) = (last.span(), is_among(KNOWN, &last.unraw().to_string()));
    *last = associated_name(last);
    let name = last.clone();
    let fallback = match is_known {
        true => {
            quote!(fn #name<S, M>() -> #library::Callee<S> where Self: #library::BuiltinData<M> {
                #library::Callee::new(<Self as #library::BuiltinData<M>>::link)
            })
        }
        false => {
            quote!(fn #name<S: #library::DeviceFunction>() -> #library::Callee<S> { #library::Missing::__device() })
        }
    };
    quote_spanned!(span=> {
        trait __Fallback { #fallback }
        impl<__T> __Fallback for __T {}
        #callee()
    })
}
