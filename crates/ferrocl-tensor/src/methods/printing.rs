//! Printing as NumPy's `print` does, with its default options.

use std::fmt;

use ferrocl_core::Result;
use ferrocl_core::types::Half;
use ferrocl_ir::Scalar;

use crate::array::Array;
use crate::tensor::not_computed;
use crate::{Element, Tensor};

/// A larger tensor shows only [`EDGE`] elements at each end of each axis.
const MOST_IN_FULL: usize = 1000;
const EDGE: usize = 3;
const LINE: usize = 75;
const PRECISION: usize = 8;

/// Computes the tensor, and reads the elements that it shows. `{:.3}` sets the most decimals. A
/// mistake is shown in place of the elements.
impl<T: Element> fmt::Display for Tensor<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.array().and_then(|array| text::<T>(array, f.precision())) {
            Ok(text) => f.write_str(&text),
            Err(error) => write!(f, "<error: {}>", not_computed(error)),
        }
    }
}

/// Gives the type and the shape, and runs nothing.
impl<T: Element> fmt::Debug for Tensor<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
        match self.shape() {
            Ok(shape) => write!(f, "Tensor<{name}> of shape {shape:?}"),
            Err(error) => write!(f, "Tensor<{name}> with an error: {error}"),
        }
    }
}

fn text<T: Element>(array: &Array, precision: Option<usize>) -> Result<String> {
    if array.len == 0 {
        return Ok("[]".into());
    }
    let is_cut =
        Vec::from_iter(array.shape.iter().map(|&side| array.len > MOST_IN_FULL && side > 2 * EDGE));
    let mut shown = array.clone();
    for axis in (0..array.rank()).filter(|&axis| is_cut[axis]) {
        let ends = [0, array.shape[axis] - EDGE].map(|start| shown.narrow(axis, start, EDGE));
        shown = Array::concatenate(axis as i128, &ends.into_iter().collect::<Result<Vec<_>>>()?)?;
    }
    let elements = T::from_stored(shown.elements::<T::Stored>()?.to_vec()?);
    let patterns = Vec::from_iter(elements.into_iter().map(T::pattern));
    let words = match array.ty {
        Scalar::Bool => {
            Vec::from_iter(patterns.iter().map(|&it| ["False", " True"][it as usize].into()))
        }
        ty if ty.is_float() => {
            let numbers = Vec::from_iter(patterns.iter().map(|&bits| Real::new(ty, bits)));
            match (array.rank(), precision) {
                (0, None) => vec![numbers[0].alone()],
                _ => aligned(&numbers, precision.unwrap_or(PRECISION)),
            }
        }
        ty => patterns.iter().map(|&bits| ty.integer(bits).to_string()).collect(),
    };
    if array.rank() == 0 {
        return Ok(words[0].trim().into());
    }
    let width = words.iter().map(String::len).max().unwrap_or(0);
    let words = Vec::from_iter(words.iter().map(|word| format!("{word:>width$}")));
    Ok(nested(&words, &shown.shape, &is_cut, 1))
}

/// `words` in brackets, of which `depth` are open at its first element.
fn nested(words: &[String], shape: &[usize], is_cut: &[bool], depth: usize) -> String {
    let mut parts = match shape {
        [_] => words.to_vec(),
        _ => {
            let inner = |part| nested(part, &shape[1..], &is_cut[1..], depth + 1);
            words.chunks(words.len() / shape[0]).map(inner).collect()
        }
    };
    if is_cut[0] {
        parts.insert(EDGE, "...".into());
    }
    let indent = " ".repeat(depth);
    if shape.len() > 1 {
        return format!("[{}]", parts.join(&("\n".repeat(shape.len() - 1) + &indent)));
    }
    let mut lines: Vec<String> = Vec::new();
    for word in parts {
        match lines.last_mut() {
            // Room is left for all the closing brackets.
            Some(line) if 2 * depth + line.len() + 1 + word.len() <= LINE => {
                *line += &format!(" {word}")
            }
            Some(line) => {
                line.truncate(line.trim_end().len());
                lines.push(word);
            }
            None => lines.push(word),
        }
    }
    format!("[{}]", lines.join(&format!("\n{indent}")))
}

