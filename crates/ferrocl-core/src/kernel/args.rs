//! What can be passed to a kernel.

use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use super::value::{Kind, Role, Value};
use crate::memory::bytes_of;
use crate::order::Mode;
use crate::types::{ClType, Half, Lanes, Vector};
use crate::{Buffer, BufferSlice, DeviceQueue, Image, Pipe, Pixel, Sampler, SliceMut, SliceRef};

/// One argument of a launch.
///
/// | parameter | argument |
/// |---|---|
/// | `float a`, `int4 v`, a struct | a value of that [`ClType`], or a reference to one |
/// | `global T*`, `constant T*` | `&buffer` to read, `&mut buffer` to write, a slice of one, [`FromStart`], [`InPlace`], [`Null`], or an `Option` of these |
/// | `local T*` | [`Local<T>`] |
/// | `read_only image2d_t` | `&image`; `&mut image` for `write_only` and `read_write` |
/// | `sampler_t`, `queue_t`, `pipe T` | `&sampler`, `&device_queue`, `&mut pipe` |
///
/// A shared `Arc` or `Rc` of a buffer or image reads it. `&dyn Arg` and `Box<dyn Arg>` stand for any
/// argument, and [`Untyped`](super::Untyped) skips the check of one's type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a kernel's argument",
    note = "pass numbers of fixed width: `len as u32` for a `usize`, `flag as i32` for a `bool` or an enum",
    note = "pass a buffer as `&buffer` or `&mut buffer`, and host data through `Buffer::from_slice`",
    note = "a struct needs `#[derive(ClType)]`"
)]
pub trait Arg {
    #[doc(hidden)]
    fn value(&self) -> Value<'_>;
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
/// The kernel still touches only the slice's own elements. OpenCL forbids a command to use a buffer
/// beside its sub-buffer unless both are only read, so pass the other slices of that buffer likewise.
#[derive(Clone, Copy, Debug)]
pub struct FromStart<B>(pub B);

/// A buffer that is written, and that can be passed for several parameters of one launch.
///
/// ```
/// use ferrocl_core::{Buffer, InPlace, Program, with_default};
///
/// with_default(|| {
///     let source = "kernel void negate(global const int* in, global int* out) {
///         out[get_global_id(0)] = -in[get_global_id(0)];
///     }";
///     let mut numbers = Buffer::from_slice(&[1, 2])?;
///     let both = InPlace::new(&mut numbers);
///     // SAFETY: each work-item touches one element, and neither pointer is `restrict`.
///     unsafe { Program::build(source)?.kernel("negate")?.launch(2, (both, both))? };
///     assert_eq!(numbers.to_vec()?, [-1, -2]);
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct InPlace<'a, T: ClType>(&'a BufferSlice<T>);

impl<'a, T: ClType> InPlace<'a, T> {
    /// Borrows `buffer` for writing while any copy of the result is in use.
    pub fn new(buffer: &'a mut BufferSlice<T>) -> Self {
        Self(buffer)
    }
}

/// Names shared virtual memory that the kernel reaches through a stored pointer: `Indirect(&buffer)`
/// if it reads it, `Indirect(&mut buffer)` if it writes it. It fills no parameter.
#[doc(alias = "clSetKernelExecInfo")]
#[derive(Clone, Copy, Debug)]
pub struct Indirect<B>(pub B);

#[diagnostic::do_not_recommend]
impl<T: ClType> Arg for T {
    #[inline]
    fn value(&self) -> Value<'_> {
        Value(Kind::Data { ty: T::INFO, bytes: bytes_of(std::slice::from_ref(self)) })
    }
}

// One impl for every `&T` would overlap with the one above, so the derive adds each struct's own.
macro_rules! borrowed_values {
    ($([$($generics:tt)*] $Type:ty),+) => {$(
        impl<$($generics)*> Arg for &$Type {
            fn value(&self) -> Value<'_> {
                <$Type>::value(self)
            }
        }
    )+};
}

