//! The functions and types that device code can use.

/// Defines a function that only a device can run, and tells the lowering what it is.
macro_rules! intrinsics {
    ($($(#[$doc:meta])* $vis:vis fn $name:ident[$($generics:tt)*]($($arg:ident: $ty:ty),*) -> $result:ty = $intrinsic:expr;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        #[allow(unused_variables, clippy::extra_unused_type_parameters)]
        $vis fn $name<$($generics)*>($($arg: $ty),*) -> $result {
            panic!(concat!("`", stringify!($name), "` works only in a kernel, and was called on the host"))
        }

        #[doc(hidden)]
        #[allow(non_camel_case_types)]
        $vis struct $name {}

        impl $name {
            #[doc(hidden)]
            pub fn __device<$($generics)*>() -> $crate::link::Callee<fn($($ty),*) -> $result> {
                use $crate::lower::Intrinsic::*;
                $crate::link::Callee::new(|| $crate::link::Link::Intrinsic($intrinsic))
            }
        }
    )*};
}

mod atomic;
pub mod group;
mod item;
pub(crate) mod numeric;
mod random;
mod texture;
mod view;

pub use self::atomic::{Atomic, AtomicNumber};
pub use self::item::{in_launch, index, launch_shape, launch_size, position};
pub use self::numeric::{Numeric, Real};
pub use self::random::RandomStream;
pub use self::texture::{Texel, Texture2, Texture3};
pub use self::view::{View2, View3};
