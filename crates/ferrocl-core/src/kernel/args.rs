//! What can be passed to a kernel.

use std::marker::PhantomData;

use super::value::{Kind, Role, Value};
use crate::memory::bytes_of;
use crate::types::ClType;
use crate::{Buffer, BufferSlice, DeviceQueue, Image, Pipe, Pixel, Sampler, SliceMut, SliceRef};

/// One argument of a launch.
///
/// | parameter | argument |
/// |---|---|
/// | `float a`, `int4 v`, a struct | a value of that [`ClType`] |
/// | `global T*`, `constant T*` | `&buffer` to read, `&mut buffer` to write, a slice of one, [`FromStart`] or [`Null`] |
/// | `local T*` | [`Local<T>`] |
/// | `read_only image2d_t` | `&image`; `&mut image` for `write_only` and `read_write` |
/// | `sampler_t`, `queue_t`, `pipe T` | `&sampler`, `&device_queue`, `&mut pipe` |
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a kernel's argument",
    note = "pass numbers of fixed width (`len as u32`, not a `usize`), and buffers as `&buffer` or `&mut buffer`"
)]
pub trait Arg {
    #[doc(hidden)]
    fn value(&self) -> Value<'_>;
}

/// All the arguments of a launch: one [`Arg`], a tuple of up to 24, or a list made at run time, as
/// `&[&dyn Arg]` or `&[Box<dyn Arg>]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of kernel arguments",
    note = "pass a tuple of numbers of fixed width (`len as u32`, not a `usize`), `&buffer` and `&mut buffer`"
)]
pub trait Args {
    #[doc(hidden)]
    fn with_values<R>(&self, body: impl FnOnce(&[Value<'_>]) -> R) -> R;
}

/// `len` elements of local memory for each work-group, for a `local T*` parameter.
#[derive(Clone, Copy, Debug)]
pub struct Local<T> {
    len: usize,
    element: PhantomData<T>,
}

impl<T: ClType> Local<T> {
    /// Room for `len` elements.
    pub fn new(len: usize) -> Self {
        Self { len, element: PhantomData }
    }
}

/// A null pointer for a `global` or `constant` parameter.
#[derive(Clone, Copy, Debug)]
pub struct Null;

/// Passes the start of a slice's allocation, to a kernel that adds
/// [`offset`](BufferSlice::offset) itself. Unlike a sub-buffer, such a slice may start anywhere.
///
/// The kernel still touches only the slice's own elements.
#[derive(Clone, Copy, Debug)]
pub struct FromStart<B>(pub B);

/// Names shared virtual memory that the kernel reaches through a stored pointer: `Indirect(&buffer)`
/// if it reads it, `Indirect(&mut buffer)` if it writes it. It fills no parameter.
#[doc(alias = "clSetKernelExecInfo")]
#[derive(Clone, Copy, Debug)]
pub struct Indirect<B>(pub B);

impl<T: ClType> Arg for T {
    #[inline]
    fn value(&self) -> Value<'_> {
        Value(Kind::Data { ty: T::INFO, bytes: bytes_of(std::slice::from_ref(self)) })
    }
}

impl<T: ClType> Arg for Local<T> {
    #[inline]
    fn value(&self) -> Value<'_> {
        Value(Kind::Local { ty: T::INFO, len: self.len })
    }
}

impl Arg for Null {
    fn value(&self) -> Value<'_> {
        Value(Kind::Null)
    }
}

impl Arg for &Sampler {
    fn value(&self) -> Value<'_> {
        Value(Kind::Sampler(self))
    }
}

impl Arg for &DeviceQueue {
    fn value(&self) -> Value<'_> {
        Value(Kind::Queue(self))
    }
}

impl<T: ClType> Arg for &mut Pipe<T> {
    fn value(&self) -> Value<'_> {
        Value(Kind::Memory { view: &self.view, role: Role::Pipe(T::INFO), writes: true })
    }
}

macro_rules! image_args {
    ($($Borrow:ty: $writes:literal),+) => {$(
        impl<P: Pixel> Arg for $Borrow {
            fn value(&self) -> Value<'_> {
                let role = Role::Image { kind: self.kind(), is_depth: self.is_depth() };
                Value(Kind::Memory { view: &self.view, role, writes: $writes })
            }
        }
    )+};
}

image_args!(&Image<P>: false, &mut Image<P>: true);

macro_rules! buffer_args {
    ($($Borrow:ty: $writes:literal),+) => {$(
        impl<T: ClType> Arg for $Borrow {
            #[inline]
            fn value(&self) -> Value<'_> {
                Value(Kind::Memory { view: &self.view, role: Role::Buffer(T::INFO), writes: $writes })
            }
        }

        impl<T: ClType> Arg for FromStart<$Borrow> {
            #[inline]
            fn value(&self) -> Value<'_> {
                Value(Kind::Memory { view: &self.0.view, role: Role::FromStart(T::INFO), writes: $writes })
            }
        }

        impl<T: ClType> Arg for Indirect<$Borrow> {
            fn value(&self) -> Value<'_> {
                Value(Kind::Memory { view: &self.0.view, role: Role::Indirect, writes: $writes })
            }
        }
    )+};
}

buffer_args!(
    &Buffer<T>: false, &BufferSlice<T>: false, &SliceRef<'_, T>: false, &SliceMut<'_, T>: false,
    &mut Buffer<T>: true, &mut BufferSlice<T>: true, &mut SliceMut<'_, T>: true
);

#[diagnostic::do_not_recommend]
impl<A: Arg> Args for A {
    #[inline]
    fn with_values<R>(&self, body: impl FnOnce(&[Value<'_>]) -> R) -> R {
        body(&[self.value()])
    }
}

macro_rules! listed_args {
    ($($List:ty),+) => {$(
        impl Args for $List {
            fn with_values<R>(&self, body: impl FnOnce(&[Value<'_>]) -> R) -> R {
                body(&self.iter().map(|arg| (**arg).value()).collect::<Vec<_>>())
            }
        }
    )+};
}

listed_args!(&[&dyn Arg], &Vec<&dyn Arg>, &[Box<dyn Arg + '_>], &Vec<Box<dyn Arg + '_>>);

macro_rules! tuple_args {
    ($($First:ident $($Rest:ident)*)?) => {
        impl<$($First: Arg, $($Rest: Arg),*)?> Args for ($($First, $($Rest),*)?) {
            #[inline]
            #[allow(non_snake_case)]
            fn with_values<Out>(&self, body: impl FnOnce(&[Value<'_>]) -> Out) -> Out {
                let ($($First, $($Rest),*)?) = self;
                body(&[$($First.value(), $($Rest.value()),*)?])
            }
        }
        $(tuple_args!($($Rest)*);)?
    };
}

tuple_args!(A B C D E F G H I J K L M N O P Q R S T U V W X);