borrowed_values!(
    [] i8, [] u8, [] i16, [] u16, [] i32, [] u32, [] i64, [] u64, [] Half, [] f32, [] f64,
    [T: Lanes<N>, const N: usize] Vector<T, N>, [T: ClType + bytemuck::Pod, const N: usize] [T; N]
);
#[cfg(feature = "half")]
borrowed_values!([] half::f16);
#[cfg(feature = "num-complex")]
borrowed_values!([] num_complex::Complex<f32>, [] num_complex::Complex<f64>);

/// `None` is a null pointer.
impl<A: Arg> Arg for Option<A> {
    fn value(&self) -> Value<'_> {
        self.as_ref().map_or(Value(Kind::Null), A::value)
    }
}

macro_rules! dynamic_args {
    ($($Pointer:ty),+) => {$(
        impl Arg for $Pointer {
            fn value(&self) -> Value<'_> {
                (**self).value()
            }
        }
    )+};
}

dynamic_args!(&(dyn Arg + '_), &mut (dyn Arg + '_), Box<dyn Arg + '_>, &Box<dyn Arg + '_>);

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
        Value(Kind::Memory { view: &self.view, role: Role::Pipe(T::INFO), mode: Mode::Modify })
    }
}

macro_rules! image_args {
    ($($Borrow:ty: $mode:ident),+) => {$(
        impl<P: Pixel> Arg for $Borrow {
            fn value(&self) -> Value<'_> {
                let role = Role::Image { kind: self.kind(), is_depth: self.is_depth() };
                Value(Kind::Memory { view: &self.view, role, mode: Mode::$mode })
            }
        }
    )+};
}

image_args!(
    &Image<P>: Read, &&Image<P>: Read, Arc<Image<P>>: Read, &Arc<Image<P>>: Read,
    Rc<Image<P>>: Read, &Rc<Image<P>>: Read, &mut Image<P>: Modify
);

macro_rules! buffer_args {
    ($($Borrow:ty: $mode:ident),+) => {$(
        impl<T: ClType> Arg for $Borrow {
            #[inline]
            fn value(&self) -> Value<'_> {
                Value(Kind::Memory { view: &self.view, role: Role::Buffer(T::INFO), mode: Mode::$mode })
            }
        }

        impl<T: ClType> Arg for FromStart<$Borrow> {
            #[inline]
            fn value(&self) -> Value<'_> {
                Value(Kind::Memory { view: &self.0.view, role: Role::FromStart(T::INFO), mode: Mode::$mode })
            }
        }

        impl<T: ClType> Arg for Indirect<$Borrow> {
            fn value(&self) -> Value<'_> {
                Value(Kind::Memory { view: &self.0.view, role: Role::Indirect, mode: Mode::$mode })
            }
        }
    )+};
}

buffer_args!(
    &Buffer<T>: Read, &BufferSlice<T>: Read, &SliceRef<'_, T>: Read, &SliceMut<'_, T>: Read,
    &&Buffer<T>: Read, &&BufferSlice<T>: Read,
    Arc<Buffer<T>>: Read, &Arc<Buffer<T>>: Read, Rc<Buffer<T>>: Read, &Rc<Buffer<T>>: Read,
    &mut Buffer<T>: Modify, &mut BufferSlice<T>: Modify, &mut SliceMut<'_, T>: Modify
);

macro_rules! optional_buffers {
    ($($Borrow:ty: $mode:ident),+) => {$(
        impl<T: ClType> Arg for $Borrow {
            fn value(&self) -> Value<'_> {
                let (role, mode) = (Role::Buffer(T::INFO), Mode::$mode);
                Value(self.as_ref().map_or(Kind::Null, |buffer| Kind::Memory { view: &buffer.view, role, mode }))
            }
        }
    )+};
}

optional_buffers!(&Option<Buffer<T>>: Read, &mut Option<Buffer<T>>: Modify);

impl<T: ClType> Arg for InPlace<'_, T> {
    fn value(&self) -> Value<'_> {
        Value(Kind::Memory { view: &self.0.view, role: Role::Buffer(T::INFO), mode: Mode::Modify })
    }
}

impl<T: ClType> Arg for FromStart<InPlace<'_, T>> {
    fn value(&self) -> Value<'_> {
        Value(Kind::Memory {
            view: &self.0.0.view,
            role: Role::FromStart(T::INFO),
            mode: Mode::Modify,
        })
    }
}
