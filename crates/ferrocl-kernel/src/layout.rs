//! The host's types as the generator's, and reading a value's scalars.
#![allow(unsafe_code)]

use ferrocl_core::types::{ClType, FieldType, TypeInfo};
use ferrocl_ir::{Field, Scalar, Struct, Type};

/// The type as hand-written OpenCL C knows it, by its declaration.
pub(crate) fn declared(info: &'static TypeInfo) -> Type {
    if !info.is_struct() {
        return builtin(info);
    }
    let fields = info.fields.iter().map(|field| Field {
        name: field.name,
        ty: of_field(&field.ty, declared),
        offset: field.offset,
    });
    let (size, align) = (info.size, info.align);
    Type::laid_out(Struct { declared_as: Some(info.name), fields: fields.collect(), size, align })
}

/// The type as a Rust kernel knows it: by Rust's names, and with the bits of each half in a `u16`,
/// which every device has. A transparent wrapper keeps its field, unless that is an array.
pub(crate) fn in_kernel(info: &'static TypeInfo) -> Type {
    if let Some((name, wrapped)) = info.wrapped {
        let ty = in_kernel(wrapped);
        return if matches!(ty, Type::Array(_)) { ty } else { Type::record([(name, ty)]) };
    }
    if info.is_array() {
        return of_field(&info.as_field(), in_kernel);
    }
    if info.is_struct() {
        let fields = info.fields.iter().map(|field| Field {
            name: field.rust_name,
            ty: of_field(&field.ty, in_kernel),
            offset: field.offset,
        });
        let (size, align) = (info.size, info.align);
        return Type::laid_out(Struct { declared_as: None, fields: fields.collect(), size, align });
    }
    match builtin(info) {
        Type::Scalar(Scalar::F16) => Scalar::U16.into(),
        Type::Vector(Scalar::F16, lanes) => Type::Vector(Scalar::U16, lanes),
        // A complex number, which has a vector's name but not its alignment.
        Type::Vector(part, 2) if info.align < info.size => {
            Type::record([("re", part.into()), ("im", part.into())])
        }
        ty => ty,
    }
}

fn of_field(field: &FieldType, of_single: fn(&'static TypeInfo) -> Type) -> Type {
    match field {
        FieldType::Single(info) => of_single(info),
        FieldType::Array(element, len) => Type::array(of_field(element, of_single), *len),
    }
}

fn builtin(info: &TypeInfo) -> Type {
    let name = info.name.trim_end_matches(|c: char| c.is_ascii_digit());
    let scalar = Scalar::NUMBERS.into_iter().find(|scalar| scalar.name() == name);
    let scalar = scalar.expect("a ClType with no fields is a scalar or a vector");
    info.name[name.len()..].parse().map_or(scalar.into(), |lanes| Type::Vector(scalar, lanes))
}

/// The bits of `value`, if it is one scalar.
pub(crate) fn read_number<T: ClType>(value: &T) -> Option<u64> {
    let is_scalar = const {
        let is_vector = matches!(T::INFO.name.as_bytes(), [.., b'0'..=b'9']);
        !(is_vector || T::INFO.is_struct() || T::INFO.wrapped.is_some())
    };
    // SAFETY: a scalar has no padding.
    is_scalar.then(|| unsafe { read_bits(value, 0, size_of::<T>()) })
}

/// Visits the scalars of `value` in order, with the offset and the bits of each. `ty` must be made
/// from `T::INFO`. Padding is not read.
pub(crate) fn read_scalars<T: ClType>(
    value: &T,
    ty: Type,
    mut visit: impl FnMut(Scalar, usize, u64),
) {
    ty.for_each_scalar(0, &mut |scalar, offset| {
        // SAFETY: `ClType` promises that a field is there.
        visit(scalar, offset, unsafe { read_bits(value, offset, scalar.size()) });
    });
}

/// # Safety
///
/// A scalar of `size` bytes is at `offset`, and no padding.
unsafe fn read_bits<T>(value: &T, offset: usize, size: usize) -> u64 {
    assert!(offset + size <= size_of::<T>());
    // SAFETY: the bytes are inside `value`, and initialised.
    unsafe {
        let at = std::ptr::from_ref(value).cast::<u8>().add(offset);
        match size {
            1 => at.read().into(),
            2 => at.cast::<u16>().read_unaligned().into(),
            4 => at.cast::<u32>().read_unaligned().into(),
            _ => at.cast::<u64>().read_unaligned(),
        }
    }
}
