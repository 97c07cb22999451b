//! The typed handle, and how it carries a mistake.

use std::marker::PhantomData;
use std::panic::Location;
use std::sync::Arc;

use ferrocl_core::{Error, Result};

use crate::array::Array;
use crate::element::Element;
use crate::graph::Kind;

/// An immutable n-dimensional array on a device, which is computed when it is needed.
///
/// Operations only describe their results. Reading a tensor, or [`eval`](Self::eval), runs what it
/// needs as a few fused kernels. A tensor is shared: `clone` is cheap, and no one sees it change.
///
/// Operations give tensors, not `Result`s. A mistake is carried along, and the first call that
/// gives a `Result` reports it, with the shapes and the line that made it.
///
/// ```
/// # use ferrocl::prelude::*;
/// # with_default(|| {
/// let a = Tensor::from_slice(&[1, 2, 3, 4, 5, 6], [2, 3])?;
/// assert_eq!((&a * 10 + a.slice(0)).to_vec()?, [11, 22, 33, 41, 52, 63]);
///
/// let mistake = (&a + a.t()).sum().item().unwrap_err();
/// assert!(mistake.to_string().contains("shapes [2, 3] and [3, 2] do not broadcast"));
/// # Ok(()) }).unwrap();
/// ```
#[derive(Clone)]
#[must_use = "an operation gives a new tensor, and leaves its operands as they are"]
pub struct Tensor<T> {
    pub(crate) array: Carried,
    element: PhantomData<T>,
}

pub(crate) type Carried = Result<Array, Arc<Error>>;

/// What an operation takes beside a `Tensor<T>`: another, a reference to one, or a `T`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be combined with a `Tensor<{T}>`",
    note = "element types are never promoted: convert one side with `cast`"
)]
pub trait Operand<T> {
    /// A number takes its context from `beside`.
    #[doc(hidden)]
    fn carried(self, beside: &Carried) -> Carried;
}

impl<T: Element> Operand<T> for T {
    fn carried(self, beside: &Carried) -> Carried {
        let queue = beside.as_ref().map_err(Arc::clone)?.home();
        Ok(Array::generated(T::ELEMENT, &[], Kind::Constant(self.pattern()), queue)?)
    }
}

impl<T: Element> Operand<T> for Tensor<T> {
    fn carried(self, _: &Carried) -> Carried {
        self.array
    }
}

impl<T: Element> Operand<T> for &Tensor<T> {
    fn carried(self, _: &Carried) -> Carried {
        self.array.clone()
    }
}

impl<T: Element> Tensor<T> {
    pub(crate) fn carrying(array: Carried) -> Self {
        // Kernels size their accesses by the node's type.
        assert!(array.as_ref().map_or(true, |array| array.ty == T::ELEMENT));
        Self { array, element: PhantomData }
    }

    /// The result of the operation `name`, or its mistake.
    #[track_caller]
    pub(crate) fn made(name: &str, result: Result<Array>) -> Self {
        Self::carrying(located(name, result).map_err(Arc::new))
    }

    /// The result of an operation on this tensor, unless this has a mistake.
    #[track_caller]
    pub(crate) fn derive<U: Element>(
        &self,
        name: &str,
        make: impl FnOnce(&Array) -> Result<Array>,
    ) -> Tensor<U> {
        match &self.array {
            Ok(array) => Tensor::made(name, make(array)),
            Err(mistake) => Tensor::carrying(Err(mistake.clone())),
        }
    }

    /// As `derive`, with a second operand.
    #[track_caller]
    pub(crate) fn combine<U, V: Element>(
        &self,
        name: &str,
        other: impl Operand<U>,
        make: impl FnOnce(&Array, &Array) -> Result<Array>,
    ) -> Tensor<V> {
        match other.carried(&self.array) {
            Err(mistake) if self.array.is_ok() => Tensor::carrying(Err(mistake)),
            other => self.derive(name, |array| make(array, &other.map_err(report)?)),
        }
    }

    /// As `derive`, with two more.
    #[track_caller]
    pub(crate) fn combine3<U, V, W: Element>(
        &self,
        name: &str,
        (second, third): (impl Operand<U>, impl Operand<V>),
        make: impl FnOnce(&Array, &Array, &Array) -> Result<Array>,
    ) -> Tensor<W> {
        match (&self.array, &second.carried(&self.array), &third.carried(&self.array)) {
            (Ok(a), Ok(b), Ok(c)) => Tensor::made(name, make(a, b, c)),
            (Err(mistake), ..) | (_, Err(mistake), _) | (.., Err(mistake)) => {
                Tensor::carrying(Err(mistake.clone()))
            }
        }
    }

    pub(crate) fn array(&self) -> Result<&Array> {
        self.array.as_ref().map_err(|mistake| report(mistake.clone()))
    }
}

/// Names the operation and the caller's line in a mistake of the caller's, or in a kernel's failure.
#[track_caller]
pub(crate) fn located<R>(name: &str, result: Result<R>) -> Result<R> {
    let mut result = result.map_err(not_computed);
    if let Err(Error::Misuse { message, .. } | Error::Failed { message, .. }) = &mut result {
        let caller = Location::caller();
        *message = format!("`{name}` at {}:{}: {message}", caller.file(), caller.line());
    }
    result
}

/// Keeps only the cause of a failure. The rest speaks of commands and buffers that a tensor hides.
pub(crate) fn not_computed(mut error: Error) -> Error {
    if let Error::Failed { message, .. } = &mut error
        && let Some((_, cause)) = message.split_once(" because ")
    {
        *message = format!("the tensor could not be computed because {cause}");
    }
    error
}

/// A carried error for one of the calls that report it. `Error` cannot be cloned.
pub(crate) fn report(mistake: Arc<Error>) -> Error {
    match &*mistake {
        Error::Misuse { message, code } => Error::misuse(*code, message),
        Error::Unsupported { feature, device } => {
            Error::Unsupported { feature: feature.clone(), device: device.clone() }
        }
        Error::NoScope => Error::NoScope,
        Error::Failed { message, status } => {
            Error::Failed { message: message.clone(), status: *status }
        }
        Error::Driver { action, cause } => {
            Error::Driver { action: action.clone(), cause: cause.clone() }
        }
        _ => Error::other(mistake),
    }
}
