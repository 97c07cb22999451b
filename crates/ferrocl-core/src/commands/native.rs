//! Rust closures as commands.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use ferrocl_info::constants::{ErrorCode, ExecCapabilities};
use parking_lot::Mutex;

use crate::error::require;
use crate::kernel::{Arg, Args, Value};
use crate::order::{Failure, Fallible, Label, Outcome};
use crate::threads::callback;
use crate::types::ClType;
use crate::{Buffer, BufferSlice, Queue, Result, SliceMut, SliceRef};

/// Where an argument's bytes are while the closure runs.
#[doc(hidden)]
pub struct Bytes(*mut [u8]);

mod sealed {
    pub trait Sealed {}
}

/// A buffer that a native kernel can take: `&` becomes a slice, and `&mut` a mutable one.
pub trait NativeArg: Arg + sealed::Sealed {
    /// What the closure gets.
    type Slice<'a>;

    /// # Safety
    ///
    /// `bytes` are this argument's, and stay so for `'a`.
    #[doc(hidden)]
    unsafe fn as_slice<'a>(bytes: &Bytes) -> Self::Slice<'a>;
}

/// The buffers of a native kernel: one [`NativeArg`], or a tuple of up to 8.
pub trait NativeArgs: Args + sealed::Sealed {
    /// What the closure gets.
    type Slices<'a>;

    /// # Safety
    ///
    /// `bytes` are those of each argument in turn, and stay so for `'a`.
    #[doc(hidden)]
    unsafe fn as_slices<'a>(bytes: &[Bytes]) -> Self::Slices<'a>;
}

impl Bytes {
    /// Panics, inside the native kernel, rather than make a misaligned slice.
    fn elements<T>(&self) -> *mut [T] {
        assert!(self.0.cast::<T>().is_aligned(), "the driver gave a misaligned buffer");
        std::ptr::slice_from_raw_parts_mut(self.0.cast(), self.0.len() / size_of::<T>())
    }
}

macro_rules! native_args {
    ($($Borrow:ty $(as $mutable:tt)?),+) => {$(
        impl<T: ClType> sealed::Sealed for $Borrow {}

        impl<T: ClType> NativeArg for $Borrow {
            type Slice<'a> = &'a $($mutable)? [T];

            unsafe fn as_slice<'a>(bytes: &Bytes) -> Self::Slice<'a> {
                // SAFETY: the caller vouches for the bytes, and commands are ordered as the borrow says.
                unsafe { & $($mutable)? *bytes.elements() }
            }
        }
    )+};
}

native_args!(&Buffer<T>, &BufferSlice<T>, &SliceRef<'_, T>, &SliceMut<'_, T>);
native_args!(&mut Buffer<T> as mut, &mut BufferSlice<T> as mut, &mut SliceMut<'_, T> as mut);

impl<A: NativeArg> NativeArgs for A {
    type Slices<'a> = A::Slice<'a>;

    unsafe fn as_slices<'a>(bytes: &[Bytes]) -> Self::Slices<'a> {
        // SAFETY: the caller's promise is the same.
        unsafe { A::as_slice(&bytes[0]) }
    }
}

macro_rules! native_tuples {
    ($(($($A:ident $index:tt),*))+) => {$(
        impl<$($A: NativeArg),*> sealed::Sealed for ($($A,)*) {}

        impl<$($A: NativeArg),*> NativeArgs for ($($A,)*) {
            type Slices<'a> = ($($A::Slice<'a>,)*);

            #[allow(unused_variables, clippy::unused_unit)]
            unsafe fn as_slices<'a>(bytes: &[Bytes]) -> Self::Slices<'a> {
                // SAFETY: the caller's promise is the same.
                ($(unsafe { $A::as_slice(&bytes[$index]) },)*)
            }
        }
    )+};
}

