//! Memory that belongs to another API, and taking it over for the length of a closure.

#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use ferrocl_info::sys::{ExternalMemoryApi, GlSharingApi};

use self::sealed::{Lend, Object};
use crate::memory::View;
use crate::order::{Enqueue, Label, Mode};
use crate::types::ClType;
use crate::{Buffer, BufferSlice, Image, Pixel, Queue, Result};

/// A [`Buffer`] or [`Image`] whose memory belongs to another API. [`Queue::with_acquired`] lends it out.
#[derive(Debug)]
pub struct Shared<M> {
    memory: M,
    owner: Owner,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Owner {
    Gl,
    External,
}

impl<T: ClType> Shared<Buffer<T>> {
    pub(super) fn of_buffer(memory: Buffer<T>, owner: Owner) -> Self {
        memory.view.allocation.set_released(true);
        Self { memory, owner }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.memory.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.memory.is_empty()
    }
}

impl<P: Pixel> Shared<Image<P>> {
    pub(super) fn of_image(memory: Image<P>, owner: Owner) -> Self {
        memory.view.allocation.set_released(true);
        Self { memory, owner }
    }

    /// The image's dimensions.
    pub fn shape(&self) -> crate::Shape {
        self.memory.shape()
    }
}

mod sealed {
    pub struct Object {
        pub(super) view: super::View,
        pub(super) owner: super::Owner,
    }

    /// Apart from `lend`, beside which the type would have to be bound by `Self`'s lifetime.
    pub trait Lend {
        type Lent<'a>;
    }
}

/// What [`Queue::with_acquired`] takes, and what its closure gets.
///
/// | objects | the closure gets |
/// |---|---|
/// | `&mut Shared<Buffer<T>>` | `&mut BufferSlice<T>` |
/// | `&mut Shared<Image<P>>` | `&mut Image<P>` |
/// | a tuple of up to 8 of these, or a `Vec` | a tuple or a `Vec` |
pub trait SharedObjects: Lend {
    #[doc(hidden)]
    fn lend(&mut self, objects: &mut Vec<Object>) -> Self::Lent<'_>;
}

impl<T: ClType> Lend for &mut Shared<Buffer<T>> {
    type Lent<'a> = &'a mut BufferSlice<T>;
}

impl<T: ClType> SharedObjects for &mut Shared<Buffer<T>> {
    fn lend(&mut self, objects: &mut Vec<Object>) -> Self::Lent<'_> {
        objects.push(Object { view: self.memory.view.clone(), owner: self.owner });
        &mut self.memory
    }
}

impl<P: Pixel> Lend for &mut Shared<Image<P>> {
    type Lent<'a> = &'a mut Image<P>;
}

impl<P: Pixel> SharedObjects for &mut Shared<Image<P>> {
    fn lend(&mut self, objects: &mut Vec<Object>) -> Self::Lent<'_> {
        objects.push(Object { view: self.memory.view.clone(), owner: self.owner });
        &mut self.memory
    }
}

impl<S: SharedObjects> Lend for Vec<S> {
    type Lent<'a> = Vec<S::Lent<'a>>;
}

impl<S: SharedObjects> SharedObjects for Vec<S> {
    fn lend(&mut self, objects: &mut Vec<Object>) -> Self::Lent<'_> {
        self.iter_mut().map(|each| each.lend(objects)).collect()
    }
}

macro_rules! tuples {
    ($($First:ident $($Rest:ident)*)?) => {$(
        impl<$First: SharedObjects, $($Rest: SharedObjects),*> Lend for ($First, $($Rest),*) {
            type Lent<'a> = ($First::Lent<'a>, $($Rest::Lent<'a>),*);
        }

        impl<$First: SharedObjects, $($Rest: SharedObjects),*> SharedObjects for ($First, $($Rest),*) {
            #[allow(non_snake_case)]
            fn lend(&mut self, objects: &mut Vec<Object>) -> Self::Lent<'_> {
                let ($First, $($Rest),*) = self;
                ($First.lend(objects), $($Rest.lend(objects)),*)
            }
        }

        tuples!($($Rest)*);
    )?};
}

