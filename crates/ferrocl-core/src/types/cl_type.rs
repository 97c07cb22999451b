//! The trait of types that a kernel can take, and how they describe themselves.
#![allow(unsafe_code)]

/// A type with an OpenCL C counterpart: an element of a buffer, or a kernel's argument.
///
/// Integers of fixed width, floats, [`Half`](super::Half) and [vectors](super::Vector) have it;
/// `bool` and `usize` do not, as their size on a device is not the host's. Structs get it from
/// `#[derive(ClType)]`.
///
/// # Safety
///
/// [`INFO`](Self::INFO) must give the true size and field layout of `Self`. Launches rely on it
/// to keep a kernel from reading past an argument.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no OpenCL C counterpart",
    note = "use a number of fixed width such as `u32`, a vector such as `Float4`, or a struct with `#[derive(ClType)]`"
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
    pub fields: &'static [FieldInfo],
}

impl TypeInfo {
    /// Describes `T` as a type that OpenCL C has built in.
    pub(super) const fn builtin<T>(name: &'static str, rust_name: &'static str) -> Self {
        Self { name, rust_name, size: size_of::<T>(), align: align_of::<T>(), fields: &[] }
    }

    /// Whether this is a struct, and not a scalar or a vector.
    pub const fn is_struct(&self) -> bool {
        !self.fields.is_empty()
    }
}

/// One field of a struct.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct FieldInfo {
    /// The field's name in OpenCL C.
    pub name: &'static str,
    /// Bytes from the start of the struct.
    pub offset: usize,
    /// What the field holds.
    pub ty: FieldType,
}

/// What a struct's field holds.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum FieldType {
    /// A scalar, a vector or another struct.
    Single(&'static TypeInfo),
    /// An array: its element and its length.
    Array(&'static FieldType, usize),
}

impl FieldType {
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

/// A type that a field of a shared struct may have: a [`ClType`], or an array of such fields.
///
/// # Safety
///
/// Every bit pattern must be a valid `Self`, and [`TYPE`](Self::TYPE) must give its true layout.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a struct that is shared with kernels",
    note = "use a number of fixed width such as `u32`, a vector such as `Float4`, a struct with `#[derive(ClType)]`, or an array of these"
)]
pub unsafe trait ClField: Copy {
    /// The field's layout.
    const TYPE: FieldType;
}

// SAFETY: `ClType` promises both.
#[diagnostic::do_not_recommend]
unsafe impl<T: ClType> ClField for T {
    const TYPE: FieldType = FieldType::Single(T::INFO);
}

// SAFETY: an array is its elements and nothing else.
unsafe impl<T: ClField, const N: usize> ClField for [T; N] {
    const TYPE: FieldType = {
        assert!(N > 0, "OpenCL C has no arrays of length 0");
        FieldType::Array(&T::TYPE, N)
    };
}
