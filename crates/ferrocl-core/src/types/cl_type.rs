//! The trait of types that a kernel can take, and how they describe themselves.
#![allow(unsafe_code)]

use bytemuck::Pod;

use super::name::{Name, starts_with};

/// A type with an OpenCL C counterpart: an element of a buffer, or a kernel's argument.
///
/// Integers of fixed width, floats, [`Half`](super::Half), [vectors](super::Vector) and arrays of
/// those that are `Pod` have it; `bool` and `usize` do not, as their size on a device is not the host's.
/// Structs get it from `#[derive(ClType)]`.
///
/// # Safety
///
/// [`INFO`](Self::INFO) must give the true size and field layout of `Self`. Launches rely on it
/// to keep a kernel from reading past an argument.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no OpenCL C counterpart",
    note = "use a number of fixed width such as `u32`, a vector such as `Float4`, an array, or a struct with `#[derive(ClType)]`",
    note = "write `u8` for a `bool`, `i8` for C's `char`, `u32` or `i32` for an enum, and `u32` or `u64` for a `usize`"
)]
pub unsafe trait ClType: bytemuck::AnyBitPattern + Send + Sync {
    /// The type's OpenCL C name and its layout.
    const INFO: &'static TypeInfo;
}

/// The name and layout of a [`ClType`].
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct TypeInfo {
    /// The name in OpenCL C, such as `uint` or `float4`.
    pub name: &'static str,
    /// The name in Rust, such as `u32` or `Float4`.
    pub rust_name: &'static str,
    /// The size in bytes.
    pub size: usize,
    /// The alignment in bytes.
    pub align: usize,
    /// A struct's fields in order. Scalars and vectors have none.
    ///
    /// C can neither assign an array nor pass one by value, so an array is described as a struct
    /// around it, whose one field is `items`.
    pub fields: &'static [FieldInfo],
    /// For a `repr(transparent)` struct, its field's name in Rust and that field's type. OpenCL C
    /// knows it as that type.
    pub wrapped: Option<(&'static str, &'static TypeInfo)>,
}

impl TypeInfo {
    /// Describes `T` as a type that OpenCL C has built in.
    pub(super) const fn builtin<T>(name: &'static str, rust_name: &'static str) -> Self {
        Self {
            name,
            rust_name,
            size: size_of::<T>(),
            align: align_of::<T>(),
            fields: &[],
            wrapped: None,
        }
    }

    /// Whether this has [`fields`](Self::fields), and so is neither a scalar nor a vector.
    pub const fn is_struct(&self) -> bool {
        !self.fields.is_empty()
    }

    /// Whether this is a Rust array, or a transparent wrapper of one.
    pub const fn is_array(&self) -> bool {
        starts_with(self.name, ARRAY_PREFIX)
    }

    /// This type as a struct's field, where an array needs no struct around it.
    pub const fn as_field(&'static self) -> FieldType {
        if self.is_array() { self.fields[0].ty } else { FieldType::Single(self) }
    }
}

/// One field of a struct.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct FieldInfo {
    /// The field's name in OpenCL C.
    pub name: &'static str,
    /// Its name in Rust, which is a number in a tuple struct.
    pub rust_name: &'static str,
    /// Bytes from the start of the struct.
    pub offset: usize,
    /// What the field holds.
    pub ty: FieldType,
}

/// What a struct's field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FieldType {
    /// A scalar, a vector or another struct.
    Single(&'static TypeInfo),
    /// An array: its element and its length.
    Array(&'static FieldType, usize),
}

impl FieldType {
    #[doc(hidden)]
    pub const fn array(element: &'static Self, len: usize) -> Self {
        assert!(len > 0, "OpenCL C has no arrays of length 0");
        Self::Array(element, len)
    }

    /// The size in bytes.
    pub const fn size(&self) -> usize {
        match self {
            Self::Single(info) => info.size,
            Self::Array(element, len) => element.size() * *len,
        }
    }

    /// The type that is left when all array dimensions are taken off.
    pub const fn element(&self) -> &'static TypeInfo {
        match self {
            Self::Single(info) => info,
            Self::Array(element, _) => element.element(),
        }
    }
}

/// What a field of a shared struct holds, alone or in an array: any [`ClType`].
///
/// # Safety
///
/// Every bit pattern must be a valid `Self`, and [`TYPE`](Self::TYPE) must give its true layout.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a struct that is shared with kernels",
    note = "use a number of fixed width such as `u32`, a vector such as `Float4`, a struct with `#[derive(ClType)]`, or an array of these",
    note = "write `u8` for a `bool`, `i8` for C's `char`, `u32` or `i32` for an enum, and `u64` for a pointer"
)]
pub unsafe trait ClField: Copy {
    /// The field's layout.
    const TYPE: FieldType;
}

// SAFETY: `ClType` promises both.
#[diagnostic::do_not_recommend]
unsafe impl<T: ClType> ClField for T {
    const TYPE: FieldType = T::INFO.as_field();
}

/// How the OpenCL C name of the struct around an array starts.
const ARRAY_PREFIX: &str = "ferrocl_array_";

// SAFETY: an array is its elements and nothing else.
#[diagnostic::do_not_recommend]
unsafe impl<T: ClType + Pod, const N: usize> ClType for [T; N] {
    const INFO: &'static TypeInfo = {
        &TypeInfo {
            name: const { &Name::of(ARRAY_PREFIX).number(N as u64).text("_").text(T::INFO.name) }
                .as_str(),
            rust_name: const {
                &Name::of("[").text(T::INFO.rust_name).text("; ").number(N as u64).text("]")
            }
            .as_str(),
            size: size_of::<Self>(),
            align: align_of::<Self>(),
            fields: &[FieldInfo {
                name: "items",
                rust_name: "items",
                offset: 0,
                ty: FieldType::array(&T::TYPE, N),
            }],
            wrapped: None,
        }
    };
}
