//! Transfers to and from other crates' containers, each behind the feature of the crate's name.

#[cfg(feature = "image")]
mod image;
#[cfg(feature = "ndarray")]
mod ndarray;

#[cfg(feature = "image")]
pub use self::image::PicturePixel;
