//! The types of values and variables.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::{LazyLock, Mutex, PoisonError};

/// A number or a truth value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Scalar {
    /// An `int` that is 0 or 1.
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    /// Every scalar but `Bool`.
    pub const NUMBERS: [Self; 11] = {
        use Scalar::*;
        [I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64]
    };

    /// The name in OpenCL C.
    pub const fn name(self) -> &'static str {
        match self {
            Self::I8 => "char",
            Self::I16 => "short",
            Self::Bool | Self::I32 => "int",
            Self::I64 => "long",
            Self::U8 => "uchar",
            Self::U16 => "ushort",
            Self::U32 => "uint",
            Self::U64 => "ulong",
            Self::F16 => "half",
            Self::F32 => "float",
            Self::F64 => "double",
        }
    }

    /// The size in bytes.
    pub const fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The size in bits.
    pub const fn bits(self) -> u32 {
        self.size() as u32 * 8
    }

    /// Whether it is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// Whether it is a float.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// Whether it is a signed or unsigned integer.
    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Self::Bool)
    }

    /// The unsigned integer of the same size.
    pub const fn unsigned(self) -> Self {
        match self.size() {
            1 => Self::U8,
            2 => Self::U16,
            4 => Self::U32,
            _ => Self::U64,
        }
    }

    /// The integer that the low bits of `bits` stand for in this type.
    pub const fn integer(self, bits: u64) -> i128 {
        let spare = 64 - self.bits();
        match self.is_signed() {
            true => ((bits << spare) as i64 >> spare) as i128,
            false => (bits << spare >> spare) as i128,
        }
    }

    /// The least and the greatest integer of this type.
    pub const fn limits(self) -> (i128, i128) {
        match self {
            Self::Bool => (0, 1),
            _ if self.is_signed() => (-(1 << (self.bits() - 1)), (1 << (self.bits() - 1)) - 1),
            _ => (0, (1 << self.bits()) - 1),
        }
    }
}

/// The type of a value. Arrays and structs are values too, and are copied whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A number or a truth value.
    Scalar(Scalar),
    /// 2, 3, 4, 8 or 16 numbers.
    Vector(Scalar, u8),
    /// Made by [`Type::array`].
    Array(&'static Array),
    /// Made by [`Type::record`] or [`Type::laid_out`].
    Struct(&'static Struct),
}

/// A fixed number of elements.
#[derive(Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Array {
    pub element: Type,
    pub len: usize,
}

/// Fields at known offsets.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    /// Its name, if the surrounding source declares it, with the fields' names and plain arrays.
    /// Otherwise the emitter declares it, and no name reaches the source.
    pub declared_as: Option<&'static str>,
    /// In the order of their offsets.
    pub fields: Vec<Field>,
    /// The size in bytes.
    pub size: usize,
    /// The alignment in bytes.
    pub align: usize,
}

/// One field of a [`Struct`].
#[derive(Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Field {
    pub name: &'static str,
    pub ty: Type,
    pub offset: usize,
}

/// Each distinct type is kept once, for good, which lets `Type` be `Copy`.
struct Interned<T: 'static>(LazyLock<Mutex<HashSet<&'static T>>>);

impl<T: Eq + Hash> Interned<T> {
    fn get(&self, value: T) -> &'static T {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.get(&value).copied().unwrap_or_else(|| {
            let kept = &*Box::leak(Box::new(value));
            all.insert(kept);
            kept
        })
    }
}

impl Type {
    /// A truth value.
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    /// What indices and lengths are.
    pub const INDEX: Self = Self::Scalar(Scalar::U64);

    /// An array of `len` elements.
    pub fn array(element: Type, len: usize) -> Self {
        static ARRAYS: Interned<Array> = Interned(LazyLock::new(Mutex::default));
        Self::Array(ARRAYS.get(Array { element, len }))
    }

    /// A struct with the layout that the host gives it.
    pub fn laid_out(definition: Struct) -> Self {
        static STRUCTS: Interned<Struct> = Interned(LazyLock::new(Mutex::default));
        Self::Struct(STRUCTS.get(definition))
    }

    /// A struct with the layout that C gives it.
    pub fn record(fields: impl IntoIterator<Item = (&'static str, Type)>) -> Self {
        let (mut end, mut align) = (0usize, 1);
        let placed = fields.into_iter().map(|(name, ty)| {
            let offset = end.next_multiple_of(ty.align());
            (end, align) = (offset + ty.size(), align.max(ty.align()));
            Field { name, ty, offset }
        });
        let fields = placed.collect();
        let size = end.next_multiple_of(align);
        Self::laid_out(Struct { declared_as: None, fields, size, align })
    }

    /// The size in bytes.
    pub fn size(self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Vector(scalar, lanes) => scalar.size() * usize::from(lanes).next_power_of_two(),
            Self::Array(array) => array.element.size().saturating_mul(array.len),
            Self::Struct(definition) => definition.size,
        }
    }

    /// The alignment in bytes.
    pub fn align(self) -> usize {
        match self {
            Self::Scalar(_) | Self::Vector(..) => self.size(),
            Self::Array(array) => array.element.align(),
            Self::Struct(definition) => definition.align,
        }
    }

    /// The scalar that this is.
    pub fn scalar(self) -> Option<Scalar> {
        if let Self::Scalar(scalar) = self { Some(scalar) } else { None }
    }

    /// The scalar that this is, or that its lanes are.
    pub fn lane(self) -> Option<Scalar> {
        if let Self::Scalar(lane) | Self::Vector(lane, _) = self { Some(lane) } else { None }
    }

    /// How many lanes, elements or fields it has.
    pub fn part_count(self) -> usize {
        match self {
            Self::Scalar(_) => 0,
            Self::Vector(_, lanes) => lanes.into(),
            Self::Array(array) => array.len,
            Self::Struct(definition) => definition.fields.len(),
        }
    }

    /// The type of a lane, element or field, and its offset in bytes.
    pub fn part(self, index: usize) -> Option<(Type, usize)> {
        match self {
            _ if index >= self.part_count() => None,
            Self::Scalar(lane) | Self::Vector(lane, _) => Some((lane.into(), index * lane.size())),
            Self::Array(array) => Some((array.element, index * array.element.size())),
            Self::Struct(it) => Some((it.fields[index].ty, it.fields[index].offset)),
        }
    }

    /// The type and offset of each lane, element or field.
    pub fn parts(self) -> impl Iterator<Item = (Type, usize)> {
        (0..).map_while(move |index| self.part(index))
    }

    /// Visits all the scalars in it, in order, with their offsets from `start`.
    pub fn for_each_scalar(self, start: usize, visit: &mut impl FnMut(Scalar, usize)) {
        match self {
            Self::Scalar(scalar) => visit(scalar, start),
            _ => self.parts().for_each(|(ty, offset)| ty.for_each_scalar(start + offset, visit)),
        }
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        Self::Scalar(scalar)
    }
}
