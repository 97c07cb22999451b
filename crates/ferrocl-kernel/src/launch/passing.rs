//! From a kernel's arguments in Rust to those of its OpenCL C, with no allocation.

use ferrocl_core::types::Uint4;
use ferrocl_core::{Arg, Null, Overwrite};
use ferrocl_ir::{Scalar, Type, VALUE_CHUNK};

use super::Argument;
use super::size::Size;
use crate::lower::Input;

/// What the library passes with no allocation, less the two of a kernel that can fail.
pub(super) const MOST_ARGS: usize = 62;
/// Most kernels have no more, and a shorter list is quicker to set up.
const FEW_ARGS: usize = 8;

/// How many parameters of the OpenCL C an input of this type fills.
pub(super) fn arg_count(input: Input, ty: Type) -> usize {
    match (input, ty.scalar()) {
        (Input::Value(_), None) => ty.size().div_ceil(VALUE_CHUNK),
        _ => 1,
    }
}

/// The bits of an input that is a scalar.
pub(super) fn number(arguments: &[Argument<'_>], size: &Size, input: Input, ty: Type) -> u64 {
    let number = match input {
        Input::Side(axis) => size.shape[axis],
        Input::Extent(k, axis) => arguments[k].shape[axis],
        Input::Len(k) => arguments[k].len(),
        Input::RowLen(k) => arguments[k].len() / size.items,
        Input::Offset(k) => arguments[k].offset(),
        Input::Value(k) | Input::Memory(k) | Input::Overwritten(k) => {
            let mut all = 0;
            arguments[k].scalars(ty, &mut |_, _, bits| all = bits);
            return all;
        }
    };
    number as u64
}

macro_rules! slots {
    ($($($Scalar:ident)|+ $Slot:ident($ty:ty) $from_bits:expr;)*) => {
        #[derive(Clone, Copy)]
        enum Slot<'a> {
            $($Slot($ty),)*
            Chunk(Uint4),
            Memory(&'a dyn Arg),
            Overwritten(Overwrite<&'a dyn Arg>),
        }

        impl Slot<'_> {
            fn of(scalar: Scalar, bits: u64) -> Self {
                match scalar {
                    $($(Scalar::$Scalar)|+ => Self::$Slot($from_bits(bits as _)),)*
                }
            }

            fn arg(&self) -> &dyn Arg {
                match self {
                    $(Self::$Slot(number) => number,)*
                    Self::Chunk(chunk) => chunk,
                    Self::Memory(memory) => *memory,
                    Self::Overwritten(memory) => memory,
                }
            }
        }
    };
}

slots! {
    I8 I8(i8) std::convert::identity; I16 I16(i16) std::convert::identity;
    Bool | I32 I32(i32) std::convert::identity; I64 I64(i64) std::convert::identity;
    U8 U8(u8) std::convert::identity; F16 | U16 U16(u16) std::convert::identity;
    U32 U32(u32) std::convert::identity; U64 U64(u64) std::convert::identity;
    F32 F32(f32) f32::from_bits; F64 F64(f64) f64::from_bits;
}

/// `inputs` fill at most [`MOST_ARGS`] parameters.
pub(super) fn with_args<R>(
    arguments: &[Argument<'_>],
    size: &Size,
    inputs: &[(Input, Type)],
    body: impl FnOnce(&[&dyn Arg]) -> R,
) -> R {
    match inputs.iter().map(|&(input, ty)| arg_count(input, ty)).sum() {
        ..=FEW_ARGS => with_slots::<FEW_ARGS, R>(arguments, size, inputs, body),
        _ => with_slots::<MOST_ARGS, R>(arguments, size, inputs, body),
    }
}

fn with_slots<const N: usize, R>(
    arguments: &[Argument<'_>],
    size: &Size,
    inputs: &[(Input, Type)],
    body: impl FnOnce(&[&dyn Arg]) -> R,
) -> R {
    let (mut slots, mut filled) = ([Slot::Chunk(Uint4::splat(0)); N], 0);
    for &(input, ty) in inputs {
        let memory = |k: usize| arguments[k].memory().map_or(&Null as &dyn Arg, |memory| memory);
        match (input, ty) {
            (Input::Memory(k), _) => slots[filled] = Slot::Memory(memory(k)),
            (Input::Overwritten(k), _) => slots[filled] = Slot::Overwritten(Overwrite(memory(k))),
            (_, Type::Scalar(scalar)) => {
                slots[filled] = Slot::of(scalar, number(arguments, size, input, ty))
            }
            (Input::Value(k), _) => arguments[k].scalars(ty, &mut |scalar, offset, bits| {
                for (byte, at) in bits.to_le_bytes().into_iter().take(scalar.size()).zip(offset..) {
                    if let Slot::Chunk(chunk) = &mut slots[filled + at / VALUE_CHUNK] {
                        bytemuck::bytes_of_mut(chunk)[at % VALUE_CHUNK] = byte;
                    }
                }
            }),
            _ => unreachable!("the other inputs are scalars"),
        }
        filled += arg_count(input, ty);
    }
    body(&slots.each_ref().map(Slot::arg)[..filled])
}
