//! Shapes, and positions along them.

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::{Error, Result};
use smallvec::SmallVec;

pub(crate) type Shape = SmallVec<[usize; 4]>;

/// So that any element's offset in bytes, and any difference of two, fits an `i64`.
const MOST_ELEMENTS: usize = isize::MAX as usize / 8;
/// NumPy's limit.
const MOST_AXES: usize = 64;

/// An axis or an index, of any usual integer type. A negative one counts from the end.
pub trait Position: Copy {
    #[doc(hidden)]
    fn widened(self) -> i128;
}

/// One axis, or an array or slice of them.
pub trait Axes {
    #[doc(hidden)]
    fn positions(self) -> Vec<i128>;
}

macro_rules! positions {
    ($($ty:ty),*) => {$(
        impl Position for $ty {
            fn widened(self) -> i128 {
                self as i128
            }
        }
    )*};
}

positions!(usize, isize, i32, u32, i64, u64);

impl<P: Position> Axes for P {
    fn positions(self) -> Vec<i128> {
        vec![self.widened()]
    }
}

impl<P: Position> Axes for &[P] {
    fn positions(self) -> Vec<i128> {
        self.iter().map(|axis| axis.widened()).collect()
    }
}

impl<P: Position, const N: usize> Axes for [P; N] {
    fn positions(self) -> Vec<i128> {
        self[..].positions()
    }
}

#[cold]
pub(crate) fn invalid(message: String) -> Error {
    Error::misuse(ErrorCode::InvalidValue, message)
}

/// Names the shape in a refusal to store it, which counts only bytes or work-groups.
#[cold]
pub(crate) fn unstored(shape: &[usize], mut error: Error) -> Error {
    if let Error::Misuse { message, .. } = &mut error {
        *message = format!("a tensor of shape {shape:?} must be stored: {message}");
    }
    error
}

/// The number of elements. The sides of an empty shape are limited too, as strides multiply them.
pub(crate) fn checked_len(shape: &[usize]) -> Result<usize> {
    if shape.len() > MOST_AXES {
        return Err(invalid(format!("a tensor has at most {MOST_AXES} axes, not {}", shape.len())));
    }
    match shape.iter().try_fold(1usize, |len, &side| len.checked_mul(side.max(1))) {
        Some(..=MOST_ELEMENTS) => Ok(shape.iter().product()),
        _ => Err(invalid(format!("shape {shape:?} has too many elements"))),
    }
}

/// `position` in `0..len`, counting a negative one from the end.
pub(crate) fn within(position: i128, len: usize) -> Option<usize> {
    let from_start = if position < 0 { position + len as i128 } else { position };
    usize::try_from(from_start).ok().filter(|&at| at < len)
}

pub(crate) fn axis_of(shape: &[usize], axis: i128) -> Result<usize> {
    within(axis, shape.len()).ok_or_else(|| invalid(format!("shape {shape:?} has no axis {axis}")))
}

/// Where an axis goes that is added to `shape`.
pub(crate) fn new_axis_of(shape: &[usize], axis: i128) -> Result<usize> {
    within(axis, shape.len() + 1)
        .ok_or_else(|| invalid(format!("shape {shape:?} has no place for a new axis {axis}")))
}

/// Distinct axes, in the order given.
pub(crate) fn axes_of(shape: &[usize], axes: &[i128]) -> Result<Vec<usize>> {
    let mut found = Vec::new();
    for &axis in axes {
        let axis = axis_of(shape, axis)?;
        if found.contains(&axis) {
            return Err(invalid(format!("{axes:?} names axis {axis} of shape {shape:?} twice")));
        }
        found.push(axis);
    }
    Ok(found)
}

/// The shape that both broadcast to.
pub(crate) fn broadcast(a: &[usize], b: &[usize]) -> Result<Shape> {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    let mut shape = Shape::from_slice(long);
    for (side, &other) in shape.iter_mut().rev().zip(short.iter().rev()) {
        if *side == 1 {
            *side = other;
        } else if other != 1 && other != *side {
            return Err(invalid(format!(
                "shapes {a:?} and {b:?} do not broadcast: counted from the last axis, sides must \
                 be equal or 1"
            )));
        }
    }
    Ok(shape)
}

/// `shape` with another side along one axis.
pub(crate) fn with_side(shape: &[usize], axis: usize, side: usize) -> Vec<usize> {
    let mut shape = shape.to_vec();
    shape[axis] = side;
    shape
}
