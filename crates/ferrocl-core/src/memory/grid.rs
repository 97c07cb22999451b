//! Where a rectangle or box lies within a buffer or a host slice.

use std::ops::Range;

use crate::{Error, Result};

/// How a run of elements is laid out in rows and planes, and where in it a rectangle starts.
///
/// ```
/// use ferrocl_core::{Buffer, Grid, with_default};
///
/// with_default(|| {
///     let matrix = Buffer::from_slice(&[1, 2, 3, 4, 5, 6, 7, 8, 9])?;
///     let mut corner = [0; 4];
///     matrix.read_rect(Grid::rows_of(3).at([1, 1]), &mut corner, Grid::rows_of(2), [2, 2])?;
///     assert_eq!(corner, [5, 6, 8, 9]);
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    width: usize,
    height: Option<usize>,
    origin: [usize; 3],
}

/// Where a box lies in a run of bytes.
pub(crate) struct Placement {
    /// From its first byte to just past its last.
    pub bytes: Range<usize>,
    /// Bytes from one row to the next, and from one plane to the next.
    pub pitch: [usize; 2],
}

impl Grid {
    /// Rows of `width` elements.
    pub fn rows_of(width: usize) -> Self {
        Self { width, height: None, origin: [0; 3] }
    }

    /// Planes of `height` rows of `width` elements.
    pub fn planes_of(width: usize, height: usize) -> Self {
        Self { width, height: Some(height), origin: [0; 3] }
    }

    /// Starts the rectangle at column, row and plane `origin`.
    #[must_use]
    pub fn at<const N: usize>(self, origin: [usize; N]) -> Self {
        Self { origin: crate::work_size::padded(origin, 0), ..self }
    }

    /// Places a box of `size` elements, none of them 0, in `len` elements of `element` bytes.
    pub(crate) fn place(
        self,
        size: [usize; 3],
        len: usize,
        element: usize,
        what: &str,
    ) -> Result<Placement> {
        let wide = |n: usize| n as u128;
        let ([x, y, z], [w, h, d]) = (self.origin.map(wide), size.map(wide));
        let (width, height) = (wide(self.width), self.height.map_or(y + h, wide));
        let lacks_planes = self.height.is_none() && z + d > 1;
        if x + w > width || y + h > height || lacks_planes {
            let hint = if lacks_planes { "; `Grid::planes_of` gives it more planes" } else { "" };
            return Err(Error::invalid(format!(
                "a box of {size:?} elements does not fit the {what}'s {self:?}{hint}"
            )));
        }
        let index = |x: u128, y: u128, z: u128| {
            z.saturating_mul(height).saturating_add(y).saturating_mul(width).saturating_add(x)
        };
        let end = index(x + w, y + h - 1, z + d - 1);
        if end > wide(len) {
            return Err(Error::invalid(format!(
                "a box of {size:?} elements in {self:?} needs {end} elements, and the {what} has {len}"
            )));
        }
        // A pitch that the box never steps over may be huge, so it is replaced by a tight one.
        let row = if h > 1 || d > 1 { width } else { w };
        let plane = row * if d > 1 { height } else { h };
        let bytes = |elements: u128| (elements as usize).saturating_mul(element);
        Ok(Placement {
            bytes: bytes(index(x, y, z))..bytes(end),
            pitch: [bytes(row), bytes(plane)],
        })
    }
}