native_tuples! {
    () (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5) (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}

type Body<'a> = Box<dyn FnOnce(&[Bytes]) + Send + 'a>;

struct NativeKernel {
    body: Mutex<Option<Body<'static>>>,
    /// For each argument: which memory object it is in, its offset there, and its size.
    places: Vec<(usize, usize, usize)>,
    outcome: Arc<Outcome>,
}

impl Queue {
    /// Runs `body` on a thread of a CPU driver's, as a command of this queue, with the elements of
    /// `buffers` as slices.
    ///
    /// `body` must not call this library or drop its objects, which may deadlock there. If it panics,
    /// the command fails with the panic's message. As a kernel may, it can run on the output of a launch
    /// whose failure is not known yet; what it writes then counts as failed too.
    ///
    /// ```
    /// use ferrocl_core::Context;
    ///
    /// let queue = Context::builder().build()?.default_queue()?;
    /// let (input, mut total) = (queue.upload(&[1u32, 2, 3])?, queue.zeros::<u32>(1)?);
    /// let summed = queue.run_native((&input, &mut total), |(input, total)| total[0] = input.iter().sum());
    /// if summed.is_ok() {
    ///     assert_eq!(total.get(0)?, 6);
    /// }
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    #[doc(alias = "clEnqueueNativeKernel")]
    pub fn run_native<A: NativeArgs>(
        &self,
        buffers: A,
        body: impl for<'a> FnOnce(A::Slices<'a>) + Send + 'static,
    ) -> Result<()> {
        // SAFETY: `run_kernel` passes each argument's bytes in turn, and they last for the call.
        let body: Body<'_> = Box::new(move |bytes| body(unsafe { A::as_slices(bytes) }));
        // SAFETY: the closure holds only `body`, which is `'static`; `A` merely names its types.
        let body = unsafe { std::mem::transmute::<Body<'_>, Body<'static>>(body) };
        buffers.with_values(|values| self.enqueue_native(values, body))
    }

    fn enqueue_native(&self, values: &[Value<'_>], body: Body<'static>) -> Result<()> {
        let capabilities = self.device().execution_capabilities()?;
        require(
            capabilities.contains(ExecCapabilities::NATIVE_KERNEL),
            "native kernels",
            self.device(),
        )?;
        // Only a tracked context finds the outcome of a command that it has not waited for.
        self.context().tracker().track()?;
        let (mut objects, mut places) = (Vec::new(), Vec::new());
        for (view, _) in values.iter().filter_map(Value::memory) {
            let object = view.allocation.object()?.as_raw();
            let known = objects.iter().position(|known| *known == object);
            places.push((known.unwrap_or(objects.len()), view.offset, view.size));
            objects.extend(known.is_none().then_some(object));
        }
        let outcome = Outcome::undecided();
        let kernel = Arc::new(NativeKernel {
            body: Mutex::new(Some(body)),
            places,
            outcome: outcome.clone(),
        });
        let accesses: Vec<_> = values.iter().filter_map(Value::access).collect();
        let submission =
            self.submission(Label::Other("run a native kernel"), Fallible::With(&outcome));
        let command = self.submit_with_event(submission, &accesses, true, &mut |with| {
            // The driver copies this block, and puts each object's address in place of its handle.
            let lent = Arc::into_raw(kernel.clone());
            let mut block = [&[lent.cast_mut().cast::<c_void>()], &objects[..]].concat();
            let (size, count, start) =
                (size_of_val(&block[..]), objects.len() as u32, block.as_mut_ptr());
            let mut spots: Vec<_> =
                (1..=objects.len()).map(|i| start.wrapping_add(i).cast_const().cast()).collect();
            let (list, spots) = if count == 0 {
                (null(), null_mut())
            } else {
                (objects.as_ptr(), spots.as_mut_ptr())
            };
            // SAFETY: the block holds each listed handle where `spots` says. If the driver refuses
            // the command, `run_kernel` never runs, so the lent reference is still ours.
            unsafe {
                enqueue!(
                    with,
                    clEnqueueNativeKernel(Some(run_kernel), start.cast(), size, count, list, spots)
                )
                .inspect_err(|_| drop(Arc::from_raw(lent)))
            }
        })?;
        self.context().tracker().may_wait_for_host(&command);
        Ok(())
    }
}

unsafe extern "system" fn run_kernel(block: *mut c_void) {
    // SAFETY: `block` is the driver's copy of the one made above: the kernel, then each object's address.
    let entry = |index: usize| unsafe { block.cast::<*mut u8>().add(index).read_unaligned() };
    // SAFETY: the driver runs a command once, so this is the only use of the lent reference.
    let kernel = unsafe { Arc::from_raw(entry(0).cast_const().cast::<NativeKernel>()) };
    let Some(body) = kernel.body.lock().take() else { return };
    let bytes = kernel.places.iter().map(|&(object, offset, size)| {
        Bytes(std::ptr::slice_from_raw_parts_mut(entry(1 + object).wrapping_add(offset), size))
    });
    let bytes: Vec<_> = bytes.collect();
    let has_failed_input = kernel.outcome.failure().is_some();
    let ran = callback::catching(move || {
        if !has_failed_input {
            body(&bytes)
        }
    });
    let status = ErrorCode::ExecStatusErrorForEventsInWaitList.code();
    kernel.outcome.decide(
        ran.err().map(|text| Failure::new(format!("a native kernel panicked: {text}"), status)),
    );
}
