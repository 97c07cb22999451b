//! Images, as kernels read them.

use std::marker::PhantomData;

use ferrocl_core::types::{Float2, Float4, Int2, Int4, Lanes, Vector};
use ferrocl_ir::Sampling;

use super::Numeric;
use super::view::{along, clamped};
use crate::device;

/// What an image's channels are read as: `u32` or `i32` for those formats' integers, and `f32` for
/// floats and normalised integers.
#[diagnostic::on_unimplemented(
    message = "an image cannot be read as `{Self}`",
    note = "use `f32`, `u32` or `i32`"
)]
pub trait Texel: Numeric + Lanes<4> + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! texels {
    ($($ty:ty),*) => {$(
        impl sealed::Sealed for $ty {}
        impl Texel for $ty {}
    )*};
}

texels!(f32, u32, i32);

type Handle<'a, T> = PhantomData<&'a T>;

/// A 2-D image to read, for which the host passes `&image`. A pixel has four channels, whatever the
/// format. Coordinates are `[row, column]`, as everywhere in Rust kernels.
///
/// ```
/// use ferrocl::prelude::*;
///
/// #[kernel]
/// fn enlarge(picture: Texture2<f32>, red: &mut f32) {
///     let [row, column] = position();
///     *red = picture.linear([row as f32 / 2.0, column as f32 / 2.0]).x();
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Texture2<'a, T> {
    image: Handle<'a, T>,
    shape: [usize; 2],
}

/// As [`Texture2`], with the coordinates `[plane, row, column]`.
#[derive(Clone, Copy, Debug)]
pub struct Texture3<'a, T> {
    image: Handle<'a, T>,
    shape: [usize; 3],
}

intrinsics! {
    fn nearest['a, T: Texel, At](image: Handle<'a, T>, at: At) -> Vector<T, 4> = Sample(Sampling::Nearest);
    fn linear['a, At](image: Handle<'a, f32>, at: At) -> Float4 = Sample(Sampling::Linear);
    fn repeating['a, At](image: Handle<'a, f32>, at: At) -> Float4 = Sample(Sampling::LinearRepeating);
}

/// OpenCL's coordinate of the point `at` pixels past the centre of the first. It leaves NaN and
/// huge ones undefined.
#[device(crate = crate)]
fn centred(at: f32, len: usize) -> f32 {
    at.max(0.0).min(len as f32) + 0.5
}

/// The same as a fraction of an image that repeats.
#[device(crate = crate)]
fn repeated(at: f32, len: usize) -> f32 {
    ((at + 0.5) / len as f32).fract().max(-1.0)
}

macro_rules! textures {
    ($($Texture:ident $dimensions:literal $Ints:ident $Floats:ident: $($axis:literal)* $(; $spare:literal)?,)*) => {$(
        #[device(crate = crate)]
        impl<T: Texel> $Texture<'_, T> {
            /// The pixels along each axis.
            pub fn shape(&self) -> [usize; $dimensions] {
                self.shape
            }

            /// The pixel at `at`, which is inside the image.
            #[track_caller]
            pub fn pixel(&self, at: [usize; $dimensions]) -> Vector<T, 4> {
                nearest(self.image, $Ints::new($(along(at[$axis], self.shape[$axis], $axis) as i32),* $(, $spare)?))
            }

            /// The pixel at `at + offset`, or the nearest one of the edge.
            pub fn clamped(&self, at: [usize; $dimensions], offset: [isize; $dimensions]) -> Vector<T, 4> {
                nearest(self.image, $Ints::new($(clamped(at[$axis], offset[$axis], self.shape[$axis]) as i32),* $(, $spare)?))
            }
        }

        #[device(crate = crate)]
        impl $Texture<'_, f32> {
            /// Interpolated by the device, with pixels at whole coordinates, and the edge extended.
            pub fn linear(&self, at: [f32; $dimensions]) -> Float4 {
                linear(self.image, $Floats::new($(centred(at[$axis], self.shape[$axis])),* $(, $spare as f32)?))
            }

            /// As [`linear`](Self::linear), where opposite edges meet.
            pub fn linear_wrapped(&self, at: [f32; $dimensions]) -> Float4 {
                repeating(self.image, $Floats::new($(repeated(at[$axis], self.shape[$axis])),* $(, $spare as f32)?))
            }
        }
    )*};
}

textures! {
    Texture2 2 Int2 Float2: 1 0,
    Texture3 3 Int4 Float4: 2 1 0; 0,
}
