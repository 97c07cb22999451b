//! The table of OpenCL C's scalars, each with its five vectors.
#![allow(unsafe_code)]

use super::vector::layout::{Aligned, Bytes, Sealed, zeroed};
use super::vector::{Lanes, Vector};
use super::{ClType, Half, TypeInfo};

/// Makes `$scalar` the host's form of the OpenCL C type `$name`, and a lane of its vectors.
macro_rules! scalar {
    ($scalar:ty, $name:literal, $size:literal: $($lanes:literal + $spare:literal $rust:expr),*) => {
        // SAFETY: `builtin` measures the type itself.
        unsafe impl ClType for $scalar {
            const INFO: &'static TypeInfo = &TypeInfo::builtin::<Self>($name, stringify!($scalar));
        }
        impl Sealed for $scalar {}
        $(impl Lanes<$lanes> for $scalar {
            type Align = <Bytes<{ $size * ($lanes + $spare) }> as Aligned>::Type;
            type Spare = [Self; $spare];
            const SPARE: Self::Spare = zeroed();
            const VECTOR: &'static TypeInfo =
                &TypeInfo::builtin::<Vector<Self, $lanes>>(concat!($name, $lanes), $rust);
        })*
    };
}

macro_rules! aliases {
    ($scalar:ty, $name:literal: $($alias:ident $lanes:literal)*) => {$(
        #[doc = concat!("OpenCL C's `", $name, $lanes, "`.")]
        pub type $alias = Vector<$scalar, $lanes>;
    )*};
}

macro_rules! builtins {
    ($($scalar:ty, $name:literal, $size:literal: $v2:ident $v3:ident $v4:ident $v8:ident $v16:ident;)*) => {
        $(
            scalar!($scalar, $name, $size: 2 + 0 stringify!($v2), 3 + 1 stringify!($v3),
                4 + 0 stringify!($v4), 8 + 0 stringify!($v8), 16 + 0 stringify!($v16));
            aliases!($scalar, $name: $v2 2 $v3 3 $v4 4 $v8 8 $v16 16);
        )*

        /// Every scalar, each followed by its vectors from short to long.
        pub(crate) static BUILTINS: &[&TypeInfo] =
            &[$(<$scalar>::INFO, $v2::INFO, $v3::INFO, $v4::INFO, $v8::INFO, $v16::INFO),*];
    };
}

builtins! {
    i8, "char", 1: Char2 Char3 Char4 Char8 Char16;
    u8, "uchar", 1: Uchar2 Uchar3 Uchar4 Uchar8 Uchar16;
    i16, "short", 2: Short2 Short3 Short4 Short8 Short16;
    u16, "ushort", 2: Ushort2 Ushort3 Ushort4 Ushort8 Ushort16;
    i32, "int", 4: Int2 Int3 Int4 Int8 Int16;
    u32, "uint", 4: Uint2 Uint3 Uint4 Uint8 Uint16;
    i64, "long", 8: Long2 Long3 Long4 Long8 Long16;
    u64, "ulong", 8: Ulong2 Ulong3 Ulong4 Ulong8 Ulong16;
    Half, "half", 2: Half2 Half3 Half4 Half8 Half16;
    f32, "float", 4: Float2 Float3 Float4 Float8 Float16;
    f64, "double", 8: Double2 Double3 Double4 Double8 Double16;
}

#[cfg(feature = "half")]
scalar!(half::f16, "half", 2: 2 + 0 "Vector<f16, 2>", 3 + 1 "Vector<f16, 3>",
    4 + 0 "Vector<f16, 4>", 8 + 0 "Vector<f16, 8>", 16 + 0 "Vector<f16, 16>");

/// The scalar or vector that OpenCL C calls `name`.
pub(crate) fn builtin(name: &str) -> Option<&'static TypeInfo> {
    BUILTINS.iter().copied().find(|info| info.name == name)
}
