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

macro_rules! macro_values {
    ($($($ty:ty),+ => |$value:ident| $text:expr;)+) => {$($(
        impl MacroValue for $ty {
            fn to_macro_text(&self) -> String {
                let $value = self;
                $text
            }
        }
    )+)+};
}

macro_values! {
    str, String, Cow<'_, str>, fmt::Arguments<'_>, isize, usize => |value| value.to_string();
    bool => |value| u8::from(*value).to_string();
    // C has no suffix for these. With a sign, `#if` reads the cast as `(0)+5`.
    i8 => |value| format!("((char){value:+})");
    u8 => |value| format!("((uchar){value:+})");
    i16 => |value| format!("((short){value:+})");
    u16 => |value| format!("((ushort){value:+})");
    i32 => |value| signed((*value).into(), i32::MIN.into(), "");
    u32 => |value| format!("{value}U");
    i64 => |value| signed(*value, i64::MIN, "L");
    u64 => |value| format!("{value}UL");
    f32 => |value| float(*value, "f");
    f64 => |value| float(*value, "");
}

/// C negates a positive literal, and the least value of a type has none in that type.
fn signed(value: i64, least: i64, suffix: &str) -> String {
    if value == least { format!("({}{suffix} - 1)", value + 1) } else { format!("{value}{suffix}") }
}

fn float(value: impl Into<f64> + fmt::Debug + Copy, suffix: &str) -> String {
    match value.into() {
        f64::INFINITY => "INFINITY".to_owned(),
        f64::NEG_INFINITY => "(-INFINITY)".to_owned(),
        wide if wide.is_nan() => "NAN".to_owned(),
        _ => format!("{value:?}{suffix}"),
    }
}

impl<T: MacroValue + ?Sized> MacroValue for &T {
    fn to_macro_text(&self) -> String {
        T::to_macro_text(self)
    }
}