/// A float, and the number with the fewest digits that stands for it.
struct Real {
    exact: f64,
    shortest: f64,
    /// From this magnitude on, it is written with an exponent.
    large: f64,
}

impl Real {
    fn new(ty: Scalar, bits: u64) -> Self {
        let parsed = |text: String| text.parse().unwrap_or(f64::NAN);
        match ty {
            Scalar::F64 => {
                Self { exact: f64::from_bits(bits), shortest: f64::from_bits(bits), large: 1e16 }
            }
            Scalar::F32 => {
                let number = f32::from_bits(bits as u32);
                Self { exact: number.into(), shortest: parsed(number.to_string()), large: 1e6 }
            }
            _ => {
                let half = Half::from_bits(bits as u16);
                let exact = f64::from(half.to_f32());
                let mut candidates = (0..5).map(|digits| parsed(format!("{exact:.digits$e}")));
                let shortest =
                    candidates.find(|&it| Half::from_f32(it as f32) == half).unwrap_or(exact);
                Self { exact, shortest, large: 1e3 }
            }
        }
    }

    fn word(&self) -> Option<&'static str> {
        match self.exact {
            f64::INFINITY => Some("inf"),
            f64::NEG_INFINITY => Some("-inf"),
            number => number.is_nan().then_some("nan"),
        }
    }

    /// The digits before the point, at most `precision` after it, and the exponent.
    fn digits(&self, has_exponent: bool, precision: usize) -> (String, String, i32) {
        let Self { exact, shortest, .. } = self;
        match split(if has_exponent { format!("{shortest:e}") } else { shortest.to_string() }) {
            digits if digits.1.len() <= precision => digits,
            _ if has_exponent => split(format!("{exact:.precision$e}")),
            _ => split(format!("{exact:.precision$}")),
        }
    }

    /// As a tensor with no axes shows it.
    fn alone(&self) -> String {
        let has_exponent = self.exact != 0.0 && !(1e-4..self.large).contains(&self.exact.abs());
        let (whole, fraction, exponent) = self.digits(has_exponent, usize::MAX);
        match self.word() {
            Some(word) => word.into(),
            None if !has_exponent => format!("{whole}.{fraction:0<1}"),
            None if fraction.is_empty() => format!("{whole}e{exponent:+03}"),
            None => format!("{whole}.{fraction}e{exponent:+03}"),
        }
    }
}

/// Words with equally many characters after the point. All have exponents, or none has.
fn aligned(numbers: &[Real], precision: usize) -> Vec<String> {
    let finite = || numbers.iter().filter(|it| it.word().is_none());
    let sizes = || finite().map(|it| it.shortest.abs()).filter(|&size| size != 0.0);
    let (least, greatest) = (sizes().fold(f64::INFINITY, f64::min), sizes().fold(0.0, f64::max));
    let has_exponent =
        greatest >= numbers[0].large.min(1e8) || least < 1e-4 || greatest / least > 1e3;
    let all = || finite().map(|it| it.digits(has_exponent, precision));
    let decimals = all().map(|digits| digits.1.len()).max().unwrap_or(0);
    let places = if all().any(|digits| digits.2.abs() >= 100) { 4 } else { 3 };
    let word = |number: &Real| match number.word() {
        Some(word) => word.into(),
        None if has_exponent => {
            let (whole, fraction, exponent) = split(format!("{:.decimals$e}", number.exact));
            format!("{whole}.{fraction:0<decimals$}e{exponent:+0places$}")
        }
        None => {
            let (whole, fraction, _) = number.digits(false, precision);
            format!("{whole}.{fraction:<decimals$}")
        }
    };
    numbers.iter().map(word).collect()
}

/// A number's text as its whole part, its fraction with no zeros at the end, and its exponent.
fn split(text: String) -> (String, String, i32) {
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    (whole.into(), fraction.trim_end_matches('0').into(), exponent.parse().unwrap_or(0))
}
