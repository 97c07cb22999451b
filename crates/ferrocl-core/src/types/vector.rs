//! Vectors with OpenCL's size and alignment.
//!
//! One generic type serves all 55, so that a program compiles only the ones that it uses.
#![allow(unsafe_code)]

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use super::{ClType, TypeInfo};

/// An OpenCL C vector of `N` lanes, known by aliases such as [`Float4`](super::Float4).
///
/// It is aligned to its size, and one of three lanes takes the room of four. It derefs to `[T; N]`,
/// and its operators work lane by lane.
///
/// ```
/// use ferrocl_core::types::Float3;
///
/// let mut position = Float3::new(1.0, 2.0, 3.0);
/// position[1] += 0.5;
/// assert_eq!(position.y(), 2.5);
/// assert_eq!(position, Float3::from([1.0, 2.5, 3.0]));
/// assert_eq!(2.0 * position - 1.0, Float3::new(1.0, 4.0, 5.0));
/// ```
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Vector<T: Lanes<N>, const N: usize> {
    align: [T::Align; 0],
    lanes: [T; N],
    // A field and not padding, so that all bytes are initialised and the type can be `Pod`.
    spare: T::Spare,
}

/// A scalar that OpenCL C has vectors of, with `N` lanes: 2, 3, 4, 8 or 16.
pub trait Lanes<const N: usize>: ClType + Pod + layout::Sealed {
    #[doc(hidden)]
    type Align: Copy + Send + Sync + 'static;
    #[doc(hidden)]
    type Spare: Pod + Send + Sync;
    #[doc(hidden)]
    const SPARE: Self::Spare;
    #[doc(hidden)]
    const VECTOR: &'static TypeInfo;
}

pub(super) mod layout {
    pub trait Sealed {}

    pub struct Bytes<const N: usize>;

    /// Names a type whose alignment is a given number of bytes.
    pub trait Aligned {
        type Type;
    }

    macro_rules! alignments {
        ($($name:ident $bytes:literal)*) => {$(
            #[derive(Clone, Copy)]
            #[repr(align($bytes))]
            pub struct $name;

            impl Aligned for Bytes<$bytes> {
                type Type = $name;
            }
        )*};
    }
    alignments!(Align2 2 Align4 4 Align8 8 Align16 16 Align32 32 Align64 64 Align128 128);

    pub const fn zeroed<T: bytemuck::Zeroable>() -> T {
        // SAFETY: `Zeroable` says that zero bytes are a valid `T`.
        unsafe { std::mem::zeroed() }
    }
}

// SAFETY: the only fields with a size are `Pod`.
unsafe impl<T: Lanes<N>, const N: usize> Zeroable for Vector<T, N> {}
// SAFETY: `Lanes` is sealed, and its table makes the lanes and the spare one, which are `Pod`, add
// up to the alignment. So there is no padding.
unsafe impl<T: Lanes<N>, const N: usize> Pod for Vector<T, N> {}
// SAFETY: `VECTOR` is measured from this very type.
unsafe impl<T: Lanes<N>, const N: usize> ClType for Vector<T, N> {
    const INFO: &'static TypeInfo = T::VECTOR;
}

impl<T: Lanes<N>, const N: usize> Vector<T, N> {
    /// The vector with these lanes.
    pub const fn from_array(lanes: [T; N]) -> Self {
        Self { align: [], lanes, spare: T::SPARE }
    }

    /// The vector with `value` in every lane.
    pub const fn splat(value: T) -> Self {
        Self::from_array([value; N])
    }

    /// The lanes.
    pub const fn to_array(self) -> [T; N] {
        self.lanes
    }

    /// The first lane.
    pub const fn x(&self) -> T {
        self.lanes[0]
    }

    /// The second lane.
    pub const fn y(&self) -> T {
        self.lanes[1]
    }
}

macro_rules! named_lanes {
    ($count:literal: $($lane:ident)*; $($getter:ident $index:literal $doc:literal)*) => {
        impl<T: Lanes<$count>> Vector<T, $count> {
            /// The vector with these lanes.
            pub const fn new($($lane: T),*) -> Self {
                Self::from_array([$($lane),*])
            }
            $(
                #[doc = $doc]
                pub const fn $getter(&self) -> T {
                    self.lanes[$index]
                }
            )*
        }
    };
}
named_lanes!(2: x y;);
named_lanes!(3: x y z; z 2 "The third lane.");
named_lanes!(4: x y z w; z 2 "The third lane." w 3 "The fourth lane.");

impl<T: Lanes<N>, const N: usize> From<[T; N]> for Vector<T, N> {
    fn from(lanes: [T; N]) -> Self {
        Self::from_array(lanes)
    }
}

impl<T: Lanes<N>, const N: usize> From<Vector<T, N>> for [T; N] {
    fn from(vector: Vector<T, N>) -> Self {
        vector.lanes
    }
}

impl<T: Lanes<N>, const N: usize> Deref for Vector<T, N> {
    type Target = [T; N];

    fn deref(&self) -> &[T; N] {
        &self.lanes
    }
}

impl<T: Lanes<N>, const N: usize> DerefMut for Vector<T, N> {
    fn deref_mut(&mut self) -> &mut [T; N] {
        &mut self.lanes
    }
}

impl<T: Lanes<N>, const N: usize> Default for Vector<T, N> {
    fn default() -> Self {
        Self::zeroed()
    }
}

// Kernels leave anything in the spare lane, so comparing and hashing must not see it.
impl<T: Lanes<N> + PartialEq, const N: usize> PartialEq for Vector<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.lanes == other.lanes
    }
}

impl<T: Lanes<N> + Eq, const N: usize> Eq for Vector<T, N> {}

impl<T: Lanes<N> + Hash, const N: usize> Hash for Vector<T, N> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.lanes.hash(state);
    }
}

impl<T: Lanes<N> + fmt::Debug, const N: usize> fmt::Debug for Vector<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tuple = f.debug_tuple(T::VECTOR.rust_name);
        for lane in &self.lanes {
            tuple.field(lane);
        }
        tuple.finish()
    }
}
