//! An image's dimensions, and parts of it.

use std::ops::RangeFull;

use ferrocl_info::Device;
use ferrocl_info::constants::MemObjectType;

use super::{Image, Pixel};
use crate::order::Mode;
use crate::work_size::padded;
use crate::{Error, Result};

/// The type and size of an image, in pixels. The sixth type is made by [`Image::from_buffer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A row of this width.
    D1(usize),
    /// Rows of this width, and how many.
    D1Array(usize, usize),
    /// Width and height.
    D2([usize; 2]),
    /// Pictures of this width and height, and how many.
    D2Array([usize; 2], usize),
    /// Width, height and depth.
    D3([usize; 3]),
}

impl Shape {
    /// The extent along each of the three coordinates that a [`Region`] has. An array's index is the
    /// coordinate after its pictures' own.
    pub fn size(self) -> [usize; 3] {
        match self {
            Self::D1(width) => [width, 1, 1],
            Self::D1Array(width, rows) | Self::D2([width, rows]) => [width, rows, 1],
            Self::D2Array([width, height], planes) | Self::D3([width, height, planes]) => {
                [width, height, planes]
            }
        }
    }

    pub(super) fn kind(self) -> MemObjectType {
        match self {
            Self::D1(_) => MemObjectType::Image1d,
            Self::D1Array(..) => MemObjectType::Image1dArray,
            Self::D2(_) => MemObjectType::Image2d,
            Self::D2Array(..) => MemObjectType::Image2dArray,
            Self::D3(_) => MemObjectType::Image3d,
        }
    }
}

/// The largest `Shape::size` of this kind of image.
pub(super) fn largest(kind: MemObjectType, device: &Device) -> Result<[usize; 3]> {
    let (width, height) = (device.image2d_max_width()?, device.image2d_max_height()?);
    Ok(match kind {
        MemObjectType::Image1d => [width, 1, 1],
        MemObjectType::Image1dBuffer => [device.image_max_buffer_size()?, 1, 1],
        MemObjectType::Image1dArray => [width, device.image_max_array_size()?, 1],
        MemObjectType::Image2d => [width, height, 1],
        MemObjectType::Image2dArray => [width, height, device.image_max_array_size()?],
        _ => {
            [device.image3d_max_width()?, device.image3d_max_height()?, device.image3d_max_depth()?]
        }
    })
}

/// A box of pixels. Where one is taken, `..` stands for the whole image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    origin: [usize; 3],
    size: Option<[usize; 3]>,
}

impl Region {
    /// `size` pixels from `origin`.
    pub fn new<const N: usize>(origin: [usize; N], size: [usize; N]) -> Self {
        Self { origin: padded(origin, 0), size: Some(padded(size, 1)) }
    }
}

impl From<RangeFull> for Region {
    fn from(_: RangeFull) -> Self {
        Self { origin: [0; 3], size: None }
    }
}

/// A region that lies within its image.
#[derive(Clone, Copy)]
pub(crate) struct Area {
    pub origin: [usize; 3],
    pub size: [usize; 3],
    is_whole: bool,
}

impl Area {
    pub fn pixels(&self) -> usize {
        self.size.iter().product()
    }

    pub fn write_mode(&self) -> Mode {
        if self.is_whole { Mode::Overwrite } else { Mode::OrderAsWrite }
    }

    /// Refuses `what`, which has `len` of `unit`, unless that is the area's `needed`.
    pub fn check_len(&self, what: &str, len: usize, needed: usize, unit: &str) -> Result<()> {
        if len == needed {
            return Ok(());
        }
        let size = self.size;
        Err(Error::invalid(format!(
            "a region of {size:?} is {needed} {unit}, and the {what} has {len}"
        )))
    }
}

impl<P: Pixel> Image<P> {
    pub(crate) fn area(&self, region: impl Into<Region>) -> Result<Area> {
        let (Region { origin, size }, whole) = (region.into(), self.shape.size());
        let size = size.unwrap_or(whole);
        if (0..3)
            .all(|axis| origin[axis].checked_add(size[axis]).is_some_and(|end| end <= whole[axis]))
        {
            return Ok(Area { origin, size, is_whole: size == whole });
        }
        Err(Error::invalid(format!(
            "a region of {size:?} at {origin:?} is not within an image of {whole:?}"
        )))
    }
}