tuples!(A B C D E F G H);

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Acquire,
    Release,
}

impl Queue {
    /// Acquires `objects` from their API, lends them to `body`, and releases them, also after an error
    /// or a panic. The release follows every command of `body` that uses them, on any queue.
    ///
    /// For OpenGL's objects it returns once the release is complete, so OpenGL may go on at once. For
    /// imported memory it does not wait: follow it with [`signal_semaphores`](Self::signal_semaphores)
    /// or [`finish`](Self::finish).
    #[doc(alias(
        "clEnqueueAcquireGLObjects",
        "clEnqueueReleaseGLObjects",
        "clEnqueueAcquireExternalMemObjectsKHR",
        "clEnqueueReleaseExternalMemObjectsKHR"
    ))]
    pub fn with_acquired<S: SharedObjects, T>(
        &self,
        mut objects: S,
        body: impl for<'a> FnOnce(S::Lent<'a>) -> Result<T>,
    ) -> Result<T> {
        let mut list = Vec::new();
        let lent = objects.lend(&mut list);
        self.while_acquired(Owner::Gl, &list, || {
            self.while_acquired(Owner::External, &list, || body(lent))
        })
    }

    fn while_acquired<T>(
        &self,
        owner: Owner,
        objects: &[Object],
        body: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let views: Vec<_> =
            objects.iter().filter(|each| each.owner == owner).map(|each| &each.view).collect();
        if views.is_empty() {
            return body();
        }
        self.hand_over(owner, Step::Acquire, &views)?;
        views.iter().for_each(|view| view.allocation.set_released(false));
        let outcome = catch_unwind(AssertUnwindSafe(body));
        views.iter().for_each(|view| view.allocation.set_released(true));
        // A wait list that has failed meanwhile must not keep the memory from its owner.
        let released = self.bare().hand_over(owner, Step::Release, &views);
        let value = outcome.unwrap_or_else(|panic| resume_unwind(panic))?;
        released.map(|()| value)
    }

    fn hand_over(&self, owner: Owner, step: Step, views: &[&View]) -> Result<()> {
        let handles = views.iter().map(|view| Ok(view.allocation.object()?.as_raw()));
        let handles = handles.collect::<Result<Vec<_>>>()?;
        let accesses: Vec<_> = views.iter().map(|view| view.access(Mode::OrderAsWrite)).collect();
        let platform = self.platform();
        let function = match (owner, step) {
            (Owner::Gl, Step::Acquire) => {
                platform.extension::<GlSharingApi>().clEnqueueAcquireGLObjects
            }
            (Owner::Gl, Step::Release) => {
                platform.extension::<GlSharingApi>().clEnqueueReleaseGLObjects
            }
            (Owner::External, Step::Acquire) => {
                platform.extension::<ExternalMemoryApi>().clEnqueueAcquireExternalMemObjectsKHR
            }
            (Owner::External, Step::Release) => {
                platform.extension::<ExternalMemoryApi>().clEnqueueReleaseExternalMemObjectsKHR
            }
        };
        let label = Label::Other(match step {
            Step::Acquire => "acquire shared memory objects",
            Step::Release => "release shared memory objects",
        });
        let command = self.submit_awaited(label, &accesses, &mut |with: Enqueue<'_>| {
            let (enqueue, _turn) = platform.enter(&function)?;
            // SAFETY: the objects are of this context, and were made through this function's extension.
            let status = unsafe {
                enqueue(
                    with.queue,
                    handles.len() as u32,
                    handles.as_ptr(),
                    with.count,
                    with.list,
                    with.event,
                )
            };
            ferrocl_info::Error::check(function.name(), status)
        })?;
        match (owner, step) {
            (_, Step::Acquire) => Ok(()),
            (Owner::Gl, Step::Release) => self.wait_for(&command, label),
            (Owner::External, Step::Release) => self.flush(),
        }
    }
}
