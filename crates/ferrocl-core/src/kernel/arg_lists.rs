//! All the arguments of one launch, as a tuple or as a list made at run time.

use super::value::Kind;
use super::{Arg, Value};

/// All the arguments of a launch: one [`Arg`], a tuple of up to 40, or a list made at run time, as
/// `&[&dyn Arg]` or `&[Box<dyn Arg>]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of kernel arguments",
    note = "pass a tuple of up to 40 arguments, or a `&[&dyn Arg]`",
    note = "numbers have a fixed width: `len as u32` for a `usize`, `flag as i32` for a `bool` or an enum",
    note = "a buffer is `&buffer` or `&mut buffer`, and a struct needs `#[derive(ClType)]`",
    note = "to find which argument is wrong, try each in `let _: &dyn Arg = &(argument);`"
)]
pub trait Args {
    #[doc(hidden)]
    fn with_values<R>(&self, body: impl FnOnce(&[Value<'_>]) -> R) -> R;
}

#[diagnostic::do_not_recommend]
impl<A: Arg> Args for A {
    #[inline]
    fn with_values<R>(&self, body: impl FnOnce(&[Value<'_>]) -> R) -> R {
        body(&[self.value()])
    }
}

/// Lends `values` to `body` as a slice, which for up to 64 of them needs no allocation.
pub(super) fn with_slice<'a, R>(
    values: impl Iterator<Item = Value<'a>> + Clone,
    body: impl FnOnce(&[Value<'a>]) -> R,
) -> R {
    fn array<'a, const N: usize>(mut values: impl Iterator<Item = Value<'a>>) -> [Value<'a>; N] {
        std::array::from_fn(|_| values.next().unwrap_or(Value(Kind::Null)))
    }
    match values.clone().count() {
        len @ ..=12 => body(&array::<12>(values)[..len]),
        len @ ..=64 => body(&array::<64>(values)[..len]),
        _ => body(&values.collect::<Vec<_>>()),
    }
}

macro_rules! listed_args {
    ($($List:ty),+) => {$(
        impl Args for $List {
            fn with_values<R>(&self, body: impl FnOnce(&[Value<'_>]) -> R) -> R {
                with_slice(self.iter().map(|arg| (**arg).value()), body)
            }
        }
    )+};
}

listed_args!(&[&dyn Arg], &Vec<&dyn Arg>, &[Box<dyn Arg + '_>], &Vec<Box<dyn Arg + '_>>);

macro_rules! tuple_args {
    ($($First:ident $($Rest:ident)*)?) => {
        impl<$($First: Arg, $($Rest: Arg),*)?> Args for ($($First, $($Rest),*)?) {
            #[inline]
            #[allow(non_snake_case)]
            fn with_values<Out>(&self, body: impl FnOnce(&[Value<'_>]) -> Out) -> Out {
                let ($($First, $($Rest),*)?) = self;
                body(&[$($First.value(), $($Rest.value()),*)?])
            }
        }
        $(tuple_args!($($Rest)*);)?
    };
}

tuple_args!(
    A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 B0 B1 B2 B3 B4 B5 B6 B7 B8 B9
    C0 C1 C2 C3 C4 C5 C6 C7 C8 C9 D0 D1 D2 D3 D4 D5 D6 D7 D8 D9
);
