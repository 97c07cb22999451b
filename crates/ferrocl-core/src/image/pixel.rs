//! Pixels as the host stores them, and the formats that give them meaning.

use std::marker::PhantomData;

use bytemuck::Pod;
use ferrocl_info::ImageFormat;
use ferrocl_info::constants::{ChannelOrder, ChannelType, ErrorCode};

use crate::types::{ClType, Half};
use crate::{Error, Result};

mod sealed {
    pub trait Sealed {}
}

/// A number that pixels are made of: `u8`, `i8`, `u16`, `i16`, `u32`, `i32`, [`Half`] or `f32`.
pub trait Channel: ClType + Pod + sealed::Sealed {}

/// A pixel on the host: a [`Channel`], or an array of them. A packed pixel is one `u16` or `u32`.
pub trait Pixel: Pod + Send + Sync + sealed::Sealed {
    /// What it is made of.
    type Channel: Channel;
}

macro_rules! channels {
    ($($Channel:ty),+) => {$(
        impl sealed::Sealed for $Channel {}
        impl Channel for $Channel {}
        impl Pixel for $Channel {
            type Channel = Self;
        }
    )+};
}

channels!(u8, i8, u16, i16, u32, i32, Half, f32);

impl<C: Channel, const N: usize> sealed::Sealed for [C; N] {}
impl<C: Channel, const N: usize> Pixel for [C; N] {
    type Channel = C;
}

/// An image format whose pixels are `P` on the host.
///
/// ```
/// use ferrocl_core::Format;
/// use ferrocl_core::constants::{ChannelOrder, ChannelType};
///
/// assert!(Format::<[i16; 2]>::new(ChannelOrder::Rg, ChannelType::SnormInt16).is_ok());
/// assert!(Format::<f32>::new(ChannelOrder::Rgba, ChannelType::UnormInt8).is_err());
/// ```
#[doc(alias = "cl_image_format")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format<P>(pub(super) ImageFormat, PhantomData<P>);

impl Format<[u8; 4]> {
    /// Red, green, blue and alpha bytes, which a kernel sees as floats from 0 to 1.
    pub const RGBA8: Self = Self::of(ChannelOrder::Rgba, ChannelType::UnormInt8);
}

impl Format<[f32; 4]> {
    /// Red, green, blue and alpha floats.
    pub const RGBA32F: Self = Self::of(ChannelOrder::Rgba, ChannelType::Float);
}

impl Format<u8> {
    /// One byte, which a kernel sees as a red float from 0 to 1.
    pub const R8: Self = Self::of(ChannelOrder::R, ChannelType::UnormInt8);
}

impl Format<f32> {
    /// One red float.
    pub const R32F: Self = Self::of(ChannelOrder::R, ChannelType::Float);
}

impl<P: Pixel> Format<P> {
    const fn of(order: ChannelOrder, channel_type: ChannelType) -> Self {
        Self(ImageFormat { order, channel_type }, PhantomData)
    }

    /// The format, if `P` is how the host stores it. For a vendor's own format, the size of `P` is
    /// checked when an image is made.
    pub fn new(order: ChannelOrder, channel_type: ChannelType) -> Result<Self> {
        let ours = (P::Channel::INFO.rust_name, size_of::<P>() / size_of::<P::Channel>());
        match host_form(order, channel_type) {
            Some((channel, count)) if (channel, count) != ours => {
                let message = format!(
                    "a pixel of {order} and {channel_type} is [{channel}; {count}] on the host, not [{}; {}]",
                    ours.0, ours.1
                );
                Err(Error::misuse(ErrorCode::InvalidImageFormatDescriptor, message))
            }
            _ if ours.1 == 0 => Err(Error::invalid("a pixel has at least one channel")),
            _ => Ok(Self::of(order, channel_type)),
        }
    }
}

/// The Rust name of a pixel's numbers, and how many it has.
fn host_form(order: ChannelOrder, channel_type: ChannelType) -> Option<(&'static str, usize)> {
    use {ChannelOrder::*, ChannelType::*};
    let channel = match channel_type {
        UnormShort565 | UnormShort555 => return Some(("u16", 1)),
        UnormInt101010 | UnormInt101010_2 | UnormInt24 => return Some(("u32", 1)),
        UnormInt8 | UnsignedInt8 => u8::INFO,
        SnormInt8 | SignedInt8 => i8::INFO,
        UnormInt16 | UnsignedInt16 => u16::INFO,
        SnormInt16 | SignedInt16 => i16::INFO,
        UnsignedInt32 => u32::INFO,
        SignedInt32 => i32::INFO,
        HalfFloat => Half::INFO,
        Float => f32::INFO,
        _ => return None,
    };
    // Drivers differ on whether padding channels are stored, so those orders are left to them.
    let count = match order {
        R | A | Intensity | Luminance | Depth => 1,
        Rg | Ra => 2,
        Rgb | Srgb => 3,
        Rgba | Bgra | Argb | Abgr | Srgba | Sbgra => 4,
        _ => return None,
    };
    Some((channel.rust_name, count))
}

/// Red, green, blue and alpha as a kernel would write them: integers for the integer formats, and
/// floats for all others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Color {
    /// For normalised and floating-point formats.
    Float([f32; 4]),
    /// For `SignedInt8`, `SignedInt16` and `SignedInt32`.
    Signed([i32; 4]),
    /// For `UnsignedInt8`, `UnsignedInt16` and `UnsignedInt32`.
    Unsigned([u32; 4]),
}

impl Color {
    /// The colour as the driver takes it, if it suits the format.
    pub(crate) fn bits_for(self, channel_type: ChannelType) -> Result<[u32; 4]> {
        use ChannelType::*;
        let wanted = match channel_type {
            SignedInt8 | SignedInt16 | SignedInt32 => "i32",
            UnsignedInt8 | UnsignedInt16 | UnsignedInt32 => "u32",
            _ => "f32",
        };
        match (self, wanted) {
            (Self::Float(color), "f32") => Ok(bytemuck::cast(color)),
            (Self::Signed(color), "i32") => Ok(bytemuck::cast(color)),
            (Self::Unsigned(color), "u32") => Ok(color),
            _ => Err(Error::invalid(format!(
                "an image of {channel_type} is filled with [{wanted}; 4], not {self:?}"
            ))),
        }
    }
}

impl From<[f32; 4]> for Color {
    fn from(color: [f32; 4]) -> Self {
        Self::Float(color)
    }
}

impl From<[i32; 4]> for Color {
    fn from(color: [i32; 4]) -> Self {
        Self::Signed(color)
    }
}

impl From<[u32; 4]> for Color {
    fn from(color: [u32; 4]) -> Self {
        Self::Unsigned(color)
    }
}
