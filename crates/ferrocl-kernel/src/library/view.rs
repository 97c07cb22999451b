//! Buffers as grids of 2 or 3 dimensions.

use std::ops::Index;

use crate::device;

/// A grid to read, row by row. For this parameter the host passes `(&buffer, [rows, columns])`.
///
/// ```
/// use ferrocl::prelude::*;
///
/// #[kernel]
/// fn slope(heights: View2<f32>, slope: &mut f32) {
///     *slope = heights.clamped(position(), [0, 1]) - heights[position()];
/// }
///
/// # with_default(|| {
/// let (heights, mut slopes) = (Buffer::from_slice(&[1.0, 3.0, 5.0, 4.0])?, Buffer::zeros(4)?);
/// slope((&heights, [2, 2]), &mut slopes)?;
/// assert_eq!(slopes.to_vec()?, [2.0, 0.0, -1.0, 0.0]);
/// # Ok(()) }).unwrap();
/// ```
#[derive(Clone, Copy, Debug)]
pub struct View2<'a, T> {
    elements: &'a [T],
    shape: [usize; 2],
}

/// As [`View2`], with the shape `[planes, rows, columns]`.
#[derive(Clone, Copy, Debug)]
pub struct View3<'a, T> {
    elements: &'a [T],
    shape: [usize; 3],
}

/// `at + offset`, moved to the nearest place in `0..len`.
#[device(crate = crate)]
#[track_caller]
pub(super) fn clamped(at: usize, offset: isize, len: usize) -> usize {
    let at = at as isize;
    // Unlike a saturating sum, this is seen to do nothing for a neighbour.
    let offset = offset.min(isize::MAX - at.max(0));
    at.wrapping_add(offset).min(len as isize - 1).max(0) as usize
}

/// `at + offset` modulo `len`. Neighbours need no division.
#[device(crate = crate)]
#[track_caller]
fn wrapped(at: usize, offset: isize, len: usize) -> usize {
    assert!(at < len, "index out of bounds: the axis has {len} but the index is {at}");
    let (at, len) = (at as isize, len as isize);
    // The first test folds away for a neighbour.
    let offset = if offset.unsigned_abs() <= 1 { offset } else { offset % len };
    let moved = if offset < 0 {
        let before = at + offset;
        if before < 0 { before + len } else { before }
    } else if offset > 0 {
        let after = at + offset;
        if after >= len { after - len } else { after }
    } else {
        at
    };
    moved as usize
}

macro_rules! views {
    ($($View:ident $dimensions:literal: $first:literal $($axis:literal)*;)*) => {$(
        #[device(crate = crate)]
        impl<'a, T: Copy> $View<'a, T> {
            /// A view of a slice, which has as many elements as the shape.
            #[track_caller]
            pub fn new(elements: &'a [T], shape: [usize; $dimensions]) -> Self {
                let len = shape[$first] $(.saturating_mul(shape[$axis]))*;
                assert!(len == elements.len(), "a shape of {len} elements does not fit {}", elements.len());
                Self { elements, shape }
            }

            /// The length of each axis.
            pub fn shape(&self) -> [usize; $dimensions] {
                self.shape
            }

            /// All the elements, row by row.
            pub fn as_slice(&self) -> &'a [T] {
                self.elements
            }

            /// The element at `at + offset`, or the nearest one of the edge.
            #[track_caller]
            pub fn clamped(&self, at: [usize; $dimensions], offset: [isize; $dimensions]) -> T {
                self[[clamped(at[$first], offset[$first], self.shape[$first]) $(, clamped(at[$axis], offset[$axis], self.shape[$axis]))*]]
            }

            /// The element at `at + offset`, where opposite edges meet. `at` is inside the grid.
            #[track_caller]
            pub fn wrapped(&self, at: [usize; $dimensions], offset: [isize; $dimensions]) -> T {
                self[[wrapped(at[$first], offset[$first], self.shape[$first]) $(, wrapped(at[$axis], offset[$axis], self.shape[$axis]))*]]
            }

            /// The element at `at + offset`, or `outside` if there is none.
            #[track_caller]
            pub fn get_or(&self, at: [usize; $dimensions], offset: [isize; $dimensions], outside: T) -> T {
                let at = [at[$first].wrapping_add_signed(offset[$first]) $(, at[$axis].wrapping_add_signed(offset[$axis]))*];
                if at[$first] < self.shape[$first] $(&& at[$axis] < self.shape[$axis])* { self[at] } else { outside }
            }
        }

        #[device(crate = crate)]
        impl<T> Index<[usize; $dimensions]> for $View<'_, T> {
            type Output = T;

            #[track_caller]
            fn index(&self, at: [usize; $dimensions]) -> &T {
                let index = along(at[$first], self.shape[$first], $first);
                $(let index = index * self.shape[$axis] + along(at[$axis], self.shape[$axis], $axis);)*
                &self.elements[index]
            }
        }
    )*};
}

views! {
    View2 2: 0 1;
    View3 3: 0 1 2;
}

/// `at`, which must be inside an axis.
#[device(crate = crate)]
#[track_caller]
pub(super) fn along(at: usize, len: usize, axis: u32) -> usize {
    assert!(
        at < len,
        "index out of bounds: axis {axis} has the length {len} but the index is {at}"
    );
    at
}
