//! Rust values as the text of a macro.

use std::borrow::Cow;
use std::fmt;

/// A value for [`ProgramBuilder::define`](crate::program::ProgramBuilder::define).
///
/// Text is OpenCL C, taken as it is. A number keeps its type: `2.0f32` is `2.0f` and never the integer
/// `2`, and `1u64` is `1UL`. A `usize` or `isize` is its bare digits, which C takes for an `int` if
/// they fit one. A `bool` is `1` or `0`. `#if` can test any of these but a float.
pub trait MacroValue {
    /// The macro's replacement text.
    fn to_macro_text(&self) -> String;
}

macro_rules! written_as_displayed {
    ($($ty:ty),*) => {$(
        impl MacroValue for $ty {
            fn to_macro_text(&self) -> String {
                self.to_string()
            }
        }
    )*};
}
written_as_displayed!(str, String, Cow<'_, str>, fmt::Arguments<'_>);
written_as_displayed!(isize, usize);

macro_rules! written_with_suffix {
    ($($ty:ident $suffix:literal),*) => {$(
        impl MacroValue for $ty {
            fn to_macro_text(&self) -> String {
                // C negates a positive literal, and the least value has none of its type.
                if *self == $ty::MIN && *self != 0 {
                    format!("({}{} - 1)", self + 1, $suffix)
                } else {
                    format!("{self}{}", $suffix)
                }
            }
        }
    )*};
}
written_with_suffix!(i32 "", u32 "U", i64 "L", u64 "UL");

macro_rules! written_with_cast {
    ($($ty:ident $name:literal),*) => {$(
        impl MacroValue for $ty {
            fn to_macro_text(&self) -> String {
                // C has no suffix for these. With a sign, `#if` reads the cast as `(0)+5`.
                format!("(({}){self:+})", $name)
            }
        }
    )*};
}
written_with_cast!(i8 "char", u8 "uchar", i16 "short", u16 "ushort");

macro_rules! written_as_float {
    ($($ty:ident $suffix:literal),*) => {$(
        impl MacroValue for $ty {
            fn to_macro_text(&self) -> String {
                match *self {
                    $ty::INFINITY => "INFINITY".to_owned(),
                    $ty::NEG_INFINITY => "(-INFINITY)".to_owned(),
                    value if value.is_nan() => "NAN".to_owned(),
                    value => format!("{value:?}{}", $suffix),
                }
            }
        }
    )*};
}
written_as_float!(f32 "f", f64 "");

impl MacroValue for bool {
    fn to_macro_text(&self) -> String {
        u8::from(*self).to_string()
    }
}

impl<T: MacroValue + ?Sized> MacroValue for &T {
    fn to_macro_text(&self) -> String {
        T::to_macro_text(self)
    }
}
