//! How many work-items a launch has, and how they are grouped.

use std::fmt;

/// The global size of a launch in 1 to 3 dimensions, with an optional group size and offset.
///
/// A launch also takes a bare [`Extent`], such as `1000`, `[640, 480]` or `(width, height)`, and
/// leaves the group size to the driver.
///
/// ```
/// use ferrocl_core::WorkSize;
///
/// let tiles = WorkSize::new([1024, 768]).local([16, 16]);
/// assert_eq!(tiles.global_size(), [1024, 768]);
/// assert_eq!(WorkSize::covering(1000, 64).global_size(), [1024]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
#[doc(alias = "work-size")]
pub struct WorkSize {
    pub(crate) global: Extent,
    pub(crate) local: Option<Extent>,
    pub(crate) offset: Option<Extent>,
    pub(crate) non_uniform: bool,
}

/// One to three numbers: a [`Length`], a tuple of them, or an array or slice of `usize`.
///
/// A negative number, or a slice of another length, is refused by the launch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Extent {
    /// Padded with ones.
    pub(crate) all: [usize; 3],
    pub(crate) dimensions: usize,
    /// What was wrong with the value that this came from, since `From` cannot fail.
    pub(crate) problem: Option<Problem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Problem {
    #[error("a number that is negative, or too large for a `usize`")]
    OutOfRange,
    #[error("no dimensions, or more than 3")]
    Dimensions,
}

/// An integer that can be one dimension of an [`Extent`].
///
/// It includes `i32` because Rust gives that type to a plain literal.
pub trait Length: TryInto<usize> {}

impl Length for usize {}
impl Length for u64 {}
impl Length for u32 {}
impl Length for i32 {}

impl WorkSize {
    /// This many work-items.
    #[inline]
    pub fn new(global: impl Into<Extent>) -> Self {
        Self { global: global.into(), local: None, offset: None, non_uniform: false }
    }

    /// Enough whole groups of size `local` to cover `items`. The kernel must skip the surplus.
    #[inline]
    pub fn covering(items: impl Into<Extent>, local: impl Into<Extent>) -> Self {
        let (mut global, local): (Extent, Extent) = (items.into(), local.into());
        for (items, group) in global.all.iter_mut().zip(local.all).take(global.dimensions) {
            // What cannot be rounded is left for the launch to refuse.
            *items = items.checked_next_multiple_of(group).unwrap_or(*items);
        }
        Self::new(global).local(local)
    }

    /// Groups of this size, which divides the global size.
    #[inline]
    pub fn local(self, local: impl Into<Extent>) -> Self {
        Self { local: Some(local.into()), ..self }
    }

    /// Starts the global ids here, not at 0.
    #[inline]
    pub fn offset(self, offset: impl Into<Extent>) -> Self {
        Self { offset: Some(offset.into()), ..self }
    }

    /// Lets the last group be smaller, on devices that can. The program must be built with
    /// `-cl-std=CL2.0` or later.
    pub fn non_uniform(self) -> Self {
        Self { non_uniform: true, ..self }
    }

    /// The number of work-items in each dimension.
    pub fn global_size(&self) -> &[usize] {
        self.global.as_slice()
    }

    /// The size of a group, if one was chosen.
    pub fn local_size(&self) -> Option<&[usize]> {
        self.local.as_ref().map(Extent::as_slice)
    }
}

impl Extent {
    /// The numbers.
    #[inline]
    pub fn as_slice(&self) -> &[usize] {
        &self.all[..self.dimensions]
    }

    fn of<const N: usize>(sizes: [Option<usize>; N]) -> Self {
        let problem = sizes.contains(&None).then_some(Problem::OutOfRange);
        Self { problem, ..sizes.map(Option::unwrap_or_default).into() }
    }

    /// None if it overflows.
    #[inline]
    pub(crate) fn product(&self) -> Option<usize> {
        self.all[0].checked_mul(self.all[1])?.checked_mul(self.all[2])
    }
}

impl<T: Length> From<T> for Extent {
    #[inline]
    fn from(size: T) -> Self {
        Self::of([size.try_into().ok()])
    }
}

impl<X: Length> From<(X,)> for Extent {
    fn from((x,): (X,)) -> Self {
        x.into()
    }
}

impl<X: Length, Y: Length> From<(X, Y)> for Extent {
    fn from((x, y): (X, Y)) -> Self {
        Self::of([x.try_into().ok(), y.try_into().ok()])
    }
}

impl<X: Length, Y: Length, Z: Length> From<(X, Y, Z)> for Extent {
    fn from((x, y, z): (X, Y, Z)) -> Self {
        Self::of([x.try_into().ok(), y.try_into().ok(), z.try_into().ok()])
    }
}

impl<const N: usize> From<[usize; N]> for Extent {
    #[inline]
    fn from(sizes: [usize; N]) -> Self {
        Self { all: padded(sizes, 1), dimensions: N, problem: None }
    }
}

impl<const N: usize> From<&[usize; N]> for Extent {
    fn from(sizes: &[usize; N]) -> Self {
        Self::from(*sizes)
    }
}

impl From<&[usize]> for Extent {
    fn from(sizes: &[usize]) -> Self {
        match *sizes {
            [x] => [x].into(),
            [x, y] => [x, y].into(),
            [x, y, z] => [x, y, z].into(),
            _ => Self { problem: Some(Problem::Dimensions), ..[0].into() },
        }
    }
}

impl From<&Vec<usize>> for Extent {
    fn from(sizes: &Vec<usize>) -> Self {
        sizes.as_slice().into()
    }
}

impl<T: Into<Extent>> From<T> for WorkSize {
    #[inline]
    fn from(global: T) -> Self {
        Self::new(global)
    }
}

impl fmt::Debug for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_slice() {
            [only] => write!(f, "{only}"),
            several => write!(f, "{several:?}"),
        }
    }
}

/// Three numbers, of which those not given are `rest`.
#[inline]
pub(crate) fn padded<const N: usize>(given: [usize; N], rest: usize) -> [usize; 3] {
    const { assert!(N >= 1 && N <= 3, "OpenCL has 1 to 3 dimensions") };
    std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(rest))
}
