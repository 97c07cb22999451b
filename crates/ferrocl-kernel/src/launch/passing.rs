//! From a kernel's arguments in Rust to those of its OpenCL C, with no allocation.

use ferrocl_core::types::Uint4;
use ferrocl_core::{Arg, ArgValue, Args, Null, Overwrite};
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
pub(super) fn number(arguments: &[Argument<'_>], size: &Size, input: Input) -> u64 {
    let number = match input {
        Input::Side(axis) => size.shape[axis],
        Input::Extent(k, axis) => arguments[k].measures.shape[axis],
        Input::Len(k) => arguments[k].measures.len,
        Input::RowLen(k) => arguments[k].measures.len / size.items,
        Input::Offset(k) => arguments[k].measures.offset,
        Input::Value(k) | Input::Memory(k) | Input::Overwritten(k) => return arguments[k].bits(),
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

            fn value(&self) -> ArgValue<'_> {
                match self {
                    $(Self::$Slot(number) => number.value(),)*
                    Self::Chunk(chunk) => chunk.value(),
                    Self::Memory(memory) => memory.value(),
                    Self::Overwritten(memory) => memory.value(),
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

/// The arguments of the OpenCL C.
pub(super) struct Passed<'a> {
    pub arguments: &'a [Argument<'a>],
    pub size: &'a Size,
    pub inputs: &'a [(Input, Type)],
    /// How many parameters the inputs fill: at most [`MOST_ARGS`].
    pub count: usize,
}

impl Args for Passed<'_> {
    fn with_values<R>(&self, body: impl FnOnce(&[ArgValue<'_>]) -> R) -> R {
        match self.count {
            ..=FEW_ARGS => self.with_slots::<FEW_ARGS, R>(body),
            _ => self.with_slots::<MOST_ARGS, R>(body),
        }
    }
}

impl<'a> Passed<'a> {
    fn with_slots<const N: usize, R>(&self, body: impl FnOnce(&[ArgValue<'_>]) -> R) -> R {
        let (mut slots, mut values) = ([Slot::U8(0); N], [Null.value(); N]);
        let slots = &mut slots[..self.count];
        self.fill(slots);
        values.iter_mut().zip(&*slots).for_each(|(value, slot)| *value = slot.value());
        body(&values[..self.count])
    }

    fn fill(&self, mut slots: &mut [Slot<'a>]) {
        let Self { arguments, size, .. } = *self;
        for &(input, ty) in self.inputs {
            let (own, rest) = slots.split_at_mut(arg_count(input, ty));
            let memory = |k: usize| arguments[k].memory().map_or(&Null as &dyn Arg, |it| it);
            match (input, ty) {
                (Input::Memory(k), _) => own[0] = Slot::Memory(memory(k)),
                (Input::Overwritten(k), _) => own[0] = Slot::Overwritten(Overwrite(memory(k))),
                (_, Type::Scalar(scalar)) => {
                    own[0] = Slot::of(scalar, number(arguments, size, input))
                }
                (Input::Value(k), _) => fill_chunks(own, &arguments[k], ty),
                _ => unreachable!("the other inputs are scalars"),
            }
            slots = rest;
        }
    }
}

/// Spreads an array, a vector or a struct over its parameters.
fn fill_chunks(chunks: &mut [Slot<'_>], argument: &Argument<'_>, ty: Type) {
    chunks.fill(Slot::Chunk(Uint4::splat(0)));
    argument.scalars(ty, &mut |scalar, offset, bits| {
        for (byte, at) in bits.to_le_bytes().into_iter().take(scalar.size()).zip(offset..) {
            if let Slot::Chunk(chunk) = &mut chunks[at / VALUE_CHUNK] {
                bytemuck::bytes_of_mut(chunk)[at % VALUE_CHUNK] = byte;
            }
        }
    });
}
