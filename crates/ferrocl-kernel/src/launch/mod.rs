//! Launching a kernel that is written in Rust.
#![allow(unsafe_code)]

mod argument;
mod cache;
mod last;
mod passing;
mod plan;
mod profile;
pub(crate) mod report;
mod size;

use std::borrow::Cow;

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::{Error, Extent, Queue, Recorder, Result};

pub use self::argument::Argument;
use self::last::Prepared;
use self::plan::Variant;
use crate::link::Definition;

/// How to launch a [`#[kernel]`](crate::kernel) function, where a plain call does not do.
///
/// Beside each kernel there is a type of the same name, whose `launch` takes this before the
/// arguments. A size, a `&Queue` or a `&mut Recorder` converts to it.
///
/// ```
/// use ferrocl::prelude::*;
///
/// #[kernel]
/// fn table(product: &mut u32) {
///     let [row, column] = position();
///     *product = (row * column) as u32;
/// }
///
/// # with_default(|| {
/// let mut products = Buffer::zeros(6)?;
/// table::launch([2, 3], &mut products)?;
/// assert_eq!(products.to_vec()?, [0, 0, 0, 0, 1, 2]);
///
/// let queue = Queue::current()?;
/// table::launch(Launch::over([3, 2]).group([4, 4]).on(&queue), &mut products)?;
/// assert!(table::source([3, 2], &mut products)?.contains("get_global_id(1)"));
/// # Ok(()) }).unwrap();
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Launch<'a> {
    shape: Option<Extent>,
    group: Option<Extent>,
    target: Target<'a>,
}

#[derive(Debug, Default)]
enum Target<'a> {
    #[default]
    Usual,
    Queue(&'a Queue),
    Recorder(&'a mut Recorder),
}

impl<'a> Target<'a> {
    fn queue(&self) -> Option<Cow<'a, Queue>> {
        match self {
            Self::Usual => None,
            Self::Queue(queue) => Some(Cow::Borrowed(queue)),
            Self::Recorder(recorder) => Some(Cow::Owned(recorder.queue().clone())),
        }
    }
}

impl<'a> Launch<'a> {
    /// What a plain call does: the arguments give the size and the queue, and the library chooses the group.
    pub fn new() -> Self {
        Self::default()
    }

    /// So many work-items, in 1 to 3 dimensions. The last is the fastest, as in `[rows, columns]`.
    pub fn over(shape: impl Into<Extent>) -> Self {
        Self { shape: Some(shape.into()), ..Self::default() }
    }

    /// In groups of this shape, which need not divide the launch's.
    pub fn group(self, shape: impl Into<Extent>) -> Self {
        Self { group: Some(shape.into()), ..self }
    }

    /// On this queue.
    pub fn on(self, queue: &'a Queue) -> Self {
        Self { target: Target::Queue(queue), ..self }
    }

    /// Into a command buffer. Each replay is as safe as a launch, whatever the buffers hold by then.
    pub fn recorded(self, recorder: &'a mut Recorder) -> Self {
        Self { target: Target::Recorder(recorder), ..self }
    }
}

impl From<usize> for Launch<'_> {
    fn from(size: usize) -> Self {
        Self::over(size)
    }
}

impl<const N: usize> From<[usize; N]> for Launch<'_> {
    fn from(shape: [usize; N]) -> Self {
        Self::over(shape)
    }
}

impl<'a> From<&'a Queue> for Launch<'a> {
    fn from(queue: &'a Queue) -> Self {
        Self::new().on(queue)
    }
}

impl<'a> From<&'a mut Recorder> for Launch<'a> {
    fn from(recorder: &'a mut Recorder) -> Self {
        Self::new().recorded(recorder)
    }
}

/// What follows `group =` in a kernel's attribute.
pub fn group_shape<'a>(shape: impl Into<Launch<'a>>) -> Option<Extent> {
    shape.into().shape
}

/// One call of a kernel, as its macro describes it.
#[allow(missing_docs)]
pub struct Call<'a> {
    pub name: &'static str,
    pub define: fn() -> Definition,
    /// The group that the kernel's attribute asks for.
    pub group: Option<Extent>,
    pub arguments: &'a [Argument<'a>],
}

impl Call<'_> {
    /// Compiles the kernel if need be, and enqueues or records it.
    pub fn launch(&self, mut launch: Launch<'_>) -> Result<()> {
        let mut target = std::mem::take(&mut launch.target);
        self.on_queue(target.queue(), |queue| {
            let Some(Prepared { variant, size, work_size }) = cache::prepare(self, queue, &launch)?
            else {
                return Ok(());
            };
            let (Variant { kernel, assertions, .. }, args) = (&*variant, variant.args(self, &size));
            let queue = queue.traced_as(|| self.name.into());
            // SAFETY: the code checks each index that was not proven in range for these arguments. It
            // writes only through mutable borrows, to a work-item's own elements or atomically, and its
            // barriers were validated. None of this depends on what any buffer holds.
            unsafe {
                match (&mut target, assertions) {
                    (Target::Recorder(recorder), None) => recorder.launch(kernel, work_size, args),
                    (Target::Recorder(recorder), Some(checks)) => {
                        recorder.launch_checked(kernel, work_size, args, checks)
                    }
                    (_, None) => queue.launch(kernel, work_size, args),
                    (_, Some(checks)) => queue.launch_checked(kernel, work_size, args, checks),
                }
            }
            .map_err(|error| variant.in_the_callers_terms(error, self))
        })
    }

    /// The OpenCL C that `launch` would run.
    pub fn source(&self, launch: Launch<'_>) -> Result<String> {
        let prepared =
            self.on_queue(launch.target.queue(), |queue| cache::prepare(self, queue, &launch))?;
        let empty = || {
            self.misuse(
                ErrorCode::InvalidGlobalWorkSize,
                "a launch with no work-items runs no code",
            )
        };
        Ok(prepared.ok_or_else(empty)?.variant.source.clone())
    }

    /// Calls `body` with the given queue, or else with the first buffer's.
    fn on_queue<T>(
        &self,
        given: Option<Cow<'_, Queue>>,
        mut body: impl FnMut(&Queue) -> Result<T>,
    ) -> Result<T> {
        let mut result = given.map(|queue| body(&queue));
        if let (None, Some(memory)) = (&result, self.arguments.iter().find_map(Argument::memory)) {
            memory.on_queue(&mut |queue| result = Some(body(queue)));
        }
        result.unwrap_or_else(|| body(&Queue::current()?))
    }

    #[cold]
    fn misuse(&self, code: ErrorCode, problem: impl std::fmt::Display) -> Error {
        Error::misuse(code, format!("kernel `{}`: {problem}", self.name))
    }
}
