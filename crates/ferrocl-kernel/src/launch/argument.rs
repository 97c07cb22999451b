//! A kernel's arguments, with their Rust types erased.
#![allow(missing_docs)]

use std::any::{Any, TypeId};

use ferrocl_core::constants::{ChannelType, MemObjectType};
use ferrocl_core::types::ClType;
use ferrocl_core::{Arg, BufferSlice, FromStart, Image, Pixel, Queue};
use ferrocl_ir::{Scalar, Type};

use crate::library::{AtomicNumber, Texel};
use crate::link::Data;
use crate::lower::{Access, Role};

type Visit<'a> = &'a mut dyn FnMut(Scalar, usize, u64);

/// Each constructor gives a role only to a borrow that allows it.
pub struct Argument<'a> {
    pub(super) name: &'static str,
    pub(super) role: Role,
    pub(super) type_id: TypeId,
    pub(super) ty: fn() -> Type,
    pub(super) measures: Measures,
    content: Content<'a>,
}

/// All that a launch's size and checks take from an argument.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Measures {
    /// Of a buffer.
    pub offset: usize,
    pub len: usize,
    /// Of a view or an image, with the slowest axis first.
    pub shape: [usize; 3],
    /// What is wrong with it, whatever the launch.
    pub problem: Option<&'static str>,
}

enum Content<'a> {
    Number(u64),
    Compound(&'a dyn Any, fn(&dyn Any, Type, Visit<'_>)),
    Memory(&'a dyn Memory),
}

pub(super) trait Memory: Arg {
    /// The offset and the length of a buffer.
    fn range(&self) -> (usize, usize);
    fn on_queue(&self, body: &mut dyn FnMut(&Queue));
}

macro_rules! buffers {
    ($($Borrow:ty),*) => {$(
        impl<T: ClType> Memory for FromStart<$Borrow> {
            fn range(&self) -> (usize, usize) {
                (self.0.offset(), self.0.len())
            }

            fn on_queue(&self, body: &mut dyn FnMut(&Queue)) {
                self.0.on_queue(body)
            }
        }
    )*};
}

buffers!(&BufferSlice<T>, &mut BufferSlice<T>);

impl<P: Pixel> Memory for &Image<P> {
    fn range(&self) -> (usize, usize) {
        (0, 0)
    }

    fn on_queue(&self, body: &mut dyn FnMut(&Queue)) {
        body(&self.queue())
    }
}

macro_rules! roles {
    ($($constructor:ident($Borrow:ty $(, $len:ident)?) $Bound:ident $role:expr;)*) => {$(
        pub fn $constructor<T: $Bound>(name: &'static str, buffer: &'a FromStart<$Borrow> $(, $len: usize)?) -> Self {
            Self::new::<T, _>(name, $role, Content::Memory(buffer))
        }
    )*};
}

impl<'a> Argument<'a> {
    fn new<T: Data<M>, M>(name: &'static str, role: Role, content: Content<'a>) -> Self {
        let (offset, len) = if let Content::Memory(it) = content { it.range() } else { (0, 0) };
        let measures = Measures { offset, len, shape: [1; 3], problem: None };
        Self { name, role, type_id: TypeId::of::<T>(), ty: T::ty, measures, content }
    }

    pub fn value<T: Data<M>, M>(name: &'static str, value: &'a T) -> Self {
        let scalars = |value: &dyn Any, ty, visit: Visit<'_>| {
            value.downcast_ref::<T>().inspect(|value| value.scalars(ty, visit));
        };
        let content = value.number().map_or(Content::Compound(value, scalars), Content::Number);
        Self::new::<T, M>(name, Role::Value, content)
    }

    roles! {
        element(&BufferSlice<T>) ClType Role::Element(Access::Read);
        element_mut(&mut BufferSlice<T>) ClType Role::Element(Access::Write);
        chunk(&BufferSlice<T>, len) ClType Role::Chunk(Access::Read, len);
        chunk_mut(&mut BufferSlice<T>, len) ClType Role::Chunk(Access::Write, len);
        row(&BufferSlice<T>) ClType Role::Row(Access::Read);
        row_mut(&mut BufferSlice<T>) ClType Role::Row(Access::Write);
        slice(&BufferSlice<T>) ClType Role::Slice;
        atomics(&mut BufferSlice<T>) AtomicNumber Role::Atomics;
    }

    pub fn view<T: ClType, const D: usize>(
        name: &'static str,
        buffer: &'a FromStart<&BufferSlice<T>>,
        shape: [usize; D],
    ) -> Self {
        const { assert!(D == 2 || D == 3) };
        let shape = std::array::from_fn(|axis| shape.get(axis).copied().unwrap_or(1));
        let argument = Self::new::<T, _>(name, Role::View(D), Content::Memory(buffer));
        Self { measures: Measures { shape, ..argument.measures }, ..argument }
    }

    pub fn texture<T: Texel, const D: usize>(
        name: &'static str,
        image: &'a &Image<impl Pixel>,
    ) -> Self {
        use ChannelType::*;
        const { assert!(D == 2 || D == 3) };
        let [width, height, depth] = image.shape().size();
        let (kind, shape) = match D {
            2 => (MemObjectType::Image2d, [height, width, 1]),
            _ => (MemObjectType::Image3d, [depth, height, width]),
        };
        let (channel, advice) = match image.format().channel_type {
            SignedInt8 | SignedInt16 | SignedInt32 => {
                (TypeId::of::<i32>(), "its format is read as `i32`")
            }
            UnsignedInt8 | UnsignedInt16 | UnsignedInt32 => {
                (TypeId::of::<u32>(), "its format is read as `u32`")
            }
            _ => (TypeId::of::<f32>(), "its format is read as `f32`"),
        };
        let problem = match image.kind() == kind {
            true => (channel != TypeId::of::<T>()).then_some(advice),
            false => Some("the image has other dimensions than the parameter"),
        };
        let argument = Self::new::<ferrocl_core::types::Vector<T, 4>, _>(
            name,
            Role::Image(D),
            Content::Memory(image),
        );
        Self { measures: Measures { shape, problem, ..argument.measures }, ..argument }
    }

    pub(super) fn memory(&self) -> Option<&'a dyn Memory> {
        if let Content::Memory(memory) = self.content { Some(memory) } else { None }
    }

    /// The bits of a value that is one scalar.
    pub(super) fn bits(&self) -> u64 {
        if let Content::Number(bits) = self.content { bits } else { 0 }
    }

    /// Visits the scalars of any other value, whose type is `ty`.
    pub(super) fn scalars(&self, ty: Type, visit: Visit<'_>) {
        if let Content::Compound(value, scalars) = self.content {
            scalars(value, ty, visit);
        }
    }
}
